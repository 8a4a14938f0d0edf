"""Hermes Agent: a SQLite database for each profile, and the transcripts of releases before it.

Checked in January 2027 against release 0.19, its source and published messages of August 2026.
"""

import os
from collections.abc import Hashable, Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from agentsite.readers.common.database import (
    ROWS,
    database_sources,
    first_row,
    has_columns,
    session_captures,
)
from agentsite.readers.common.documents import document_stream, fields_of, part_identity
from agentsite.readers.common.folders import overridden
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
from agentsite.readers.common.values import parsed, table, tables, text

LOG, DOCUMENT = "log.jsonl", "document.jsonl"
_LISTING = """SELECT *,
    (SELECT count(*) || ' ' || max(id) FROM messages WHERE session_id = own.id) AS progress,
    (SELECT end_reason FROM sessions WHERE id = own.parent_session_id) AS parent_end_reason
    FROM sessions AS own ORDER BY id"""
_QUERIES = {
    "sessions": "SELECT * FROM sessions WHERE id = ?1",
    "messages": "SELECT * FROM messages WHERE session_id = ?1 ORDER BY id",
    "session_model_usage": "SELECT * FROM session_model_usage WHERE session_id = ?1",
}
_HANDED_ON = ("compression", "branched", "session_reset", "session_switch", "new_session")
_USAGE_KEY = ("model", "billing_provider", "billing_base_url", "billing_mode", "task")


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    windows = overridden(env, "LOCALAPPDATA", home / "AppData" / "Local") / "hermes"
    folders = [overridden(env, "HERMES_HOME", home / ".hermes"), *filter(os.path.isdir, [windows])]
    for profiles in list(filter(os.path.isdir, (folder / "profiles" for folder in folders))):
        folders += sorted(profiles.glob("*"))
    older = filter(os.path.isdir, (folder / "sessions" for folder in folders))
    return [*(folder / "state.db" for folder in folders), *older]


def _is_log(path: str) -> bool:
    name = os.path.basename(path)
    return name.endswith((".db", ".jsonl")) or fnmatchcase(name, "session_*.json")


def _sniff(sample: Sample) -> bool:
    if {"sessions", "messages"} <= sample.tables:
        return has_columns(sample.path, "sessions", "source", "started_at", "end_reason")
    fields = sample.fields
    return fields.get("role") == "session_meta" or {"session_id", "session_start"} <= fields.keys()


def _head(row: Record) -> Head:
    """A parent is also named by a branch, and by a session that goes on after compaction."""
    config = table(parsed(row.get("model_config")))
    goes_on = "_branched_from" in config or row["parent_end_reason"] in _HANDED_ON
    delegated = "_delegate_from" in config or row.get("source") == "subagent" or not goes_on
    parent_id = text(row.get("parent_session_id")) if delegated else ""
    cwd = text(row.get("cwd")) or None
    return Head(agent=READER.id, id=str(row["id"]), parent_id=parent_id or None, cwd=cwd)


def _capture(source: Source) -> Iterable[Capture]:
    if source.related:
        return session_captures(source.path, _LISTING, _QUERIES, _head)
    file, session_id = FileStream(source.path), Path(source.path).stem.removeprefix("session_")
    if source.path.endswith(".jsonl"):
        return [Capture(Head(agent=READER.id, id=session_id), source.path, {LOG: file})]
    document = document_stream(file, "messages", "id")
    session_id = text(fields_of(document).get("session_id")) or session_id
    return [Capture(Head(agent=READER.id, id=session_id), source.path, {DOCUMENT: document})]


def _link(capture: Capture) -> Links:
    row = first_row(capture.streams[ROWS], "sessions") if ROWS in capture.streams else {}
    return tied_by(capture.head.id, text(row.get("parent_session_id")))


def message_identity(message: Record) -> int:
    """Copies of a message have other ids and times, and compaction may shorten their results."""
    calls = [call.get("id") for call in tables(parsed(message.get("tool_calls")))]
    own = message.get("tool_call_id") or calls or message.get("content")
    return hash(repr((message.get("role"), own)))


def _identify(record: Record) -> Hashable | None:
    row = table(record.get("row") or record.get("item")) or record
    if "role" in row:
        return message_identity(row)
    if record.get("table") == "session_model_usage":
        return repr([row.get(name) for name in _USAGE_KEY])
    return text(record.get("table")) or part_identity("id")(record)


READER = Reader(
    id="hermes",
    label="Hermes",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=database_sources,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".db", ".jsonl", ".json"),
)
