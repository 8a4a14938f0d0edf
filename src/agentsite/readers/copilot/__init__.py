"""GitHub Copilot CLI: one JSON Lines file of events for each session, with its subagents.

Checked in January 2027 against 1.0.102, the `session-events.schema.json` that ships with it, and
published logs of earlier releases.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.folders import overridden, sidecars_in
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Links,
    Reader,
    Record,
    Source,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text

LOG = "log.jsonl"
WORKSPACE = "workspace.yaml"
_EVENTS = "events.jsonl"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    return [overridden(env, "COPILOT_HOME", home / ".copilot") / "session-state"]


def _is_log(path: str) -> bool:
    """A session's folder also holds files that the agent made, which may be JSON Lines."""
    *above, name = path.split(os.sep)
    if above[-1:] == ["session-state"]:
        return name.endswith(".jsonl")
    return name == _EVENTS and above[-2:-1] == ["session-state"]


def is_record(record: Record) -> bool:
    return "type" in record and "data" in record and "timestamp" in record


def _sniff(sample: Sample) -> bool:
    kinds = ("session.start", "user.message", "assistant.message")
    return any(is_record(record) and record["type"] in kinds for record in sample.records)


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        folder, name = os.path.split(path)
        yield Source(path, sidecars_in(folder, WORKSPACE) if name == _EVENTS else {})


def _capture(source: Source) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    first = next(first_records(log := FileStream(source.path), is_record), {})
    start = table(first.get("data")) if first.get("type") == "session.start" else {}
    folder, name = os.path.split(source.path)
    own_name = os.path.basename(folder) if name == _EVENTS else os.path.splitext(name)[0]
    context = table(start.get("context"))
    head = Head(
        agent=READER.id,
        id=text(start.get("sessionId")) or own_name,
        cwd=text(context.get("cwd")) or None,
        remote_name=text(context.get("repository")).rpartition("/")[2] or None,
    )
    yield Capture(head, source.path, {LOG: log, **source.sidecars})


def _link(capture: Capture) -> Links:
    """A fork copies its source's events with their ids."""
    records = first_records(capture.streams[LOG], is_record)
    prompt = next((record for record in records if record.get("type") == "user.message"), {})
    return tied_by(text(prompt.get("id")) or capture.head.key)


def identify(record: Record) -> Hashable | None:
    return text(record.get("id")) or None


READER = Reader(
    id="copilot",
    label="Copilot CLI",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=identify,
    read=reading_in(f"{__name__}.transcript"),
)
