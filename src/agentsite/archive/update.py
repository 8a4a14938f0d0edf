"""Brings one session's entry up to date with its logs. This runs in worker processes."""

import os
from array import array
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
import xxhash
from msgspec import Struct

from agentsite.archive.entry import FORMAT, ArchivedStream, Entry, Stored, read_entry
from agentsite.archive.faults import reported
from agentsite.archive.index import Indexed
from agentsite.archive.store import DAMAGED_SUFFIX, entry_signature
from agentsite.archive.streams import StreamStore, extent_of
from agentsite.model import Problem
from agentsite.readers import all_readers
from agentsite.readers.common.projects import Checkout
from agentsite.readers.common.reader import Capture, FileStream, Head, Links
from agentsite.storage import replace_file


class Incoming(Struct):
    capture: Capture
    checkout: Checkout | None
    machine: str | None
    imported: bool


class Update(Struct):
    key: str
    incoming: list[Incoming]
    # The entry's files are not as they were last seen, so their content is checked.
    suspect: bool
    # Bytes to read, for sharing out the work.
    size: int


class Updated(NamedTuple):
    key: str
    indexed: Indexed | None
    # By source. These are tried again in the next build.
    problems: list[Problem]


def update_entry(folder: Path, update: Update) -> Updated:
    path = folder / f"{update.key}.json"
    problems: list[Problem] = []
    try:
        before: Entry | None = read_entry(path)
    except FileNotFoundError:
        before = None
    except ValueError:
        before = None
        if update.incoming:
            _set_aside(path)
    entry = before
    damaged = _damaged_files(folder, entry) if entry and update.suspect else []
    for incoming in update.incoming:
        with reported(incoming.capture.source, problems, writing_to=folder):
            entry = _take_in(folder, entry, incoming, damaged, problems)
    if entry is None:
        return Updated(update.key, None, problems)
    capture = entry.capture(folder)
    if before is None and len(update.incoming) == 1 and not problems:
        # The archive's copy is the same, and would have to be unpacked.
        live = update.incoming[0].capture.streams.items()
        plain = {name: stream for name, stream in live if isinstance(stream, FileStream)}
        capture.streams = {name: plain.get(name, each) for name, each in capture.streams.items()}
    return Updated(update.key, _index(folder, entry, capture, damaged, problems), problems)


def _damaged_files(folder: Path, entry: Entry) -> list[str]:
    return [
        stored.file
        for stored in entry.streams.values()
        if extent_of(ArchivedStream.of(folder, stored)) != stored.content
    ]


def _take_in(
    folder: Path, old: Entry | None, incoming: Incoming, damaged: list[str], problems: list[Problem]
) -> Entry:
    capture = incoming.capture
    key = capture.head.key
    if old and _outranks(old.head, capture.head) and not (old.head.copy and damaged):
        return old
    # A first copy that a power cut spoils is made again from its log. Nothing else can be.
    durable = old is not None or incoming.imported

    def report(message: str) -> None:
        problems.append(Problem(capture.source, message))

    store = StreamStore(folder, key, durable, report)
    if old and old.head.copy and not capture.head.copy:
        store.superseded += [*old.superseded, *(stored.file for stored in old.streams.values())]
        old = None
    streams: dict[str, Stored] = dict(old.streams) if old else {}
    replaced_damage = []
    for name, live in capture.streams.items():
        identify = all_readers()[capture.head.reader].identify if name.endswith(".jsonl") else None
        known = streams.get(name)
        if known is None or known.file not in damaged:
            streams[name] = store.update(known, live, identify)
            continue
        replaced_damage.append(known.file)
        if identify and extent_of(live, known.content.size) != known.content:
            streams[name] = store.merge(ArchivedStream.of(folder, known), live, identify)
        else:
            streams[name] = store.update(None, live, identify)
    # An import adds to a session that is known from a live log, and does not take its place.
    origin = old if old and incoming.imported and not old.imported else None
    keeps_head = old and old.head.cwd and not (capture.head.cwd or capture.head.copy)
    entry = Entry(
        format=FORMAT,
        head=old.head if old and keeps_head else capture.head,
        source=origin.source if origin else capture.source,
        machine=origin.machine if origin else incoming.machine,
        imported=incoming.imported and not origin,
        checkout=incoming.checkout or (old.checkout if old else None),
        streams=dict(sorted(streams.items())),
        superseded=(old.superseded if old else []) + store.superseded,
    )
    if entry != old:
        replace_file(
            folder / f"{key}.json", msgspec.json.format(msgspec.json.encode(entry)), durable
        )
    for name in store.redundant:
        os.remove(folder / name)
    for name in replaced_damage:
        damaged.remove(name)
        _set_aside(folder / name)
    return entry


def _outranks(held: Head, incoming: Head) -> bool:
    """An original beats a portable copy, and a fuller copy a lesser one."""
    if not incoming.copy:
        return False
    return not held.copy or held.copy.fullness > incoming.copy.fullness


def _set_aside(path: Path) -> None:
    names = (Path(f"{path}.{number}{DAMAGED_SUFFIX}") for number in count(1))
    with suppress(FileNotFoundError):
        path.rename(next(name for name in names if not name.exists()))


def _index(
    folder: Path, entry: Entry, capture: Capture, damaged: list[str], problems: list[Problem]
) -> Indexed:
    signature = entry_signature(folder, entry.head.key, entry)
    reader = all_readers().get(entry.head.reader)
    if reader is None:
        return Indexed(entry, signature, b"", b"", {}, damaged)
    links = Links([entry.head.key.encode()])
    with reported(entry.source, problems):
        links = reader.link(capture)
    notes = {xxhash.xxh3_64_intdigest(record): note for record, note in links.notes.items()}
    ties = _packed(links.ties) + array("Q", links.hashed_ties).tobytes()
    return Indexed(entry, signature, ties, _packed(links.records), notes, damaged)


def _packed(ids: Iterable[bytes]) -> bytes:
    return array("Q", map(xxhash.xxh3_64_intdigest, ids)).tobytes()
