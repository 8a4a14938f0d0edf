"""Where Gemini CLI keeps its chats, and whose each one is."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath

from agentsite.readers.common.documents import document_stream, is_part
from agentsite.readers.common.folders import overridden, sidecars_in
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Record,
    Source,
    Stream,
    read_text,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import items, table, tables, text, timestamp

AGENT = "gemini"
LABEL = "Gemini CLI"

_PROJECT_ROOT = ".project_root"
_WORKSPACE = r"Workspace Directories:\*\*\n +- ([^\n]+)|working in the directory: ([^\n]+)"
_MESSAGES_SEARCHED = 40
_LONGEST_PATH = 1024


def roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    home = overridden(env, "GEMINI_CLI_HOME", home)
    sandboxed = home / ".cache" / ".gemini" / "tmp"  # on macOS
    return [home / ".gemini" / "tmp", *filter(os.path.isdir, [sandboxed])]


def is_log(path: str) -> bool:
    return f"{os.sep}chats{os.sep}" in path and path.endswith((".jsonl", ".json"))


def is_record(record: Record) -> bool:
    return (
        is_part(record)
        or {"id", "type", "content"} <= record.keys()
        or not record.keys().isdisjoint(("projectHash", "$set", "$patch", "$rewindTo"))
    )


def is_chat(sample: Sample) -> bool:
    return {"sessionId", "projectHash"} <= sample.fields.keys()


def is_qwen_chat(sample: Sample) -> bool:
    """Qwen Code began as a fork, and at first wrote the same documents."""
    named = f"{os.sep}.qwen{os.sep}" in sample.path
    return is_chat(sample) and (named or bool(re.search(rb'"type": ?"qwen"', sample.head)))


def sniff(sample: Sample) -> bool:
    return is_chat(sample) and not is_qwen_chat(sample)


def gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        project_folder, found, _ = path.rpartition(f"{os.sep}chats{os.sep}")
        yield Source(path, sidecars_in(project_folder, _PROJECT_ROOT) if found else {})


def capture(source: Source, agent: str = AGENT) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    log: Stream = FileStream(source.path)
    is_document = source.path.lower().endswith(".json") or "messages" in Sample(source.path).fields
    log = document_stream(log, "messages", "id") if is_document else log
    header: Record = {}
    messages: list[Record] = []
    for record in islice(first_records(log, is_record), _MESSAGES_SEARCHED):
        header = (record if "projectHash" in record else table(record.get("field"))) | header
        messages += messages_in(record)
    folder, name = os.path.split(source.path)
    in_subfolder = os.path.basename(os.path.dirname(folder)) == "chats"
    root = source.sidecars.get(_PROJECT_ROOT)
    head = Head(
        agent=agent,
        id=text(header.get("sessionId")) or name.partition(".")[0],
        parent_id=os.path.basename(folder) if in_subfolder else None,
        cwd=(root and (read_text(root) or "").strip()) or _working_folder(header, messages),
    )
    # A session may have several files: a document and the log that took over from it, for one.
    started = int((timestamp(header.get("startTime")) or 0) * 1000)
    form = "document" if is_document else "log"
    yield Capture(head, source.path, {f"chat-{started:013}-{form}.jsonl": log})


def messages_in(record: Record) -> list[Record]:
    if "id" in record:
        return [record]
    if "item" in record:
        return tables([record["item"]])
    return tables(table(record.get("$set", record)).get("messages"))


def _working_folder(header: Record, messages: list[Record]) -> str | None:
    for message in messages[:1]:
        for part in tables(message.get("content")):
            if found := re.search(_WORKSPACE, text(part.get("text"))):
                return found[1] or found[2]
    listed = next(filter(None, map(text, items(header.get("directories")))), None)
    return listed or _folder_with_hash(text(header.get("projectHash")), messages)


def _folder_with_hash(project_hash: str, messages: list[Record]) -> str | None:
    """Old chats record only a hash of their folder, which may lie above a file that they name."""
    from hashlib import sha256

    calls = (call for message in messages for call in tables(message.get("toolCalls")))
    for value in (text(value) for call in calls for value in table(call.get("args")).values()):
        if len(value) < _LONGEST_PATH and (value[:1] == "/" or value[1:3] == ":\\"):
            path = PurePosixPath(value) if value[0] == "/" else PureWindowsPath(value)
            for folder in map(str, (path, *path.parents)):
                if sha256(folder.encode()).hexdigest() == project_hash:
                    return folder
    return None
