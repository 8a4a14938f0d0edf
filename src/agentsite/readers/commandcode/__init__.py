"""Command Code: JSON Lines for each session, with its title in a file beside it.

Releases from 1.0 write a header and a tree of entries. Earlier ones wrote a flat list of messages,
which is converted when the session is next opened. Checked in January 2027 against the code of 0.52
and 1.64.
"""

from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from agentsite.readers.common.folders import sidecar_as, sidecar_fields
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
from agentsite.readers.common.values import table, text

LOG, ABOUT = "log.jsonl", "meta.json"


def _is_log(path: str) -> bool:
    return path.endswith(".jsonl") and not path.endswith((".checkpoints.jsonl", ".prompts.jsonl"))


def is_flat(record: Record) -> bool:
    return {"sessionId", "role", "content"} <= record.keys() and "type" not in record


def is_record(record: Record) -> bool:
    return {"type", "id", "timestamp"} <= record.keys() or is_flat(record)


def _sniff(sample: Sample) -> bool:
    """Pi's logs have the same header and entries, but no `meta` in their messages."""
    return _is_log(sample.path) and any(
        is_flat(record) or ("parentId" in record and "meta" in table(record.get("message")))
        for record in sample.records
    )


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    return (Source(path, sidecar_as(ABOUT, Path(path).with_suffix(f".{ABOUT}"))) for path in paths)


def _folder_in(record: Record) -> str:
    metadata = table(record.get("metadata"))
    places = (record, metadata, table(metadata.get("context")))
    return next(filter(None, (text(p.get("cwd") or p.get("projectPath")) for p in places)), "")


def _folder_by_name(log: FileStream) -> str | None:
    """Flat logs name their project only by a folder whose name is lossy, as Cursor's do."""
    from agentsite.readers.common.slugs import folder_behind

    project = Path(log.path).parent
    if project.parent.name != "projects":
        return None
    return folder_behind(project, log) or None


def _capture(source: Source) -> Iterator[Capture]:
    log = FileStream(source.path)
    records = [*first_records(log, is_record, most=10), sidecar_fields(source.sidecars, ABOUT)]
    own_id = records[0].get("id" if records[0].get("type") == "session" else "sessionId")
    head = Head(
        agent=READER.id,
        id=text(own_id) or Path(source.path).stem,
        cwd=next(filter(None, map(_folder_in, records)), None) or _folder_by_name(log),
    )
    yield Capture(head, source.path, {LOG: log, **source.sidecars})


def _link(capture: Capture) -> Links:
    source_id = sidecar_fields(capture.streams, ABOUT).get("parentSessionId")
    return tied_by(capture.head.id, text(source_id))


def identify(record: Record) -> Hashable | None:
    """A flat log gave every message a new id after each turn, and so does its conversion."""
    if not is_record(record) or record.get("type") == "session":
        return None
    role = (table(record.get("message")) or record).get("role")
    return repr(("user" if role == "tool" else role, record.get("timestamp")))


READER = Reader(
    id="commandcode",
    label="Command Code",
    roots=lambda home, env: [home / ".commandcode" / "projects"],
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=identify,
    read=reading_in(f"{__name__}.transcript"),
)
