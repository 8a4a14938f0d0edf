"""Where Claude Code keeps its logs, and which files belong together."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import xxhash

from agentsite.readers.common.folders import sidecar_as
from agentsite.readers.common.jsonl import blocks, first_records
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    FileStream,
    Head,
    Links,
    Record,
    Source,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import parsed, table, text

AGENT = "claude"
LABEL = "Claude Code"
LOG = "log.jsonl"
META = "meta.json"
TOOL_RESULTS = "tool-results/"

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_DESKTOP_FOLDERS = (
    "Library/Application Support/Claude",
    ".config/Claude",
    "AppData/Roaming/Claude",
)
# Old logs can open with the title of every earlier session in their project.
_RECORDS_BEFORE_CWD = 20_000
_METADATA_KEYS = ("sessionId", "leafUuid", "snapshot")

# A key's quotes are escaped inside any text, so these match only the records' own fields.
_RECORD_ID = re.compile(rb'"uuid": ?"([^"]+)"')
_MESSAGE_ID = re.compile(rb'"id": ?"((?:msg|chatcmpl|gen|resp)[_-][^"]+)"')
_FORK_SOURCE = re.compile(rb'"forkedFrom": ?\{[^{}]*?"sessionId": ?"([^"]+)"')


def config_folders(home: Path, env: Mapping[str, str]) -> list[Path]:
    override = env.get("CLAUDE_CONFIG_DIR", "").strip()
    listed = [override] if os.path.isdir(override) else override.split(",")
    return [Path(path.strip()).expanduser() for path in listed if path.strip()] or [
        home / ".claude",
        Path(env.get("XDG_CONFIG_HOME") or home / ".config") / "claude",
    ]


def roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    configs = config_folders(home, env)
    desktop = [home / folder for folder in _DESKTOP_FOLDERS]
    if roaming := env.get("APPDATA"):
        desktop.append(Path(roaming, "Claude"))
    if local := env.get("LOCALAPPDATA"):
        desktop += Path(local, "Packages").glob("Claude_*/LocalCache/Roaming/Claude")
    cowork = [folder / "local-agent-mode-sessions" for folder in desktop]
    return [config / "projects" for config in configs] + list(filter(os.path.isdir, cowork))


def is_log(path: str) -> bool:
    return (
        path.lower().endswith(".jsonl")
        and f"{os.sep}projects{os.sep}" in path
        and os.path.basename(path) not in ("journal.jsonl", "audit.jsonl")
    )


def is_record(record: Record) -> bool:
    return "type" in record and (
        "parentUuid" in record or any(key in record for key in _METADATA_KEYS)
    )


def sniff(sample: Sample) -> bool:
    # Qwen Code has the same envelope around `message.parts`.
    messages = [
        table(record.get("message"))
        for record in sample.records
        if record.get("type") in ("user", "assistant")
        and ("uuid" in record or "sessionId" in record or "timestamp" in record)
    ]
    if messages:
        return any("content" in message for message in messages)
    return any(
        "leafUuid" in record
        or "isSidechain" in record
        or record.get("type") in ("file-history-snapshot", "queue-operation")
        for record in sample.records
    )


def gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        stem = os.path.splitext(path)[0]
        sidecars: dict[str, FileStream | BytesStream] = {}
        if not os.path.basename(path).startswith("agent-"):
            sidecars = _tool_results(stem)
        elif (session := _session_folder(path)) and not os.path.exists(f"{session}.jsonl"):
            sidecars = _tool_results(session)
        if "agent-" in stem:
            sidecars |= sidecar_as(META, f"{stem}.meta.json")
        yield Source(path, sidecars)


def subagent_logs(path: str) -> Iterator[str]:
    log = Path(path)
    if _UUID.fullmatch(log.stem):
        yield from map(str, sorted(log.with_suffix("").glob("subagents/**/agent-*.jsonl")))
        for flat in map(str, sorted(log.parent.glob("agent-*.jsonl"))):
            if any(each.head.parent_id == log.stem for each in capture(Source(flat))):
                yield flat


def _session_folder(path: str) -> str:
    return path.rpartition(f"{os.sep}subagents{os.sep}")[0]


def _tool_results(session_folder: str) -> dict[str, FileStream | BytesStream]:
    """Links are refused, so that nothing outside the session's own folder reaches a page."""
    folder = os.path.join(session_folder, "tool-results")
    if not os.access(folder, os.R_OK | os.X_OK) or os.path.islink(folder):
        return {}
    plain = []
    with suppress(OSError), os.scandir(folder) as listing:
        plain = sorted(entry.name for entry in listing if entry.is_file(follow_symlinks=False))
    # No log can point to a name that is not text.
    named = filter(str.isprintable, plain)
    return {TOOL_RESULTS + name: FileStream(os.path.join(folder, name)) for name in named}


