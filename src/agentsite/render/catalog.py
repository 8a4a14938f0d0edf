"""One compact row for each session, which lists, the palette and search filters all read."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import Health, Summary
from agentsite.analysis.wording import HINTS, PENALTIES, REASONS
from agentsite.render.projects import project_page
from agentsite.render.strings import Strings

# As much of the final answer as a row of a list can show.
ANSWER_LENGTH = 140

# The columns that are a Summary's attribute as it is.
_ATTRIBUTES = {
    "key": "key",
    "title": "title",
    "project": "project",
    "branch": "branch",
    "worktree": "worktree",
    "agent": "agent",
    "agentLabel": "agent_label",
    "machine": "machine",
    "models": "models",
    "parent": "parent",
    "forkedFrom": "forked_from",
    "archived": "archived",
    "automated": "automated",
    "unreadable": "problem_count",
    "ending": "ending",
    "status": "status",
    "prompts": "prompts",
    "messages": "messages",
    "toolCalls": "tool_calls",
    "requestStep": "request_step",
    "answerStep": "answer_step",
    "totalCostIsLow": "total_cost_is_low",
    "outcome": "health.outcome",
    "score": "health.score",
    "grade": "health.grade",
    "needsALook": "needs_a_look",
}


def newest_first(summaries: Sequence[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda s: (-(s.ended_at or s.started_at or 0), s.key))


def make_catalog(
    summaries: Sequence[Summary], calendar: Calendar, strings: Strings
) -> dict[str, Sequence[object]]:
    """By column, which compresses best. `CatalogSession` in core/types.d.ts is one row."""
    page_of = cache(project_page)
    return {
        **{name: list(map(attrgetter(path), summaries)) for name, path in _ATTRIBUTES.items()},
        **_changes(summaries),
        "answer": [s.answer[:ANSWER_LENGTH] for s in summaries],
        "projectPage": [page_of(s.project) for s in summaries],
        "startedAt": [s.started_at and int(s.started_at) for s in summaries],
        "endedAt": [s.ended_at and int(s.ended_at) for s in summaries],
        "activeSeconds": [s.active_seconds and round(s.active_seconds, 2) for s in summaries],
        "hours": [_active_hours(s, calendar) for s in summaries],
        "failures": [len(s.failed_steps) for s in summaries],
        "cost": [s.cost_usd and round(s.cost_usd, 6) for s in summaries],
        "totalCost": [s.total_cost_usd and round(s.total_cost_usd, 6) for s in summaries],
        "unpriced": [len(s.unpriced_models) for s in summaries],
        "inputUnrecorded": [s.input_unrecorded != "none" for s in summaries],
        "commits": [len(s.commits) for s in summaries],
        "verdict": [_verdict(s.health, strings) for s in summaries],
    }


def _changes(summaries: Sequence[Summary]) -> dict[str, list[int]]:
    files, added, removed = ([0] * len(summaries) for _ in range(3))
    for row, summary in enumerate(summaries):
        for touch in summary.files:
            files[row] += bool(touch.edit_steps)
            added[row] += touch.added
            removed[row] += touch.removed
    return {"files": files, "added": added, "removed": removed}


def _active_hours(summary: Summary, calendar: Calendar) -> list[int]:
    return sorted({calendar.hour(s.quarter) for s in summary.slots if s.quarter is not None})


def _verdict(health: Health, strings: Strings) -> str:
    """Why it has its outcome, and what else went worst."""
    reason = strings.t(REASONS[health.reason])
    others = [penalty for penalty in health.penalties if not penalty.kind.startswith("outcome_")]
    if health.complaints:
        worst = strings.tn(*HINTS["frustration"], health.complaints)
    elif others:
        worst = strings.tn(*PENALTIES[others[0].kind], others[0].count)
    else:
        return reason
    return strings.t("{reason} {penalty}.", reason=reason, penalty=worst)
