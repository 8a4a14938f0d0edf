"""Amp: one JSON document for each thread, as stored locally or saved by `amp threads export`.

Amp publishes no schema. Checked in January 2027 against published threads of February 2026.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.documents import (
    document_stream,
    entries_of,
    fields_of,
    part_identity,
    quick_fields,
)
from agentsite.readers.common.folders import data_folder, path_of_uri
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
from agentsite.readers.common.values import table, tables, text

LOG = "log.jsonl"
MESSAGE_ID = "messageId"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    return [data_folder(home, each) / "amp" / "threads" for each in ({}, env)]


def _sniff(sample: Sample) -> bool:
    fields = sample.fields
    return text(fields.get("id")).startswith("T-") and ("messages" in fields or "v" in fields)


def workspace(fields: Record) -> Record:
    """The first folder that was open."""
    return next(iter(tables(table(table(fields.get("env")).get("initial")).get("trees"))), {})


def _capture(source: Source) -> Iterator[Capture]:
    log = document_stream(FileStream(source.path), "messages", MESSAGE_ID)
    fields = quick_fields(source.path, "id", "env") or fields_of(log)
    head = Head(
        agent=READER.id,
        id=text(fields.get("id")) or Path(source.path).stem,
        cwd=path_of_uri(workspace(fields).get("uri")) or None,
    )
    yield Capture(head, source.path, {LOG: log})


def _link(capture: Capture) -> Links:
    """A fork starts with the same prompt, sent at the same millisecond."""
    first = next(entries_of(capture.streams[LOG]), {})
    sent_at = table(first.get("meta")).get("sentAt")
    return tied_by(repr((sent_at or capture.head.key, first.get("content"))))


READER = Reader(
    id="amp",
    label="Amp",
    roots=_roots,
    is_log=lambda path: path.endswith(".json"),
    sniff=_sniff,
    capture=_capture,
    link=_link,
    identify=part_identity(MESSAGE_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json",),
)
