"""Where OpenCode and Kilo keep sessions, and which of the two wrote a file.

Every source is captured in the shape of an export, as `documents` would: the session's `info`, and
then an item for each message with its parts.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from agentsite.readers.common.database import database_sources, rows, snapshot
from agentsite.readers.common.documents import document_stream, is_part, part_identity
from agentsite.readers.common.folders import data_folder
from agentsite.readers.common.jsonl import RecordLines, first_records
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
from agentsite.readers.common.scanner import decoded
from agentsite.readers.common.values import integer, parsed, table, text, timestamp
from agentsite.readers.opencode import database, store

# One session may be in all three. Where they differ, the first is right.
STREAMS = DATABASE, STORE, EXPORT = "database.jsonl", "store.jsonl", "export.jsonl"

_FIRST_KILO_RELEASE = 7
_identify_part = part_identity("id")


def reader_for(agent: str, label: str) -> Reader:
    return Reader(
        id=agent,
        label=label,
        roots=partial(_roots, agent),
        is_log=_is_log,
        sniff=lambda sample: _writer(sample) == agent,
        gather=_gather,
        capture=partial(_capture, agent),
        link=_link,
        identify=_identify,
        read=reading_in("agentsite.readers.opencode.transcript"),
        endings=(".db", ".json"),
    )


def _roots(agent: str, home: Path, env: Mapping[str, str]) -> list[Path]:
    folder = data_folder(home, env) / agent
    found = [folder / f"{agent}.db"]
    if (chosen := env.get(f"{agent.upper()}_DB", "").strip()) not in ("", ":memory:"):
        found.append(folder / chosen)
    if os.path.isdir(folder):
        # Each release channel has a database of its own.
        found += sorted({*folder.glob(f"{agent}-*.db"), *folder.glob("opencode*.db")})
        found += filter(os.path.isdir, [folder / "storage" / "session"])
    return found


def _is_log(path: str) -> bool:
    """Every root but the store's is a database, whatever its name."""
    return store.is_session(path) or f"{os.sep}storage{os.sep}session{os.sep}" not in path


def _writer(sample: Sample) -> str | None:
    """Kilo is told by a folder or file of that name, or by its release numbers."""
    info = table(sample.fields.get("info"))
    if {"session", "message", "part"} <= sample.tables:
        with snapshot(sample.path) as opened:
            info = next(rows(opened, "SELECT * FROM session LIMIT 1"), {})
        place = Path(sample.path).parts[-2:]
    elif store.holds(sample.path) and "id" in sample.fields:
        info, place = sample.fields, Path(sample.path).parts[-5:-4]
    elif {"id", "directory", "time"} <= info.keys():
        place = ()
    else:
        return None
    release = integer(text(info.get("version")).partition(".")[0]) or 0
    named = any(part in ("kilo", "kilo.db") for part in place)
    return "kilo" if named or release >= _FIRST_KILO_RELEASE else "opencode"


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        if store.is_session(path):
            yield Source(path, related=store.changing_files(path))
        elif path.lower().endswith(".json"):
            # The store's messages and parts are read through their session.
            yield from () if store.holds(path) else [Source(path)]
        else:
            yield from database_sources([path])


def _capture(agent: str, source: Source) -> Iterator[Capture]:
    path = source.path
    if not os.path.getsize(path):
        return
    if Sample(path).head.startswith(b"SQLite"):
        for row, stream, stamp in database.sessions(path):
            yield Capture(_head(agent, session_info(row), path), path, {DATABASE: stream}, stamp)
        return
    name, stream = EXPORT, document_stream(FileStream(path), "messages", "id")
    if store.is_session(path):
        name, stream = STORE, store.session_stream(path)
    yield Capture(_head(agent, info_in(stream), path), path, {name: stream})


def _head(agent: str, info: Record, path: str) -> Head:
    return Head(
        agent=agent,
        id=text(info.get("id")) or Path(path).stem,
        parent_id=text(info.get("parentID")) or None,
        cwd=text(info.get("directory")) or None,
    )


def session_info(given: Record) -> Record:
    """A session as an export has it, given that or its row."""
    if "time_created" not in given:
        return given
    return given | {
        "parentID": given.get("parent_id"),
        "time": {"created": given["time_created"]},
        "revert": parsed(given.get("revert")),
        "permission": parsed(given.get("permission")),
    }


def expanded(given: Record) -> Record:
    """A message or part as an export has it, given that or its row."""
    if "time_created" not in given:
        return given
    own = {name: given[name] for name in ("id", "type") if name in given}
    return {"time": {"created": given["time_created"]}, **decoded(given["data"].encode()), **own}


def info_in(stream: Stream) -> Record:
    """It comes first, unless some tool has rewritten an export."""
    fields = (table(record.get("field")) for record in RecordLines(stream, is_part))
    return session_info(next((table(each["info"]) for each in fields if "info" in each), {}))


def _link(capture: Capture) -> Links:
    """A fork does not name its source, but its copies of the messages keep their times."""
    ties = [capture.head.id, capture.head.parent_id]
    for stream in () if capture.head.parent_id else capture.streams.values():
        items = (record["item"] for record in first_records(stream, is_part) if "item" in record)
        first = table(table(next(items, None)).get("info"))
        created = timestamp(first.get("time_created") or table(first.get("time")).get("created"))
        ties.append(f"began {created}" if created else None)
    return tied_by(*ties)


def _identify(record: Record) -> Hashable | None:
    return text(table(table(record.get("item")).get("info")).get("id")) or _identify_part(record)
