"""Ways to spoil a log. Each yields functions that spoil the file in place, with a description."""

import json
import sqlite3
from contextlib import closing
from functools import partial

WRONG_VALUES = (None, 7, "text", [], [7, None], {}, {"type": []}, True, -1.5e300)
EXTREME_VALUES = (-7, 2**63 - 1, "1e999", "9999-12-31T23:59:59Z")


def cuts(path):
    data = path.read_bytes()
    for size in range(len(data)):
        yield f"{path.name} cut at {size}", partial(_write_start, path, data, size)


def _write_start(path, data, size):
    path.write_bytes(data[:size])


def wrong_types(path):
    """Each field once for each shape of record, with each value of another type or too large."""
    data = path.read_bytes()
    if data.startswith(b"SQLite format 3"):
        yield from _in_database(path)
        return
    try:
        records = [json.loads(data)]
    except ValueError:
        try:
            records = [json.loads(line) for line in data.splitlines()]
        except ValueError:
            return

    def write(place, wrong):
        changed = _replaced(records, place, wrong)
        path.write_text("".join(json.dumps(record) + "\n" for record in changed), encoding="utf-8")

    for place, wrong in _changes(records, set()):
        yield f"{path.name} with {wrong!r} at {place}", partial(write, place, wrong)


def _changes(value, seen, place=(), shape=()):
    if place and shape not in seen:
        seen.add(shape)
        yield from ((place, wrong) for wrong in WRONG_VALUES + EXTREME_VALUES if wrong != value)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _changes(item, seen, (*place, index), (*shape, _variety(item)))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _changes(item, seen, (*place, key), (*shape, key, _variety(item)))


def _variety(value):
    if not isinstance(value, dict):
        return None
    return repr([value.get(key) for key in ("type", "kind", "role", "name", "sessionUpdate")])


def _replaced(value, place, new):
    if not place:
        return new
    copy = value.copy()
    copy[place[0]] = _replaced(value[place[0]], place[1:], new)
    return copy


def _in_database(path):
    def write(table, column, row, place, wrong, document):
        plain = not place and not isinstance(wrong, list | dict)
        value = wrong if plain else json.dumps(_replaced(document, place, wrong))
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            change = f'UPDATE OR IGNORE "{table}" SET "{column}" = ? WHERE rowid = ?'
            database.execute(change, (value, row))

    seen = set()
    for table, column, row, cell in _cells(path):
        try:
            document = json.loads(cell)
        except (TypeError, ValueError):
            document = cell
        shape = (table, column, _variety(document))
        for place, wrong in _changes(document, seen, (row,), shape):
            spoil = partial(write, table, column, row, place[1:], wrong, document)
            yield f"{table}.{column} with {wrong!r} at {place}", spoil


def _cells(path):
    cells = []
    with closing(sqlite3.connect(path)) as database:
        query = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%WITHOUT ROWID%'"
        )
        for (table,) in database.execute(query).fetchall():
            columns = database.execute(f'PRAGMA table_info("{table}")').fetchall()
            # An integer key is the row's own id, which SQLite lets be nothing else.
            names = [c[1] for c in columns if not (c[5] and c[2].upper() == "INTEGER")]
            for name in names:
                rows = database.execute(f'SELECT rowid, "{name}" FROM "{table}"')
                cells += [(table, name, row, cell) for row, cell in rows]
    return cells
