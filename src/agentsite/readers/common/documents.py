"""Turns a JSON document that is rewritten in place into JSON Lines, which the archive can merge.

Each top-level member becomes `{"field": {name: value}}`, and each entry of the document's long
list `{"item": entry}`. A last line, `{"kept": [id, ...]}`, names the entries still in that list.
"""

import os
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
import orjson

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import GeneratedStream, Record, Stream
from agentsite.readers.common.scanner import Scanner, decoded
from agentsite.readers.common.values import items, table

if TYPE_CHECKING:
    from agentsite.readers.common.draft import Draft

_FIELD = b'{"field":'
_LOADED_AT_ONCE = 64 * 2**20
_KEPT = b'{"kept":'


def document_stream(document: Stream, list_name: str | None, id_name: str) -> Stream:
    """`list_name` is the member that holds the entries, or None if the document is their list."""
    return GeneratedStream(document_lines, (document, list_name, id_name))


def document_lines(
    document: Stream, list_name: str | None, id_name: str
) -> Generator[bytes, None, None]:
    """Of a damaged document, the parts before the damage come first, and then the error."""
    kept = []
    with document.open() as file:
        scanner = Scanner(file)
        for name in scanner.names() if list_name else [None]:
            if name == list_name and scanner.next_is("["):
                for entry, raw in scanner.entries():
                    kept.append(entry_id(entry, id_name))
                    yield b'{"item":%b}\n' % _one_line(raw)
            else:
                yield b"%b{%b:%b}}\n" % (_FIELD, orjson.dumps(name), _one_line(scanner.value()[1]))
    yield b"%b%b}\n" % (_KEPT, orjson.dumps(kept))


def _one_line(raw: bytes) -> bytes:
    try:
        return msgspec.json.format(raw, indent=-1)
    except (msgspec.DecodeError, RecursionError):
        return raw.replace(b"\r", b"").replace(b"\n", b"")


def entry_id(entry: Any, id_name: str) -> str | None:
    value = table(entry).get(id_name)
    return str(value) if type(value) is int or (type(value) is str and value.isascii()) else None


def fields_of(lines: Stream) -> Record:
    """The members of a captured document, but for its list."""
    fields: Record = {}
    with suppress(DamagedStreamError), lines.open() as file:
        for line in file:
            if line.startswith(_FIELD):
                fields |= table(table(decoded(line)).get("field"))
    return fields


def quick_fields(path: str, *names: str) -> Record:
    """Some members of a document on disk. Empty if it is damaged, or too large to load at once."""
    if os.path.getsize(path) <= _LOADED_AT_ONCE:
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError), open(path, "rb") as file:
            members = msgspec.json.decode(file.read(), type=dict[str, msgspec.Raw])
            return {name: decoded(bytes(members[name])) for name in names if name in members}
    return {}


def is_part(record: Record) -> bool:
    return len(record) == 1 and not record.keys().isdisjoint(("field", "item", "kept"))


def entries_of(lines: Stream) -> Iterator[Record]:
    """The entries of a captured document's list."""
    return (table(part["item"]) for part in RecordLines(lines, is_part) if "item" in part)


def part_identity(id_name: str) -> Callable[[Record], Hashable | None]:
    """A reader's `identify`."""

    def identify(record: Record) -> Hashable | None:
        if "item" in record:
            return (own := entry_id(record["item"], id_name)) and ("item", own)
        return (*record, *table(record.get("field"))) if is_part(record) else None

    return identify


def read_entries(
    draft: "Draft", lines: Stream, id_name: str, take_entry: Callable[[Record], None]
) -> None:
    """An entry that the document has since lost was undone, so its steps are marked abandoned.

    With an empty `id_name` none is, for a list that also loses entries to compaction.
    """
    steps_by_entry: list[tuple[str, range]] = []

    def take(record: Record) -> None:
        if "item" in record:
            first = len(draft.steps)
            take_entry(record["item"])
            if own := entry_id(record["item"], id_name):
                steps_by_entry.append((own, range(first, len(draft.steps))))
        elif "kept" in record:
            kept = set(items(record["kept"]))
            draft.abandon(at for own, steps in steps_by_entry if own not in kept for at in steps)

    draft.read(lines, is_part, take)
