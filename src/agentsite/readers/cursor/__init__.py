"""Cursor: the transcripts that its agent writes, and the chats in the editor's database.

Cursor publishes no schema. Checked in January 2027 against one published transcript. The database
and the text transcripts follow other readers' descriptions.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.database import database_sources
from agentsite.readers.common.documents import part_identity
from agentsite.readers.common.folders import app_folders, sidecars_in
from agentsite.readers.common.reader import Capture, Reader, Record, Source, reading_in
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table

# A chat may be captured in several of these forms. They are listed from the fullest down.
BUBBLES, LOG, TEXT = "bubbles.jsonl", "log.jsonl", "log.txt"
BUBBLE_ID = "bubbleId"
TRUST = ".workspace-trusted"
TRANSCRIPTS = "agent-transcripts"
_DATABASE = "state.vscdb"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    editors = app_folders(home, env, "Cursor")
    databases = [folder / "User" / "globalStorage" / _DATABASE for folder in editors]
    return [home / ".cursor" / "projects", *databases]


def _is_log(path: str) -> bool:
    is_transcript = TRANSCRIPTS in path.split(os.sep) and path.endswith((".jsonl", ".txt"))
    return is_transcript or path.endswith(_DATABASE)


def is_record(record: Record) -> bool:
    return "role" in record and "content" in table(record.get("message")) and "type" not in record


def _sniff(sample: Sample) -> bool:
    if sample.name.endswith(".txt"):
        opening = sample.head.lstrip().partition(b"\n")[0].strip()
        placed = TRANSCRIPTS in sample.path.split(os.sep)
        return opening == b"user:" and (placed or b"<user_query>" in sample.head)
    return "cursorDiskKV" in sample.tables or any(map(is_record, sample.records))


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        project, found, _ = path.rpartition(f"{os.sep}{TRANSCRIPTS}{os.sep}")
        if path.endswith(".vscdb"):
            yield from database_sources([path])
        else:
            yield Source(path, sidecars_in(project, TRUST) if found else {})


def _capture(source: Source) -> Iterable[Capture]:
    from agentsite.readers.cursor.files import database_captures, transcript_captures

    return database_captures(source.path) if source.related else transcript_captures(source)


READER = Reader(
    id="cursor",
    label="Cursor",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    identify=part_identity(BUBBLE_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".jsonl", ".vscdb"),
    telltale_folder=TRANSCRIPTS,
)
