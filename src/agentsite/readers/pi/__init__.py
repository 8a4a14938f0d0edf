"""Pi: one JSON Lines file for each session, whose entries form a tree.

The format is described in its package's `docs/session-format.md`. Checked in January 2027 against
published logs of versions 1 and 3, and against release 1.11.
"""

import os
from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from agentsite.readers.common.folders import overridden, sidecar_fields, sidecars_in
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    Head,
    Links,
    Reader,
    Record,
    Source,
    Stream,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text

LOG = "log.jsonl"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    folder = overridden(env, "PI_CODING_AGENT_DIR", home / ".pi" / "agent")
    settings = sidecar_fields(sidecars_in(str(folder), "settings.json"), "settings.json")
    chosen = (env.get("PI_CODING_AGENT_SESSION_DIR", ""), text(settings.get("sessionDir")))
    # A relative folder differs from project to project.
    others = [Path(each).expanduser() for each in chosen]
    return [folder / "sessions", *filter(os.path.isabs, others)]


def is_record(record: Record) -> bool:
    return {"type", "timestamp"} <= record.keys()


def _is_header(record: Record) -> bool:
    return record.get("type") == "session" and {"id", "cwd"} <= record.keys()


def _sniff(sample: Sample) -> bool:
    """Command Code's logs have the same header, and `meta` in their messages."""
    has_meta = any("meta" in table(record.get("message")) for record in sample.records)
    return any(map(_is_header, sample.records[:1])) and not has_meta


def header_of(log: Stream) -> Record:
    first = next(first_records(log, is_record), {})
    return first if first.get("type") == "session" else {}


def source_id(header: Record) -> str:
    """Of the session that this one was forked from. Its file is named `<time>_<id>.jsonl`."""
    path = text(header.get("parentSession")) or text(header.get("branchedFrom"))
    return _id_in_name(path.replace("\\", "/").rpartition("/")[2])


def _id_in_name(name: str) -> str:
    return name.removesuffix(".jsonl").split("Z_", 1)[-1]


def _capture(source: Source) -> Iterator[Capture]:
    if os.path.getsize(source.path):
        header = header_of(log := FileStream(source.path))
        session_id = text(header.get("id")) or _id_in_name(os.path.basename(source.path))
        head = Head(agent="pi", id=session_id, cwd=text(header.get("cwd")) or None)
        yield Capture(head, source.path, {LOG: log})


def _link(capture: Capture) -> Links:
    ties = [capture.head.id, source_id(header_of(capture.streams[LOG]))]
    # A fork of a fork that is gone still begins as the original does.
    for entry in islice(first_records(capture.streams[LOG], is_record), 1, 2):
        ties.append(f"{text(entry.get('id'))} {text(entry.get('timestamp'))}".strip())
    return tied_by(*ties)


def _identify(record: Record) -> Hashable | None:
    """Not by id: Pi adds those when it opens a log of version 1."""
    call_id = text(table(record.get("message")).get("toolCallId"))
    return text(record.get("type")), text(record.get("timestamp")), call_id


READER = Reader(
    id="pi",
    label="Pi",
    roots=_roots,
    is_log=lambda path: path.endswith(".jsonl"),
    sniff=_sniff,
    capture=_capture,
    link=_link,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
)
