"""Where Qwen Code keeps its logs, and which belong together."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.documents import part_identity
from agentsite.readers.common.folders import overridden, sidecar_as
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Links,
    Record,
    Source,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text
from agentsite.readers.gemini import files as gemini

AGENT = "qwen"
LABEL = "Qwen Code"
LOG = "log.jsonl"
META = "meta.json"

_identify_part = part_identity("id")


def roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    folder = overridden(env, "QWEN_RUNTIME_DIR", overridden(env, "QWEN_HOME", home / ".qwen"))
    return [folder / "projects", *filter(os.path.isdir, [folder / "tmp"])]


def is_log(path: str) -> bool:
    folder, name = os.path.split(path)
    if name.endswith(".json"):
        return name.startswith("session-") and os.path.basename(folder) == "chats"
    # Other files beside a log have a second ending, as in `.ledger.jsonl`.
    in_place = any(f"{os.sep}{each}{os.sep}" in path for each in ("chats", "subagents"))
    return in_place and name.endswith(".jsonl") and name.count(".") == 1


def is_record(record: Record) -> bool:
    return {"uuid", "type"} <= record.keys()


def sniff(sample: Sample) -> bool:
    if gemini.is_qwen_chat(sample):
        return True
    return any(
        "parts" in table(record.get("message")) or "systemPayload" in record
        for record in sample.records
        if is_record(record)
    )


def gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        is_subagent = os.path.basename(path).startswith("agent-")
        meta = f"{os.path.splitext(path)[0]}.meta.json"
        yield Source(path, sidecar_as(META, meta) if is_subagent else {})


def capture(source: Source) -> Iterator[Capture]:
    if source.path.lower().endswith(".json") and gemini.is_chat(Sample(source.path)):
        yield from gemini.capture(source, AGENT)
    elif os.path.getsize(source.path):
        log = FileStream(source.path)
        first = next(first_records(log, is_record), {})
        session_id = text(first.get("sessionId")) or Path(source.path).stem
        agent_id = text(first.get("agentId")) if first.get("isSidechain") else ""
        head = Head(
            agent=AGENT,
            id=f"agent-{agent_id}" if agent_id else session_id,
            parent_id=session_id if agent_id else None,
            scoped=bool(agent_id),
            cwd=text(first.get("cwd")) or None,
        )
        yield Capture(head, source.path, {LOG: log, **source.sidecars})


def first_record(capture: Capture) -> Record:
    return (
        next(first_records(capture.streams[LOG], is_record), {}) if LOG in capture.streams else {}
    )


def fork_source(record: Record) -> str:
    return text(table(record.get("forkedFrom")).get("sessionId"))


def link(capture: Capture) -> Links:
    first = first_record(capture)
    own_id = capture.head.parent_id or capture.head.id
    return tied_by(own_id, fork_source(first), text(first.get("uuid")))


def identify(record: Record) -> Hashable | None:
    return text(record.get("uuid")) or _identify_part(record)
