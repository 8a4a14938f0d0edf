"""Where Codex keeps its rollouts, and which of them belong together."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.codex.names import INDEX, thread_names
from agentsite.readers.common.folders import overridden
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    FileStream,
    Head,
    Links,
    Record,
    Source,
    Stream,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, tables, text

AGENT = "codex"
LABEL = "Codex"
NAME = "name.txt"

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_FILE_NAME = re.compile(rf"rollout-.*?(?P<thread>{_ID})(?:_(?P<rollout>[\w-]+))?\.jsonl", re.I)
_FOLDERS = ("archived_sessions", "sessions")
_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_CWD = re.compile(r"<cwd>([^<\n]+)</cwd>|Current working directory: ([^\n]+)")


def codex_home(home: Path, env: Mapping[str, str]) -> Path:
    return overridden(env, "CODEX_HOME", home / ".codex")


def roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    return [codex_home(home, env) / folder for folder in _FOLDERS]


def is_log(path: str) -> bool:
    return path.lower().endswith((".jsonl", ".jsonl.zst"))


def is_record(record: Record) -> bool:
    return "payload" in record and "type" in record


def is_old_header(record: Record) -> bool:
    """Until September 2025 a rollout was this header, then response items with no envelope."""
    return "type" not in record and {"id", "timestamp", "instructions"} <= record.keys()


def sniff(sample: Sample) -> bool:
    return any(
        is_old_header(record) or (is_record(record) and record["type"] in _ENVELOPES)
        for record in sample.records
    )


def gather(paths: Iterable[str]) -> Iterator[Source]:
    names: dict[str, dict[str, str]] = {}
    # Where one thread is in several files, the last captured wins: the active, plain one.
    for path in sorted(paths, key=lambda path: (_FOLDERS[0] not in path, path[-4:] != ".zst")):
        source = Source(path)
        homes = (path.rpartition(f"{os.sep}{folder}{os.sep}")[0] for folder in _FOLDERS)
        if (home := max(homes)) and (named := _FILE_NAME.match(os.path.basename(path))):
            source.consulted = [os.path.join(home, INDEX)]
            if home not in names:
                names[home] = thread_names(home, os.environ.get("CODEX_SQLITE_HOME"))
            if name := names[home].get(named["thread"]):
                # Without its newline, a shortened name would pass for a file that was cut short.
                source.sidecars[NAME] = BytesStream(f"{name}\n".encode())
        yield source


def metadata(stream: Stream) -> Record:
    """The first `session_meta`. Later ones describe a parent, or a resume."""
    records = first_records(stream, lambda each: is_record(each) or is_old_header(each), most=8)
    for record in records:
        if record.get("type") == "session_meta":
            return table(record.get("payload"))
        if is_old_header(record):
            return record
    return {}


def parent_id(meta: Record) -> str | None:
    spawn = table(table(table(meta.get("source")).get("subagent")).get("thread_spawn"))
    return text(spawn.get("parent_thread_id")) or text(meta.get("parent_thread_id")) or None


def capture(source: Source) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    log = FileStream(source.path)
    meta = metadata(log)
    file_name = os.path.basename(source.path)
    named = _FILE_NAME.match(file_name)
    thread = text(meta.get("id")) or (named["thread"] if named else file_name.partition(".")[0])
    # The remote's address may hold credentials, so only its last part is kept.
    remote = text(table(meta.get("git")).get("repository_url")).rstrip("/")
    head = Head(
        agent=AGENT,
        id=thread,
        parent_id=parent_id(meta),
        cwd=text(meta.get("cwd")) or _cwd_in_records(log),
        remote_name=re.split("[/:]", remote)[-1].removesuffix(".git") or None,
    )
    rollout = named and named["rollout"]
    name = f"rollout_{rollout}.jsonl" if rollout else "rollout.jsonl"
    yield Capture(head, source.path, {name: log, **source.sidecars})


def _cwd_in_records(log: Stream) -> str | None:
    for record in first_records(log, is_record):
        payload = table(record.get("payload")) or record
        if cwd := text(payload.get("cwd")):
            return cwd
        for block in tables(payload.get("content")):
            said = text(block.get("text"))
            if said.startswith("<environment_context>") and (found := _CWD.search(said)):
                return found[1] or found[2]
    return None


def rollouts(capture: Capture) -> dict[str, Stream]:
    """A thread's files by rollout id. A revert starts a new file; the first has the thread's id."""
    return {
        name.removesuffix(".jsonl").partition("_")[2] or capture.head.id: stream
        for name, stream in capture.streams.items()
        if name.endswith(".jsonl")
    }


def link(capture: Capture) -> Links:
    ties = {capture.head.id, capture.head.parent_id}
    for rollout, stream in rollouts(capture).items():
        meta = metadata(stream)
        base = table(meta.get("history_base")).get("thread_id")
        ties.update((rollout, text(meta.get("forked_from_id")), text(base)))
    return tied_by(*ties)


def identify(record: Record) -> Hashable | None:
    if not (is_record(record) and text(record.get("timestamp"))):
        return None
    payload = table(record["payload"])
    traits = (payload.get(name) for name in ("type", "role", "call_id"))
    return (record["timestamp"], text(record["type"]), *map(text, traits))
