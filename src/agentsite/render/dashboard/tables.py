"""The facts of all Summaries as tables, stored by column. js/dashboard/types.d.ts describes them.

A row has its session (a row of the catalogue), its model, and its hour counted from 1970 on the
local clock. So the browser selects and groups rows without knowing any time zone's rules.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, Generic, TypeVar

import xxhash

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import QUARTER_SECONDS, Summary
from agentsite.render.strings import Strings

Table = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# The lower edge of each bar of the histograms.
BINS = {
    "messages": [0, 3, 6, 11, 21, 51, 100],
    "seconds": [0, 60, 300, 900, 1800, 3600, 7200],
    "calls": [0, 1, 3, 6, 11, 26, 51],
}
# A heading for each key of `wording.PENALTIES`.
PENALTY_NAMES = {
    "outcome_errored": "Ended in an error",
    "outcome_abandoned": "Left unfinished",
    "retry_loop": "Repeated a failure unchanged",
    "failure_streak": "Failures in a streak",
    "tool_failures": "Failures never put right",
    "recovered_failures": "Failures put right",
    "edit_churn": "Files reworked again and again",
    "mid_task_compactions": "Compacted in mid-turn",
    "context_pressure": "Context nearly full",
}
# How much of each session's key lets the browser check that the catalogue is of the same build.
KEY_TAIL = 2

_EPOCH = date(1970, 1, 1).toordinal()


class _Memo(dict[Key, Value], Generic[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._compute(key)
        return value


class _Numbering(dict[Key, int]):
    """Numbers each value as it is first seen, so that a table holds its text once."""

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self)
        return number

    def of(self, values: Iterable[Key]) -> list[int]:
        return list(map(self.__getitem__, values))


class Tables:
    def __init__(self, summaries: Sequence[Summary], calendar: Calendar, strings: Strings) -> None:
        self._strings = strings
        self._summaries = summaries
        self._calendar = calendar
        self._hours = _Memo(self._local_hour)
        self._models: _Numbering[str | None] = _Numbering()
        self._slots, self._slot_places = self._rows("slots")

    def by_name(self) -> dict[str, Table]:
        tables = {
            "tools": self._tools(),
            "skills": self._simple("skills", "name", "inferred"),
            "turns": self._simple("turns", "human", "first_response", "seconds", "tool_calls"),
            "requests": self._requests(),
            "commits": self._simple("commits", "hash", "subject"),
            "changes": self._changes(),
            "failures": self._failures(),
            "declines": self._simple("declines", "command", "target", "feedback"),
            "penalties": self._penalties(),
            "intervals": self._intervals(),
        }
        # Last, since any table may add a model.
        tables["slots"] = self._main()
        tails = "".join(summary.key[-KEY_TAIL:] for summary in self._summaries)
        tables["slots"]["keyTails"] = tails
        layout = (tails, list(self._models), self._slot_places["session"])
        stamp = xxhash.xxh32_hexdigest(ascii(layout).encode())
        return {name: table | {"stamp": stamp} for name, table in tables.items()}

    def _main(self) -> Table:
        slots = self._slots
        counts = ("quarter", "prompts", "replies", "reply_characters")
        tokens = ("requests", "unpriced_requests", "input", "output", "cache_read", "cache_write")
        return {
            **self._slot_places,
            **_columns(slots, *counts, *tokens),
            "activeSeconds": _rounded(slots, "active_seconds", 1000),
            "cost": _dollars(slots, "cost_usd"),
            "savings": _dollars(slots, "cache_savings_usd"),
            **self._call_totals(),
            "models": [model or "" for model in self._models],
            "top": _top_sessions(self._summaries),
            "bins": BINS,
        }

    def _call_totals(self) -> Table:
        calls, failed, unrecorded = ([0] * len(self._slots) for _ in range(3))
        for row, slot in enumerate(self._slots):
            for use in slot.tools:
                calls[row] += use.calls
                failed[row] += use.failed
                unrecorded[row] += use.unrecorded
        return {"calls": calls, "failed": failed, "unrecorded": unrecorded}

    def _tools(self) -> Table:
        uses, slots = _flattened(self._slots, "tools")
        tools: _Numbering[tuple[str, str]] = _Numbering()
        return {
            "slot": slots,
            "tool": tools.of(map(attrgetter("name", "kind"), uses)),
            "tools": list(tools),
            **_columns(uses, "calls", "failed", "declined", "unrecorded", "seconds"),
        }

    def _changes(self) -> Table:
        changes, slots = _flattened(self._slots, "changes")
        owners = [self._summaries[self._slot_places["session"][slot]] for slot in slots]
        touches = [owner.files[change.file] for owner, change in zip(owners, changes, strict=True)]
        paths: _Numbering[str] = _Numbering()
        return {
            "slot": slots,
            "path": paths.of(map(attrgetter("path"), touches)),
            "paths": list(paths),
            "step": [(touch.rework_steps or touch.edit_steps or [0])[0] for touch in touches],
            **_columns(changes, "edits", "reworks", "added", "removed"),
        }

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

    def _requests(self) -> Table:
        turns, sessions = _flattened(self._summaries, "turns")
        kept = [index for index, turn in enumerate(turns) if turn.human and turn.text]
        turns = [turns[index] for index in kept]
        return self._places(turns, [sessions[index] for index in kept]) | _columns(turns, "text")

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
        bounds = _Memo(self._day_bounds)
        rows = []
        for session, summary in enumerate(self._summaries):
            for start, end in summary.intervals:
                while start < end:
                    day = (self._hours[int(start // QUARTER_SECONDS)] or 0) // 24
                    opens, closes = bounds[day]
                    # A clock that goes back across midnight revisits a day that has closed.
                    cut = min(end, closes) if closes > start else min(end, start + 60)
                    offsets = round((start - opens) * 1000), round((cut - opens) * 1000)
                    rows.append((session, day, *offsets))
                    start = cut
        names = ("session", "day", "start", "end")
        table: Table = {name: [row[i] for row in rows] for i, name in enumerate(names)}
        return table | {"days": dict(bounds)}

    def _day_bounds(self, day: int) -> tuple[float, float]:
        return self._calendar.bounds(date.fromordinal(day + _EPOCH))

    def _simple(self, field: str, *names: str) -> Table:
        rows, places = self._rows(field)
        return places | _columns(rows, *names)

    def _rows(self, field: str) -> tuple[list[Any], Table]:
        rows, sessions = _flattened(self._summaries, field)
        return rows, self._places(rows, sessions)

    def _places(self, rows: list[Any], sessions: list[int]) -> Table:
        return {
            "session": sessions,
            "hour": [self._hours[row.quarter] for row in rows],
            "model": self._models.of([row.model or None for row in rows]),
            "step": [row.step for row in rows],
        }

    def _local_hour(self, quarter: int | None) -> int | None:
        if quarter is None:
            return None
        moment = self._calendar.local(quarter)
        return (moment.toordinal() - _EPOCH) * 24 + moment.hour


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
