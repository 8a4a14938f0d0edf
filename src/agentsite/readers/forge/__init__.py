"""Forge: a SQLite database with each conversation's live context in one cell.

Checked in January 2027 against the source of antinomyhq/forge, of April 2026.
"""

import os
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.database import (
    cell_stream,
    database_sources,
    has_columns,
    rows,
    snapshot,
)
from agentsite.readers.common.documents import entries_of, part_identity
from agentsite.readers.common.folders import overridden
from agentsite.readers.common.reader import (
    Capture,
    Head,
    Links,
    Reader,
    Record,
    Source,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, tables, text

LOG = "log.jsonl"
_CWD = "<current_working_directory>"
_LISTING = """SELECT conversation_id AS id, title, updated_at, length(context) AS size,
    substr(context, instr(context, ?1), 4096) AS place
    FROM conversations WHERE context IS NOT NULL ORDER BY conversation_id"""
_ONE = "SELECT * FROM conversations WHERE conversation_id = ?"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    folders = [overridden(env, "FORGE_CONFIG", home / ".forge")]
    return [folder / ".forge.db" for folder in (*folders, *filter(os.path.isdir, [home / "forge"]))]


def _sniff(sample: Sample) -> bool:
    named = ("conversation_id", "workspace_id", "context")
    return "conversations" in sample.tables and has_columns(sample.path, "conversations", *named)


def _capture(source: Source) -> Iterator[Capture]:
    with snapshot(source.path) as database:
        for row in rows(database, _LISTING, _CWD):
            place = text(row.pop("place")).partition(_CWD)[2].partition("</")[0]
            head = Head(agent=READER.id, id=str(row["id"]), cwd=place.replace("\\\\", "\\") or None)
            log = cell_stream(source.path, _ONE, (row["id"],), "context", "messages")
            yield Capture(head, source.path, {LOG: log}, repr((row["updated_at"], row["size"])))


def message_of(entry: Record) -> Record:
    """Older entries are the message itself."""
    return table(entry.get("message")) or entry


def result_values(entry: Record) -> list[Record]:
    return tables(table(table(message_of(entry).get("tool")).get("output")).get("values"))


def delegated(value: Record) -> Record:
    """A subagent's answer, with the id of its conversation."""
    return table(value.get("aI") or value.get("ai") or value.get("AI"))


def _link(capture: Capture) -> Links:
    values = (value for entry in entries_of(capture.streams[LOG]) for value in result_values(entry))
    return tied_by(capture.head.id, *(text(delegated(v).get("conversation_id")) for v in values))


def _identify(record: Record) -> Hashable | None:
    """The system prompt is written anew for each turn, and compaction moves reasoning about."""
    if said := table(message_of(table(record.get("item"))).get("text")):
        own = (said.get("role"), said.get("content"), said.get("tool_calls"))
        return "system" if said.get("role") == "System" else hash(repr(own))
    return part_identity("")(record)


READER = Reader(
    id="forge",
    label="Forge",
    roots=_roots,
    is_log=lambda path: True,
    sniff=_sniff,
    gather=database_sources,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".db",),
)
