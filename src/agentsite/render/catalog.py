"""One compact row for each session, which lists, the palette and search filters all read."""

from collections.abc import Sequence
from datetime import date

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import Summary
from agentsite.analysis.wording import PENALTIES, REASONS
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.projects import project_page
from agentsite.render.strings import Strings

# As much of the final answer as a row of a list can show.
ANSWER_LENGTH = 140
# The catalogue is rewritten by every build, so it is compressed quickly.
LEVEL = 3

_EPOCH = date(1970, 1, 1).toordinal()


def newest_first(summaries: Sequence[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda s: (-(s.ended_at or s.started_at or 0), s.key))


def write_catalog(
    summaries: Sequence[Summary], writer: Writer, calendar: Calendar, strings: Strings
) -> None:
    """Stored by column, which compresses best. `CatalogSession` in core/types.d.ts is one row."""
    rows = [_row(summary, calendar, strings) for summary in summaries]
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ["key"])}
    write_chunk(writer, "catalog", columns, LEVEL)


def _row(summary: Summary, calendar: Calendar, strings: Strings) -> dict[str, object]:
    changed = [touch for touch in summary.files if touch.edit_steps]
    return {
        "key": summary.key,
        "title": summary.title,
        "answer": summary.answer[:ANSWER_LENGTH],
        "project": summary.project,
        "projectPage": project_page(summary.project),
        "branch": summary.branch,
        "worktree": summary.worktree,
        "agent": summary.agent,
        "agentLabel": summary.agent_label,
        "machine": summary.machine,
        "models": summary.models,
        "parent": summary.parent,
        "forkedFrom": summary.forked_from,
        "archived": summary.archived,
        "automated": summary.automated,
        "unreadable": summary.problem_count,
        "ending": summary.ending,
        "status": summary.status,
        "startedAt": _whole(summary.started_at),
        "endedAt": _whole(summary.ended_at),
        "activeSeconds": _span(summary.active_seconds),
        "hours": _active_hours(summary, calendar),
        "prompts": summary.prompts,
        "messages": summary.messages,
        "toolCalls": summary.tool_calls,
        "failures": len(summary.failed_steps),
        "requestStep": summary.request_step,
        "answerStep": summary.answer_step,
        "cost": _dollars(summary.cost_usd),
        "totalCost": _dollars(summary.total_cost_usd),
        "unpriced": len(summary.unpriced_models),
        "files": len(changed),
        "added": sum(touch.added for touch in changed),
        "removed": sum(touch.removed for touch in changed),
        "commits": len(summary.commits),
        "outcome": summary.health.outcome,
        "score": summary.health.score,
        "grade": summary.health.grade,
        "needsALook": summary.needs_a_look,
        "verdict": _verdict(summary, strings),
    }


def _active_hours(summary: Summary, calendar: Calendar) -> list[int]:
    """Hours since 1970 on the local clock, so that the browser filters by day without a zone."""
    moments = (calendar.local(slot.quarter) for slot in summary.slots if slot.quarter is not None)
    return sorted({(moment.toordinal() - _EPOCH) * 24 + moment.hour for moment in moments})


def _verdict(summary: Summary, strings: Strings) -> str:
    """Why it has its outcome, and what else cost it the most points."""
    health = summary.health
    worst = next((p for p in health.penalties if not p.kind.startswith("outcome_")), None)
    reason = strings.t(REASONS[health.reason])
    if not worst:
        return reason
    penalty = strings.tn(*PENALTIES[worst.kind], worst.count)
    return strings.t("{reason} {penalty}.", reason=reason, penalty=penalty)


def _whole(seconds: float | None) -> int | None:
    return None if seconds is None else int(seconds)


def _span(seconds: float | None) -> float | None:
    """Exact enough to be shown as on the session's page."""
    return None if seconds is None else round(seconds, 2)


def _dollars(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 6)
