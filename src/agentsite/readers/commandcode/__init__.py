"""Command Code: JSON Lines for each session, with its title in a file beside it.

Checked in January 2027 against the code of command-code 0.52.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from agentsite.readers.common.folders import sidecar_fields, sidecars_in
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
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text

LOG, ABOUT = "log.jsonl", "meta.json"


def _is_log(path: str) -> bool:
    return path.endswith(".jsonl") and not path.endswith((".checkpoints.jsonl", ".prompts.jsonl"))


def is_record(record: Record) -> bool:
    return {"sessionId", "role", "content"} <= record.keys() and "type" not in record


def _sniff(sample: Sample) -> bool:
    return _is_log(sample.path) and any(map(is_record, sample.records))


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        source = Source(path)
        for stream in sidecars_in(os.path.dirname(path), f"{Path(path).stem}.{ABOUT}").values():
            source.sidecars[ABOUT] = stream
        yield source


def _folder_in(record: Record) -> str:
    metadata = table(record.get("metadata"))
    places = (record, metadata, table(metadata.get("context")))
    return next(filter(None, (text(p.get("cwd") or p.get("projectPath")) for p in places)), "")


def _folder_by_name(log: FileStream) -> str | None:
    """Most logs name their project only by a folder whose name is lossy, as Cursor's do."""
    from agentsite.readers.common.slugs import folder_behind

    project = Path(log.path).parent
    if project.parent.name != "projects":
        return None
    return folder_behind(project, log) or None


def _capture(source: Source) -> Iterator[Capture]:
    log = FileStream(source.path)
    records = [*first_records(log, is_record, most=10), sidecar_fields(source.sidecars, ABOUT)]
    head = Head(
        agent=READER.id,
        id=text(records[0].get("sessionId")) or Path(source.path).stem,
        cwd=next(filter(None, map(_folder_in, records)), None) or _folder_by_name(log),
    )
    yield Capture(head, source.path, {LOG: log, **source.sidecars})


def _link(capture: Capture) -> Links:
    ids = (capture.head.id, text(sidecar_fields(capture.streams, ABOUT).get("parentSessionId")))
    return Links([each.encode(errors="replace") for each in ids if each])


def message_identity(record: Record) -> int | None:
    """The file is written anew after each turn, and every message then gets another id."""
    return hash(repr((record["role"], record.get("timestamp")))) if is_record(record) else None


READER = Reader(
    id="commandcode",
    label="Command Code",
    roots=lambda home, env: [home / ".commandcode" / "projects"],
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=message_identity,
    read=reading_in(f"{__name__}.transcript"),
)
