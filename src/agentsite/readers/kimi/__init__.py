"""Kimi CLI and its successor Kimi Code: a `wire.jsonl` for each session and each subagent.

Checked in January 2027 against Kimi CLI 1.49 and Kimi Code 2.11, their source, and published logs.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import msgspec
import xxhash

from agentsite.readers.common.folders import overridden, sidecar_fields, sidecars_in
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    FileStream,
    Head,
    Links,
    Reader,
    Record,
    Source,
    Stream,
    reading_in,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, tables, text

LOG = "log.jsonl"
STATE = "state.json"
META = "meta.json"
BLOBS = "blobs/"
_WIRE = "wire.jsonl"
_INDEX = "kimi.json"
_WORK_FOLDER = "work-folder.json"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    return [
        overridden(env, "KIMI_CODE_HOME", home / ".kimi-code") / "sessions",
        overridden(env, "KIMI_SHARE_DIR", home / ".kimi") / "sessions",
    ]


def is_record(record: Record) -> bool:
    return ("type" in record and "time" in record) or is_cli_record(record)


def is_cli_record(record: Record) -> bool:
    return "timestamp" in record and "payload" in table(record.get("message"))


def _sniff(sample: Sample) -> bool:
    return any(
        (record.get("type") == "metadata" and "protocol_version" in record)
        or record.get("type") in ("turn.prompt", "context.append_loop_event")
        or is_cli_record(record)
        for record in sample.records
    )


def _place(path: str) -> tuple[Path, str | None]:
    """The session's folder, and the subagent that a log belongs to."""
    folder = Path(path).parent
    if folder.parent.name in ("agents", "subagents"):
        return folder.parent.parent, None if folder.name == "main" else folder.name
    return folder, None


def _work_folders(share: Path) -> dict[str, str]:
    """Kimi CLI files sessions under a hash of their working folder."""
    import hashlib

    index = sidecar_fields(sidecars_in(str(share), _INDEX), _INDEX)
    paths = [text(entry.get("path")) for entry in tables(index.get("work_dirs"))]
    return {hashlib.md5(path.encode(), usedforsecurity=False).hexdigest(): path for path in paths}


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    work_folders = cache(_work_folders)
    for path in paths:
        source, folder = Source(path), os.path.dirname(path)
        if os.path.basename(path) == _WIRE:
            session, _ = _place(path)
            share = session.parent.parent.parent
            source.sidecars = sidecars_in(str(session), STATE) | sidecars_in(folder, META)
            source.consulted = [os.path.join(folder, "context.jsonl"), str(share / _INDEX)]
            if work_folder := work_folders(share).get(session.parent.name.rpartition("_")[2]):
                source.sidecars[_WORK_FOLDER] = BytesStream(
                    msgspec.json.encode({"path": work_folder})
                )
            blobs = os.path.join(folder, "blobs")
            if os.path.isdir(blobs) and not os.path.islink(blobs):
                stored = sidecars_in(blobs, *sorted(os.listdir(blobs)))
                source.sidecars |= {BLOBS + name: stream for name, stream in stored.items()}
        yield source


def _capture(source: Source) -> Iterator[Capture]:
    if not os.path.getsize(source.path):
        return
    log = FileStream(source.path)
    state = sidecar_fields(source.sidecars, STATE)
    cwd = text(state.get("cwd") or state.get("workDir"))
    cwd = cwd or text(sidecar_fields(source.sidecars, _WORK_FOLDER).get("path"))
    for record in () if cwd else first_records(log, is_record):
        if cwd := text((table(record.get("environmentDisclosure")) or record).get("cwd")):
            break
    session, subagent = _place(source.path)
    # Out of its folder, a log has no id.
    in_place = os.path.basename(source.path) == _WIRE and len(session.name) >= 32
    session_id = session.name if in_place else (_opening(log) or b"").hex() or session.name
    head = Head(
        agent=READER.id,
        id=subagent if subagent and in_place else session_id,
        parent_id=session_id if subagent and in_place else None,
        scoped=bool(subagent and in_place),
        cwd=cwd or None,
    )
    yield Capture(head, source.path, {LOG: log, **source.sidecars})


def identity(record: Record) -> bytes | None:
    """Records have no ids, but a fork copies them whole, with their times."""
    conversation = is_cli_record(record) or text(record.get("type")).startswith(
        ("turn.", "context.", "usage.", "subagent.")
    )
    if not conversation:
        return None
    return xxhash.xxh3_128_digest(repr({**record, "agentId": None}).encode())


def _opening(log: Stream) -> bytes | None:
    return next(filter(None, map(identity, first_records(log, is_record))), None)


def _link(capture: Capture) -> Links:
    session = (capture.head.parent_id or capture.head.id).encode(errors="replace")
    return Links(list(filter(None, (session, _opening(capture.streams[LOG])))))


READER = Reader(
    id="kimi",
    label="Kimi",
    roots=_roots,
    is_log=lambda path: os.path.basename(path) == _WIRE,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    read=reading_in(f"{__name__}.family"),
)
