"""Captures a conversation that a database keeps as JSON in one cell, as `documents` would."""

from collections.abc import Generator

from agentsite.readers.common.documents import document_lines
from agentsite.readers.common.reader import BytesStream, GeneratedStream, Stream
from agentsite.readers.common.rows import json_line, rows, snapshot
from agentsite.readers.common.values import text


def cell_stream(path: str, query: str, key: object, cell: str, list_name: str) -> Stream:
    """The document in the first row of `query`. The other columns become its member `row`."""
    return GeneratedStream(_lines, (path, query, key, cell, list_name))


def _lines(
    path: str, query: str, key: object, cell: str, list_name: str
) -> Generator[bytes, None, None]:
    with snapshot(path) as database:
        row = next(rows(database, query, key), {})
    document = BytesStream(text(row.pop(cell, None)).encode())
    yield json_line({"field": {"row": row}})
    yield from document_lines(document, list_name, "")
