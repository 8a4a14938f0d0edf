"""Adds up tokens and cost across sessions, by the same rules as the Cost page."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct, field

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import UNNAMED_MODEL, Slot, Summary, Tokens
from agentsite.model.steps import SessionKey

Grouping = Literal["day", "month", "project", "model", "agent"]


class Usage(Struct):
    # Those with anything in it. One that spans two days is in both, and once in the total.
    sessions: set[SessionKey] = field(default_factory=set)
    subagents: set[SessionKey] = field(default_factory=set)
    requests: int = 0
    tokens: Tokens | None = None
    cost_usd: float | None = None
    cache_savings_usd: float | None = None
    unpriced_models: set[str] = field(default_factory=set)
    # The cost lacks a model's price, a premium for fast mode, or unrecorded input.
    cost_is_low: bool = False

    @property
    def cache_hit_rate(self) -> float | None:
        if not (tokens := self.tokens):
            return None
        prompted = tokens.input + tokens.cache_read + tokens.cache_write
        return tokens.cache_read / prompted if prompted else None

    def add(self, summary: Summary, slot: Slot) -> None:
        (self.subagents if summary.parent else self.sessions).add(summary.key)
        if not slot.requests:
            return
        self.requests += slot.requests
        tokens = self.tokens = self.tokens or Tokens()
        tokens.input += slot.input
        tokens.output += slot.output
        tokens.cache_read += slot.cache_read
        tokens.cache_write += slot.cache_write
        if slot.cost_usd is not None:
            self.cost_usd = (self.cost_usd or 0.0) + slot.cost_usd
        if slot.cache_savings_usd is not None:
            self.cache_savings_usd = (self.cache_savings_usd or 0.0) + slot.cache_savings_usd
        if slot.unpriced_requests:
            self.unpriced_models.add(slot.model or UNNAMED_MODEL)
        # Only a missing price is known slot by slot.
        low_throughout = summary.total_cost_is_low and not summary.unpriced_models
        if slot.unpriced_requests or low_throughout or summary.input_unrecorded != "none":
            self.cost_is_low = True


def tally_usage(
    summaries: Sequence[Summary],
    by: Grouping,
    calendar: Calendar,
    since: date | None = None,
    until: date | None = None,
) -> tuple[list[tuple[str | None, Usage]], Usage]:
    """The groups, oldest or dearest first, and their total. The name of the unknown one is None.

    Only what happened on the local days from `since` to `until` counts. A subagent counts under
    its session's project and agent, and must come after its parent.
    """
    groups: dict[str | None, Usage] = {}
    total = Usage()
    tops: dict[SessionKey | None, Summary] = {}
    for summary in summaries:
        top = tops[summary.key] = tops.get(summary.parent, summary)
        for slot in summary.slots:
            day = None if slot.quarter is None else calendar.day(slot.quarter)
            if (since or until) and not (day and (since or day) <= day <= (until or day)):
                continue
            name = _group_name(by, top, slot, day)
            if name not in groups:
                groups[name] = Usage()
            groups[name].add(summary, slot)
            total.add(summary, slot)
    rows = sorted(groups.items(), key=lambda row: (row[0] is None, row[0] or ""))
    if by not in ("day", "month"):
        rows.sort(key=lambda row: -(row[1].cost_usd or 0))
    return rows, total


def _group_name(by: Grouping, top: Summary, slot: Slot, day: date | None) -> str | None:
    match by:
        case "day":
            return day.isoformat() if day else None
        case "month":
            return day.isoformat()[:7] if day else None
        case "project":
            return top.project
        case "model":
            return slot.model
        case "agent":
            return top.agent
