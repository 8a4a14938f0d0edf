"""Captures sessions from OpenCode's database. Its other tables hold credentials."""

from collections.abc import Generator, Iterator

import xxhash

from agentsite.readers.common.database import columns, json_line, rows, snapshot
from agentsite.readers.common.reader import GeneratedStream, Record, Stream

# The first holds messages whose parts are in `part`. In the newer one each holds its own.
_MESSAGE_ORDERS = {"message": "time_created, id", "session_message": "time_created, rowid"}
_PARTS = "SELECT * FROM part WHERE message_id = ? ORDER BY id"


def sessions(path: str) -> Iterator[tuple[Record, Stream, str]]:
    """Each session's row and stream, and a stamp that changes with any of its rows."""
    with snapshot(path) as database:
        changes = [
            f"SELECT count(*), total(time_updated) FROM {name} WHERE session_id = ?"
            for name in (*_MESSAGE_ORDERS, "part")
            if columns(database, name)
        ]
        for row in rows(database, "SELECT * FROM session ORDER BY id"):
            state = [database.execute(query, (row["id"],)).fetchone() for query in changes]
            stamp = xxhash.xxh3_64_hexdigest(json_line({"row": row, "state": state}))
            yield row, GeneratedStream(_lines, (path, row["id"])), stamp


def _lines(path: str, session_id: str) -> Generator[bytes, None, None]:
    with snapshot(path) as database:
        for session in rows(database, "SELECT * FROM session WHERE id = ?", session_id):
            yield json_line({"field": {"info": session}})
        kept: list[str] = []
        for name, order in _MESSAGE_ORDERS.items():
            # A session that is in both tables is read from the first alone.
            if kept or not columns(database, name):
                continue
            query = f"SELECT * FROM {name} WHERE session_id = ? ORDER BY {order}"
            for message in rows(database, query, session_id):
                parts = rows(database, _PARTS, message["id"])
                kept.append(message["id"])
                item = {"id": message["id"], "info": message, "parts": list(parts)}
                yield json_line({"item": item})
        yield json_line({"kept": kept})
