"""Kiro: the logs of events that its CLI and IDE now share, and two older forms of each.

Kiro publishes no schema. The CLI's JSON Lines were checked in January 2027 against published logs
of June 2026, and the rest against other readers' descriptions.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.database import database_sources, has_columns
from agentsite.readers.common.documents import entries_of, part_identity
from agentsite.readers.common.folders import (
    app_folders,
    data_folder,
    overridden,
    sidecar_as,
    sidecar_fields,
)
from agentsite.readers.common.reader import (
    Capture,
    Links,
    Reader,
    Record,
    Source,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text

# The streams of each way to keep a session, from the newest down.
EVENTS, LOG, TURNS, HISTORY, CHAT = (
    f"{name}.jsonl" for name in ("events", "log", "turns", "history", "chat")
)
ABOUT, EXECUTIONS = "session.json", "executions.jsonl"
ACKNOWLEDGEMENT = "I will follow these instructions."
EVENTS_FILE, SUBAGENTS, WORKSPACES = "messages.jsonl", "sub-executions", "workspace-sessions"
_STORAGE = "User/globalStorage/kiro.kiroagent"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    local = overridden(env, "LOCALAPPDATA", home / "AppData" / "Local") / "kiro-cli"
    others = filter(os.path.isdir, [*app_folders(home, env, "kiro-cli"), local])
    databases = [each / "data.sqlite3" for each in (data_folder(home, env) / "kiro-cli", *others)]
    editors = app_folders(home, env, f"Kiro/{_STORAGE}")
    editors += filter(os.path.isdir, [home / ".kiro-server" / "data" / _STORAGE])
    return [overridden(env, "KIRO_HOME", home / ".kiro") / "sessions", *databases, *editors]


def _is_log(path: str) -> bool:
    *_, above, folder, name = ("", "", *path.split(os.sep))
    if name.endswith(".json"):
        return above == WORKSPACES and name != "sessions.json"
    is_placed = folder in ("cli", SUBAGENTS) and name.endswith(".jsonl")
    return is_placed or name == EVENTS_FILE or name.endswith((".chat", ".sqlite3"))


def is_entry(record: Record) -> bool:
    return {"kind", "data"} <= record.keys()


def is_event(record: Record) -> bool:
    return "type" in table(record.get("payload")) and "type" not in record


def events_folder(path: str) -> Path | None:
    """The session's folder, if this is its log of events or one of its subagents'."""
    log = Path(path)
    if log.parent.name == SUBAGENTS:
        return log.parent.parent
    return log.parent if log.name == EVENTS_FILE else None


def _sniff(sample: Sample) -> bool:
    if "conversations" in sample.tables or "conversations_v2" in sample.tables:
        return "auth_kv" in sample.tables or has_columns(sample.path, "conversations_v2", "value")
    fields = sample.fields.keys()
    if sample.name.endswith(".chat"):
        return "executionId" in fields or "chat" in fields
    if sample.name.endswith(".json"):
        return "history" in fields and ("workspaceDirectory" in fields or _is_log(sample.path))
    if events_folder(sample.path):
        return any(map(is_event, sample.records))
    return any(is_entry(record) and record["kind"] == "Prompt" for record in sample.records)


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        if path.endswith(".jsonl"):
            folder = events_folder(path)
            yield Source(path, sidecar_as(ABOUT, folder / ABOUT if folder else path[:-1]))
        else:
            yield from [Source(path)] if path.endswith(".chat") else database_sources([path])


def _capture(source: Source) -> Iterable[Capture]:
    from agentsite.readers.kiro.files import captures

    return captures(source)


def _link(capture: Capture) -> Links:
    """Chat files that hold the same conversation open with the same prompt and reply."""
    source_id = text(sidecar_fields(capture.streams, ABOUT).get("parentSessionId"))
    ties, opening = [capture.head.id, capture.head.parent_id, source_id], []
    for message in entries_of(capture.streams[CHAT]) if CHAT in capture.streams else ():
        opening.append(message)
        if message.get("role") == "bot" and message.get("content") not in ("", ACKNOWLEDGEMENT):
            return tied_by(*ties, repr(opening))
    return tied_by(*ties)


def _identify(record: Record) -> Hashable | None:
    item = table(record.get("item"))
    # A turn gains its reply, and an execution its actions, after they are first written.
    own = table(item.get("message")).get("id") or item.get("executionId") or item.get("user")
    own = own or table(record.get("data")).get("message_id")
    return hash(repr(own)) if own else text(record.get("id")) or part_identity("")(record)


READER = Reader(
    id="kiro",
    label="Kiro",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.family"),
    endings=(".jsonl", ".json", ".chat", ".sqlite3"),
)
