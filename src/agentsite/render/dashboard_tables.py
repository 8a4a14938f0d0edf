"""The facts of all Summaries as tables, stored by column. js/dashboard/types.d.ts describes them.

A row has its session (a row of the catalogue), its model, and its hour counted from 1970 on the
local clock. So the browser selects and groups rows without knowing any time zone's rules.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, compress, repeat
from operator import attrgetter
from typing import Any, TypeVar

import xxhash

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import QUARTER_SECONDS, Slot, Summary
from agentsite.analysis.wording import PENALTY_NAMES
from agentsite.render.strings import Strings

Table = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)

# The lower edge of each bar of the histograms.
BINS = {
    "messages": [0, 3, 6, 11, 21, 51, 100],
    "seconds": [0, 60, 300, 900, 1800, 3600, 7200],
    "calls": [0, 1, 3, 6, 11, 26, 51],
}
# How much of each session's key lets the browser check that the catalogue is of the same build.
KEY_TAIL = 2


class _Numbering(dict[Key, int]):
    """Numbers each value as it is first seen, so that a table holds its text once."""

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self)
        return number

    def of(self, values: Iterable[Key]) -> list[int]:
        return list(map(self.__getitem__, values))


class Tables:
    """`summaries` must be in the catalogue's order."""

    def __init__(self, summaries: Sequence[Summary], calendar: Calendar, strings: Strings) -> None:
        self._summaries = summaries
        self._calendar = calendar
        self._strings = strings
        self._models: _Numbering[str | None] = _Numbering()

    def __iter__(self) -> Iterator[tuple[str, Table]]:
        """Each with its name. They are made one at a time, so that few rows are in memory."""
        slots, places = self._rows("slots")
        tails = "".join(summary.key[-KEY_TAIL:] for summary in self._summaries)
        layout = ascii((tails, list(self._models), places["session"]))
        stamp = {"stamp": xxhash.xxh32_hexdigest(layout.encode())}
        yield "tools", _tools(slots) | stamp
        yield "changes", self._changes(slots, places["session"]) | stamp
        main = places | _slot_figures(slots) | stamp
        del slots
        for name, table in self._other_tables():
            yield name, table | stamp
        # Last, since any table may add a model.
        main["models"] = [model or "" for model in self._models]
        yield (
            "slots",
            main | {"top": _top_sessions(self._summaries), "bins": BINS, "keyTails": tails},
        )

    def _other_tables(self) -> Iterator[tuple[str, Table]]:
        yield from self._turns()
        yield "skills", self._simple("skills", "name", "inferred")
        yield "commits", self._simple("commits", "hash", "subject")
        yield "declines", self._simple("declines", "command", "target", "feedback")
        yield "failures", self._failures()
        yield "penalties", self._penalties()
        yield "intervals", self._intervals()

    def _changes(self, slots: list[Slot], sessions: list[int]) -> Table:
        changes, rows = _flattened(slots, "changes")
        files_of = lru_cache(1)(lambda session: self._summaries[session].files)
        touches = [files_of(sessions[row])[c.file] for row, c in zip(rows, changes, strict=True)]
        paths: _Numbering[str] = _Numbering()
        return {
            "slot": rows,
            "path": paths.of(map(attrgetter("path"), touches)),
            "paths": list(paths),
            "step": [(touch.rework_steps or touch.edit_steps)[0] for touch in touches],
            **_columns(changes, "edits", "reworks", "added", "removed"),
        }

    def _turns(self) -> Iterator[tuple[str, Table]]:
        turns, places = self._rows("turns")
        yield "turns", places | _columns(turns, "human", "first_response", "seconds", "tool_calls")
        # Only digests need the text, which is most of the size.
        is_request = [bool(turn.human and turn.text) for turn in turns]
        columns = places | _columns(turns, "text")
        yield "requests", {name: list(compress(all_, is_request)) for name, all_ in columns.items()}

    def _failures(self) -> Table:
        failures, places = self._rows("failures")
        problems: _Numbering[tuple[str, str]] = _Numbering()
        return {
            **places,
            "problem": problems.of(map(attrgetter("command", "error"), failures)),
            "problems": list(problems),
            "cost": _dollars(failures, "cost_usd"),
            "seconds": _rounded(failures, "seconds", 1000),
            **_columns(failures, "kind", "example", "recovered"),
        }

    def _penalties(self) -> Table:
        healths = [summary.health for summary in self._summaries]
        penalties, sessions = _flattened(healths, "penalties")
        return {
            "session": sessions,
            "step": [penalty.steps[0] if penalty.steps else None for penalty in penalties],
            **_columns(penalties, "kind", "points", "evidence"),
            "labels": {kind: self._strings.t(name) for kind, name in PENALTY_NAMES.items()},
            "confidence": [health.confidence for health in healths],
        }

    def _intervals(self) -> Table:
        """Cut at local midnights. Times are milliseconds into the day, which may not last 24 h."""
        bounds = cache(self._calendar.bounds)
        rows = []
        for session, summary in enumerate(self._summaries):
            for start, end in summary.intervals:
                while start < end:
                    day = self._calendar.hour(int(start // QUARTER_SECONDS)) // 24
                    opens, closes = bounds(day)
                    # A clock that goes back across midnight revisits a day that has closed.
                    cut = min(end, closes) if closes > start else min(end, start + 60)
                    offsets = round((start - opens) * 1000), round((cut - opens) * 1000)
                    rows.append((session, day, *offsets))
                    start = cut
        names = ("session", "day", "start", "end")
        table: Table = {name: [row[i] for row in rows] for i, name in enumerate(names)}
        return table | {"days": {day: bounds(day) for day in table["day"]}}

    def _simple(self, field: str, *names: str) -> Table:
        rows, places = self._rows(field)
        return places | _columns(rows, *names)

    def _rows(self, field: str) -> tuple[list[Any], Table]:
        """One of each Summary's lists, joined, and the columns that say where each row belongs."""
        rows, sessions = _flattened(self._summaries, field)
        hour = self._calendar.hour
        return rows, {
            "session": sessions,
            "hour": [None if row.quarter is None else hour(row.quarter) for row in rows],
            "model": self._models.of([row.model or None for row in rows]),
            "step": [row.step for row in rows],
        }


def _slot_figures(slots: list[Slot]) -> Table:
    calls, failed, unrecorded = ([0] * len(slots) for _ in range(3))
    for row, slot in enumerate(slots):
        for use in slot.tools:
            calls[row] += use.calls
            failed[row] += use.failed
            unrecorded[row] += use.unrecorded
    return {
        **_columns(slots, "quarter", "prompts", "replies", "reply_characters", "requests"),
        **_columns(slots, "unpriced_requests", "input", "output", "cache_read", "cache_write"),
        "activeSeconds": _rounded(slots, "active_seconds", 1000),
        "cost": _dollars(slots, "cost_usd"),
        "savings": _dollars(slots, "cache_savings_usd"),
        "calls": calls,
        "failed": failed,
        "unrecorded": unrecorded,
    }


def _tools(slots: list[Slot]) -> Table:
    uses, rows = _flattened(slots, "tools")
    tools: _Numbering[tuple[str, str]] = _Numbering()
    return {
        "slot": rows,
        "tool": tools.of(map(attrgetter("name", "kind"), uses)),
        "tools": list(tools),
        **_columns(uses, "calls", "failed", "declined", "unrecorded", "seconds"),
    }


def _flattened(owners: Sequence[object], field: str) -> tuple[list[Any], list[int]]:
    """The items of each owner's list, and for each item its owner's index."""
    lists = list(map(attrgetter(field), owners))
    indexes: Iterator[Iterator[int]] = map(repeat, range(len(lists)), map(len, lists))
    return list(chain.from_iterable(lists)), list(chain.from_iterable(indexes))


def _columns(rows: list[Any], *fields: str) -> Table:
    return {_camel_case(field): list(map(attrgetter(field), rows)) for field in fields}


def _camel_case(name: str) -> str:
    return name[0] + name.title().replace("_", "")[1:]


def _rounded(rows: list[Any], field: str, parts: int) -> list[float | None]:
    values = map(attrgetter(field), rows)
    return [None if value is None else round(value * parts) / parts for value in values]


def _dollars(rows: list[Any], field: str) -> list[float | None]:
    return _rounded(rows, field, 10**9)


def _top_sessions(summaries: Sequence[Summary]) -> list[int]:
    """For each, the session that it works for: itself, unless its parent is in the site."""
    rows: dict[str | None, int] = {summary.key: row for row, summary in enumerate(summaries)}
    tops = {row: row for row, summary in enumerate(summaries) if not summary.parent}
    for row in [row for row in range(len(summaries)) if row not in tops]:
        climbed: dict[int, None] = {}
        while row not in tops and row not in climbed:
            climbed[row] = None
            row = rows.get(summaries[row].parent, row)
        tops.update(dict.fromkeys(climbed, tops.get(row, row)))
    return [tops[row] for row in range(len(summaries))]
