"""Goose: a SQLite database, the JSON Lines files of releases before it, and exported sessions.

Checked in January 2027 against the source of its session store and message types.
"""

import os
import re
import time
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path

from agentsite.readers.common.database import (
    ROWS,
    database_sources,
    first_row,
    has_columns,
    row_identity,
    session_captures,
)
from agentsite.readers.common.documents import document_stream, fields_of, is_part, part_identity
from agentsite.readers.common.folders import app_folders, data_folder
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
from agentsite.readers.common.values import table, text, timestamp

LOG, EXPORT = "log.jsonl", "export.jsonl"
_LISTING = """SELECT *,
    (SELECT count(*) || ' ' || max(id) FROM messages WHERE session_id = sessions.id) AS progress
    FROM sessions ORDER BY rowid"""
_QUERIES = {
    "sessions": "SELECT * FROM sessions WHERE id = ?1",
    "messages": "SELECT * FROM messages WHERE session_id = ?1 ORDER BY created_timestamp, id",
    "usage_ledger": "SELECT * FROM usage_ledger WHERE session_id = ?1 ORDER BY id",
}


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    moved = [Path(root, "data")] if (root := env.get("GOOSE_PATH_ROOT")) else []
    windows = filter(os.path.isdir, app_folders(home, env, "Block/goose/data"))
    return [folder / "sessions" for folder in (data_folder(home, env) / "goose", *windows, *moved)]


def is_header(record: Record) -> bool:
    return {"working_dir", "message_count"} <= record.keys()


def _sniff(sample: Sample) -> bool:
    if {"sessions", "messages"} <= sample.tables:
        return has_columns(sample.path, "messages", "content_json", "created_timestamp")
    return is_header(sample.fields) or {"working_dir", "extension_data"} <= sample.fields.keys()


def _head(own_ids: dict[str, str], about: Record) -> Head:
    """Goose numbers each day's sessions from 1, on every machine, and reuses a deleted one's id.

    So the time of day is added. `own_ids` holds the results so far: a parent precedes its children.
    """
    own_id = goose_id = str(about["id"])
    if re.fullmatch(r"\d{8}_\d{1,5}", goose_id) and (began := timestamp(about.get("created_at"))):
        own_id = own_ids[goose_id] = time.strftime(f"{goose_id}-%H%M%S", time.gmtime(began))
    # A fork names its source too, and is a session of the user's.
    is_subagent = about.get("session_type") == "sub_agent"
    parent_id = text(about.get("parent_session_id")) if is_subagent else ""
    return Head(
        agent=READER.id,
        id=own_id,
        parent_id=own_ids.get(parent_id, parent_id) or None,
        cwd=text(about.get("working_dir")) or None,
    )


def _capture(source: Source) -> Iterable[Capture]:
    if source.related:
        return session_captures(source.path, _LISTING, _QUERIES, partial(_head, {}))
    file, named = FileStream(source.path), {"id": Path(source.path).stem}
    if source.path.endswith(".jsonl"):
        header = next(first_records(file, is_header), {})
        return [Capture(_head({}, header | named), source.path, {LOG: file})]
    export = document_stream(file, "conversation", "id")
    return [Capture(_head({}, named | fields_of(export)), source.path, {EXPORT: export})]


def _link(capture: Capture) -> Links:
    """A copy of a session keeps the ids of its messages."""
    ties = [capture.head.id, capture.head.parent_id]
    if ROWS in capture.streams:
        ties.append(text(first_row(capture.streams[ROWS], "messages").get("message_id")))
    return tied_by(*ties)


def _identify(record: Record) -> Hashable | None:
    """Compaction writes every message anew, under another row id."""
    message = table(record.get("row")) or record
    if "role" in message:
        return repr((message["role"], message.get("created_timestamp", message.get("created"))))
    if is_part(record):
        return part_identity("id")(record)
    return "header" if is_header(record) else row_identity("id")(record)


READER = Reader(
    id="goose",
    label="Goose",
    roots=_roots,
    is_log=lambda path: path.endswith((".db", ".jsonl")),
    sniff=_sniff,
    gather=database_sources,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".db", ".jsonl", ".json"),
)
