"""Devin CLI: a SQLite database of sessions, and an ATIF transcript for most of them.

Devin publishes no schema. Checked in January 2027 against other readers' descriptions, up to
version 17 of the database.
"""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

from agentsite.readers.atif import (
    STEP_ID,
    TRAJECTORY,
    folder_in,
    is_devin_transcript,
    trajectory_stream,
)
from agentsite.readers.common.database import database_sources, row_identity, session_captures
from agentsite.readers.common.documents import fields_of, part_identity
from agentsite.readers.common.folders import app_folders, data_folder
from agentsite.readers.common.reader import Capture, Head, Reader, Record, Source, reading_in
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import text

_LISTING = """SELECT *,
    (SELECT count(*) || ' ' || max(rowid) FROM message_nodes WHERE session_id = sessions.id)
    FROM sessions ORDER BY id"""
_QUERIES = {
    "sessions": "SELECT * FROM sessions WHERE id = ?1",
    "message_nodes": "SELECT * FROM message_nodes WHERE session_id = ?1 ORDER BY node_id",
    "subagent_heads": "SELECT * FROM subagent_heads WHERE session_id = ?1 ORDER BY agent_id",
}


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    others = filter(os.path.isdir, app_folders(home, env, "devin/cli"))
    folders = (data_folder(home, env) / "devin" / "cli", *others)
    return [folder / name for folder in folders for name in ("sessions.db", "transcripts")]


def _sniff(sample: Sample) -> bool:
    return {"sessions", "message_nodes"} <= sample.tables or is_devin_transcript(sample)


def _head(row: Record) -> Head:
    return Head(agent=READER.id, id=str(row["id"]), cwd=text(row.get("working_directory")) or None)


def _capture(source: Source) -> Iterable[Capture]:
    if source.related:
        return session_captures(source.path, _LISTING, _QUERIES, _head)
    fields = fields_of(log := trajectory_stream(source.path))
    session_id = text(fields.get("session_id")) or Path(source.path).stem
    head = Head(agent=READER.id, id=session_id, cwd=folder_in(fields))
    return [Capture(head, source.path, {TRAJECTORY: log})]


def _identify(record: Record) -> Hashable | None:
    return row_identity("node_id", "agent_id", "id")(record) or part_identity(STEP_ID)(record)


READER = Reader(
    id="devin",
    label="Devin CLI",
    roots=_roots,
    is_log=lambda path: path.endswith((".db", ".json")),
    sniff=_sniff,
    gather=database_sources,
    capture=_capture,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".db", ".json"),
)
