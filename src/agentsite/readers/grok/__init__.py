"""Grok CLI ("Grok Build"): a folder for each session, with its log of updates and a summary.

Checked in January 2027 against xai-org/grok-build at 19d42e3, and one published log.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.folders import overridden, sidecar_fields, sidecars_in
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

UPDATES = "updates.jsonl"
# What the model is sent. It has no times or usage, so it is read only where there are no updates.
HISTORY = "chat_history.jsonl"
SUMMARY = "summary.json"
PROMPT_CONTEXT = "prompt_context.json"
META = "meta.json"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    return [overridden(env, "GROK_HOME", home / ".grok") / "sessions"]


def is_update(record: Record) -> bool:
    return "sessionUpdate" in update_of(record)


def notification_of(record: Record) -> Record:
    """Early releases wrote no envelope around it."""
    return table(record.get("params")) or record


def update_of(record: Record) -> Record:
    return table(notification_of(record).get("update"))


def _sniff(sample: Sample) -> bool:
    if sample.name == HISTORY:
        return os.path.isfile(os.path.join(os.path.dirname(sample.path), SUMMARY))
    return any(is_update(record) and "jsonrpc" not in record for record in sample.records)


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    sources: dict[str, Source] = {}
    for path in paths:
        folder, name = os.path.split(path)
        if name not in (UPDATES, HISTORY):
            sources[path] = Source(path)
        elif folder not in sources:
            updates, history = os.path.join(folder, UPDATES), os.path.join(folder, HISTORY)
            has_updates = os.path.isfile(updates) and (
                os.path.getsize(updates) or not os.path.isfile(history)
            )
            sidecars = sidecars_in(folder, SUMMARY, PROMPT_CONTEXT)
            log = updates if has_updates else history
            sources[folder] = Source(log, sidecars, consulted=[updates, history])
    # Only its parent's folder says whose subagent a session is.
    by_id = {os.path.basename(folder): source for folder, source in sources.items()}
    for folder in sources:
        subagents = os.path.join(folder, "subagents")
        for name in os.listdir(subagents) if os.path.isdir(subagents) else ():
            if name in by_id:
                by_id[name].sidecars |= sidecars_in(os.path.join(subagents, name), META)
    return iter(sources.values())


def _capture(source: Source) -> Iterator[Capture]:
    from urllib.parse import unquote

    if not os.path.getsize(source.path):
        return
    path, log = Path(source.path), FileStream(source.path)
    summary, meta = (sidecar_fields(source.sidecars, name) for name in (SUMMARY, META))
    info = table(summary.get("info")) or summary
    first = {} if path.name == HISTORY else next(first_records(log, is_update), {})
    logged_id = notification_of(first).get("sessionId")
    is_subagent = text(summary.get("session_kind")).startswith("subagent")
    parent_id = meta.get("parent_session_id") or (is_subagent and summary.get("parent_session_id"))
    encoded_cwd = path.parent.parent.name
    head = Head(
        agent=READER.id,
        id=text(info.get("id")) or text(logged_id) or path.parent.name,
        parent_id=text(parent_id) or None,
        cwd=text(info.get("cwd")) or (unquote(encoded_cwd) if "%" in encoded_cwd else None),
    )
    name = HISTORY if path.name == HISTORY else UPDATES
    yield Capture(head, source.path, {name: log, **source.sidecars})


def _link(capture: Capture) -> Links:
    source = sidecar_fields(capture.streams, SUMMARY).get("parent_session_id")
    return tied_by(capture.head.id, capture.head.parent_id, text(source))


def identify(record: Record) -> Hashable | None:
    """A fork copies updates with their ids. The numbering can start again after a resume."""
    meta = table(notification_of(record).get("_meta"))
    event_id = text(meta.get("eventId"))
    return (event_id, repr(meta.get("agentTimestampMs"))) if event_id else None


READER = Reader(
    id="grok",
    label="Grok CLI",
    roots=_roots,
    is_log=lambda path: os.path.basename(path) in (UPDATES, HISTORY),
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=identify,
    read=reading_in(f"{__name__}.family"),
)
