"""The headline figures of the Vitals tab."""

import heapq
from collections.abc import Iterable

from msgspec import Struct

from agentsite.analysis.summary import Summary
from agentsite.model import ToolKind

SLOWEST_CALLS = 5


class Category(Struct, array_like=True, gc=False):
    kind: ToolKind
    calls: int = 0
    # None if the log records the result of none of them.
    failed: int | None = None
    # Parallel calls each add their own. None if none of its calls records a run time.
    seconds: float | None = None


class Vitals(Struct, omit_defaults=True, gc=False):
    wall: float | None = None
    active: float | None = None
    turns: int = 0
    # Its first step, and its active seconds.
    longest_turn: tuple[int, float] | None = None
    # Most time first.
    categories: list[Category] = []
    # Steps, slowest first.
    slowest: list[int] = []
    window: int | None = None


def measure_vitals(summary: Summary, runs: Iterable[tuple[int, ToolKind, float]]) -> Vitals:
    """`runs` has the step, kind and seconds of each call whose run time is known."""
    runs = list(runs) if summary.active_seconds is not None else []
    turns = summary.turns
    vitals = Vitals(
        turns=len(turns),
        categories=_categories(summary, {kind for _, kind, _ in runs}),
        slowest=[run[0] for run in heapq.nlargest(SLOWEST_CALLS, runs, key=lambda run: run[2])],
        window=summary.context_window,
    )
    start, end, active = summary.started_at, summary.ended_at, summary.active_seconds
    if start is not None and end is not None and active is not None:
        vitals.wall, vitals.active = round(end - start, 3), round(active, 3)
    timed_turns = ((turn.step, turn.seconds) for turn in turns if turn.seconds)
    vitals.longest_turn = max(timed_turns, key=lambda turn: turn[1], default=None)
    return vitals


def _categories(summary: Summary, timed: set[ToolKind]) -> list[Category]:
    found: dict[ToolKind, Category] = {}
    for slot in summary.slots:
        for use in slot.tools:
            category = found.setdefault(use.kind, Category(use.kind))
            category.calls += use.calls
            if use.unrecorded < use.calls:
                category.failed = (category.failed or 0) + use.failed
            if use.kind in timed:
                category.seconds = round((category.seconds or 0) + use.seconds, 3)
    return sorted(found.values(), key=lambda each: (-(each.seconds or 0), -each.calls, each.kind))
