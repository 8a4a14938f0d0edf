"""Captures a session in another program's SQLite database as JSON Lines, and reads those back.

Each row becomes `{"table": name, "row": {column: value}}`, which the archive can merge.
"""

import os
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import xxhash

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.documents import document_lines
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    GeneratedStream,
    Head,
    Record,
    Source,
    Stream,
)
from agentsite.readers.common.values import table, text

if TYPE_CHECKING:
    from sqlite3 import Connection

    from agentsite.readers.common.draft import Draft

ROWS = "rows.jsonl"
_LOCK_WAIT_SECONDS = 2


def database_sources(paths: Iterable[str]) -> Iterator[Source]:
    """A reader's `gather`. A database is related to its write-ahead log, and JSON to nothing."""
    for path in paths:
        is_json = path.lower().endswith((".json", ".jsonl"))
        yield Source(path, related=[] if is_json else [f"{path}-wal"])


@contextmanager
def snapshot(path: str) -> Iterator["Connection"]:
    """The database as it is at one moment. Nothing in it or beside it is changed."""
    import sqlite3

    # Read-only mode sees rows still in the write-ahead log, but would create that log if missing.
    in_use = any(os.path.exists(path + suffix) for suffix in ("-wal", "-journal"))
    address = f"{Path(path).absolute().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise DamagedStreamError(f"the database cannot be read: {error}") from None


def columns(database: "Connection", table_name: str) -> set[str]:
    """Empty if there is no such table."""
    found = database.execute("SELECT name FROM pragma_table_info(?)", (table_name,))
    return {name for (name,) in found}


def has_columns(path: str, table_name: str, *names: str) -> bool:
    with snapshot(path) as database:
        return set(names) <= columns(database, table_name)


def rows(database: "Connection", query: str, *parameters: Any) -> Iterator[Record]:
    """Each row by column name, in values that JSON can hold."""
    cursor = database.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    for row in cursor:
        yield {
            name: value.decode(errors="replace") if type(value) is bytes else value
            for name, value in zip(names, row, strict=True)
        }


def json_line(record: Record) -> bytes:
    # orjson writes only 254 levels, of the 1,024 that it reads.
    return msgspec.json.encode(record) + b"\n"


def session_captures(
    path: str, listing: str, queries: Mapping[str, str], head_of: Callable[[Record], Head]
) -> Iterator[Capture]:
    """`listing` gives a row for each session: its `id`, and whatever changes when it does.

    `queries` are by table, and take the id as `?1`. A table that is missing is passed over.
    """
    if not os.path.getsize(path):
        return
    with snapshot(path) as database:
        for row in rows(database, listing):
            stamp = xxhash.xxh3_64_hexdigest(repr(row).encode())
            lines = GeneratedStream(_row_lines, (path, queries, row["id"]))
            yield Capture(head_of(row), path, {ROWS: lines}, stamp)


def _row_lines(
    path: str, queries: Mapping[str, str], session_id: Any
) -> Generator[bytes, None, None]:
    with snapshot(path) as database:
        for name, query in queries.items():
            for row in rows(database, query, session_id) if columns(database, name) else ():
                yield json_line({"table": name, "row": row})


def cell_stream(path: str, query: str, keys: tuple[Any, ...], cell: str, list_name: str) -> Stream:
    """A JSON document in the first row of `query`. The other columns become its member `row`."""
    return GeneratedStream(_cell_lines, (path, query, keys, cell, list_name))


def _cell_lines(
    path: str, query: str, keys: tuple[Any, ...], cell: str, list_name: str
) -> Generator[bytes, None, None]:
    with snapshot(path) as database:
        row = next(rows(database, query, *keys), {})
    document = BytesStream(text(row.pop(cell, None)).encode())
    yield json_line({"field": {"row": row}})
    yield from document_lines(document, list_name, "")


def is_row(record: Record) -> bool:
    return record.keys() == {"table", "row"}


def row_identity(*key_names: str) -> Callable[[Record], Hashable | None]:
    """A reader's `identify`: the table, and the first of these columns that the row has."""

    def identify(record: Record) -> Hashable | None:
        row = table(record.get("row"))
        key = next((row[name] for name in key_names if name in row), None)
        return None if key is None else f"{record.get('table')}/{key}"

    return identify


def rows_of(stream: Stream, table_name: str) -> Iterator[Record]:
    for record in RecordLines(stream, is_row):
        if record.get("table") == table_name:
            yield table(record.get("row"))


def first_row(stream: Stream, table_name: str) -> Record:
    return next(rows_of(stream, table_name), {})


def read_rows(draft: "Draft", stream: Stream, **takers: Callable[[Record], None]) -> None:
    """Give each row to the function named after its table, if there is one."""

    def take(record: Record) -> None:
        if take_row := takers.get(text(record.get("table"))):
            take_row(record["row"])

    draft.read(stream, is_row, take)