def capture(source: Source) -> Iterator[Capture]:
    log = FileStream(source.path)
    first: Record = {}
    opening: Record = {}
    for record in first_records(log, is_record, most=_RECORDS_BEFORE_CWD):
        opening = opening or record
        if "cwd" in record or (not first and "sessionId" in record):
            first = record
        if text(record.get("cwd")):
            break
    if not opening and not os.path.getsize(source.path):
        return
    name = os.path.splitext(os.path.basename(source.path))[0]
    session_id, cwd = text(first.get("sessionId")), text(first.get("cwd")) or None
    agent_id = text(first.get("agentId")) if first.get("isSidechain") else ""
    if name.startswith("agent-") or (agent_id and not _UUID.fullmatch(name)):
        folder = os.path.basename(_session_folder(source.path))
        is_id = _UUID.fullmatch(folder)
        parent_id = _as_recorded(folder, session_id) if is_id else session_id or folder or None
        name = name if name.startswith("agent-") else f"agent-{agent_id}"
        head = Head(agent=AGENT, id=name, parent_id=parent_id, scoped=True, cwd=cwd)
    elif _UUID.fullmatch(name):
        head = Head(agent=AGENT, id=_as_recorded(name, session_id), cwd=cwd)
    elif session_id:
        head = Head(agent=AGENT, id=session_id, cwd=cwd)  # a renamed copy
    else:
        # Names like `session.jsonl` repeat, so they identify nothing.
        digest = xxhash.xxh3_64_hexdigest(repr(opening or source.path).encode(errors="replace"))
        head = Head(agent=AGENT, id=f"{name}-{digest[:8]}", cwd=cwd)
    yield Capture(head, source.path, {LOG: log, **source.sidecars})


def _as_recorded(name: str, session_id: str) -> str:
    """An id that the user chose may be in capitals, and copying a file may change its case."""
    return session_id if session_id.lower() == name.lower() else name.lower()


def link(capture: Capture) -> Links:
    head = capture.head
    ties = {(head.parent_id or head.id).encode(errors="replace")}
    records: list[bytes] = []
    notes: dict[bytes, str] = {}
    for block in blocks(capture.streams[LOG]):
        records += _RECORD_ID.findall(block)
        ties.update(_MESSAGE_ID.findall(block))
        if b'"forkedFrom"' in block:
            ties.update(_FORK_SOURCE.findall(block))
        notes.update(_summaries(block))
    # A copy that carries no pointer shares its requests, or at least its first record.
    return Links([*ties, *records[:1]], notes, records)


def _summaries(block: bytes) -> Iterator[tuple[bytes, str]]:
    """Old releases wrote a session's title into whichever log was opened next."""
    end = 0
    while (found := block.find(b'"leafUuid"', end)) >= 0:
        start = block.rfind(b"\n", 0, found) + 1
        end = block.find(b"\n", found) + 1 or len(block)
        record = table(parsed(block[start:end].removeprefix(b"\xef\xbb\xbf")))
        if record.get("type") == "summary" and (title := text(record.get("summary"))):
            yield text(record.get("leafUuid")).encode(), title


def identify(record: Record) -> Hashable | None:
    return text(record.get("uuid")) or None
