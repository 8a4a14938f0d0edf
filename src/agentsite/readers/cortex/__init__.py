"""Snowflake's Cortex Code: a JSON document for each session, whose history may be a file beside it.

Snowflake publishes no schema. Checked in January 2027 against its manual, and against other
readers' descriptions of releases up to 1.2.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.documents import document_stream, fields_of, part_identity
from agentsite.readers.common.folders import overridden, sidecar_as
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
from agentsite.readers.common.values import text

DOCUMENT, HISTORY = "document.jsonl", "history.jsonl"
_OWN_FIELDS = ("working_directory", "connection_name", "history_length", "permission_cache")


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    usual = overridden(env, "SNOWFLAKE_HOME", home / ".snowflake") / "cortex"
    return [overridden(env, "CORTEX_HOME", usual) / "conversations"]


def _is_log(path: str) -> bool:
    return path.endswith(".json") and ".back." not in os.path.basename(path)


def _sniff(sample: Sample) -> bool:
    fields = sample.fields.keys()
    if "session_id" not in fields or "schema_version" in fields or not _is_log(sample.path):
        return False
    return not fields.isdisjoint(_OWN_FIELDS) or {"history", "title"} <= fields


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        yield Source(path, sidecar_as(HISTORY, Path(path).with_suffix(f".{HISTORY}")))


def _capture(source: Source) -> Iterator[Capture]:
    fields = fields_of(document := document_stream(FileStream(source.path), "history", "id"))
    head = Head(
        agent=READER.id,
        id=text(fields.get("session_id")) or Path(source.path).stem,
        parent_id=text(fields.get("parent_session_id")) or None,
        cwd=text(fields.get("working_directory") or fields.get("git_root")) or None,
    )
    yield Capture(head, source.path, {DOCUMENT: document, **source.sidecars})


def _link(capture: Capture) -> Links:
    source_id = text(fields_of(capture.streams[DOCUMENT]).get("forked_from"))
    return tied_by(capture.head.id, capture.head.parent_id, source_id)


def _identify(record: Record) -> Hashable | None:
    return text(record.get("id")) or part_identity("id")(record)


READER = Reader(
    id="cortex",
    label="Cortex Code",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json",),
)
