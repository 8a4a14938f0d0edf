"""Captures each session in a database that has a table of sessions, and reads its rows back."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

import xxhash

from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import Capture, Head, Record, Stream
from agentsite.readers.common.rows import columns, is_row, rows, rows_stream, snapshot
from agentsite.readers.common.values import table, text

if TYPE_CHECKING:
    from agentsite.readers.common.draft import Draft

ROWS = "rows.jsonl"


def has_columns(path: str, table_name: str, *names: str) -> bool:
    with snapshot(path) as database:
        return set(names) <= columns(database, table_name)


def session_captures(
    path: str, listing: str, queries: Mapping[str, str], head_of: Callable[[Record], Head]
) -> Iterator[Capture]:
    """`listing` gives a row for each session: its `id`, and whatever changes when it does."""
    if not os.path.getsize(path):
        return
    with snapshot(path) as database:
        for row in rows(database, listing):
            stamp = xxhash.xxh3_64_hexdigest(repr(row).encode())
            yield Capture(head_of(row), path, {ROWS: rows_stream(path, queries, row["id"])}, stamp)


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
