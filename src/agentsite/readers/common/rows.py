"""Captures a session's rows in a SQLite database as JSON Lines, which the archive can merge.

Each row becomes `{"table": name, "row": {column: value}}`.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import orjson

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.reader import GeneratedStream, Record, Source, Stream
from agentsite.readers.common.values import table

if TYPE_CHECKING:
    from sqlite3 import Connection


def database_sources(paths: Iterable[str]) -> Iterator[Source]:
    """A reader's `gather`. New rows may be in the write-ahead log alone."""
    return (Source(path, related=[f"{path}-wal"]) for path in paths)


@contextmanager
def snapshot(path: str) -> Iterator["Connection"]:
    """The database as it is at one moment, however many queries follow."""
    import sqlite3

    from agentsite.readers.common.sqlite import read_only

    try:
        with read_only(path) as database:
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise DamagedStreamError(f"the database cannot be read: {error}") from None


def columns(database: "Connection", table_name: str) -> set[str]:
    """Empty if there is no such table."""
    found = database.execute("SELECT name FROM pragma_table_info(?)", (table_name,))
    return {name for (name,) in found}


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
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def rows_stream(path: str, queries: Mapping[str, str], session_id: Any) -> Stream:
    """`queries` are by table, and take the id as `?1`. A table that is missing is passed over."""
    return GeneratedStream(_row_lines, (path, queries, session_id))


def _row_lines(
    path: str, queries: Mapping[str, str], session_id: Any
) -> Generator[bytes, None, None]:
    with snapshot(path) as database:
        for name, query in queries.items():
            for row in rows(database, query, session_id) if columns(database, name) else ():
                yield json_line({"table": name, "row": row})


def is_row(record: Record) -> bool:
    return record.keys() == {"table", "row"}


def row_identity(*key_names: str) -> Callable[[Record], Hashable | None]:
    """A reader's `identify`: the table, and the first of these columns that the row has."""

    def identify(record: Record) -> Hashable | None:
        row = table(record.get("row"))
        key = next((row[name] for name in key_names if name in row), None)
        return None if key is None else f"{record.get('table')}/{key}"

    return identify
