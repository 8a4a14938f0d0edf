"""Snowflake's Cortex Code: a JSON document for each session, whose history may be a file beside it.

Snowflake publishes no schema. Checked in January 2027 against other readers' descriptions.
"""

import os
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from agentsite.readers.common.documents import document_stream, fields_of, part_identity
from agentsite.readers.common.folders import overridden, sidecars_in
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Reader,
    Record,
    Source,
    reading_in,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import text

DOCUMENT, HISTORY = "document.jsonl", "history.jsonl"
_OWN_FIELDS = ("working_directory", "connection_name", "history_length", "permission_cache")


def _is_log(path: str) -> bool:
    return path.endswith(".json") and ".back." not in os.path.basename(path)


def _sniff(sample: Sample) -> bool:
    fields = sample.fields.keys()
    if "session_id" not in fields or "schema_version" in fields or not _is_log(sample.path):
        return False
    return not fields.isdisjoint(_OWN_FIELDS) or {"history", "title"} <= fields


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        beside = sidecars_in(os.path.dirname(path), f"{Path(path).stem}.{HISTORY}")
        yield Source(path, {HISTORY: stream for stream in beside.values()})  # noqa: B035


def _capture(source: Source) -> Iterator[Capture]:
    fields = fields_of(document := document_stream(FileStream(source.path), "history", "id"))
    head = Head(
        agent=READER.id,
        id=text(fields.get("session_id")) or Path(source.path).stem,
        cwd=text(fields.get("working_directory") or fields.get("git_root")) or None,
    )
    yield Capture(head, source.path, {DOCUMENT: document, **source.sidecars})


def _identify(record: Record) -> Hashable | None:
    return text(record.get("id")) or part_identity("id")(record)


READER = Reader(
    id="cortex",
    label="Cortex Code",
    roots=lambda home, env: [
        overridden(env, "SNOWFLAKE_HOME", home / ".snowflake") / "cortex" / "conversations"
    ],
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json",),
)
