"""One compact row for each session, which lists, the palette and search filters all read."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer

# As much of the final answer as a row of a list can show.
ANSWER_LENGTH = 140
# The catalogue is rewritten by every build, so it is compressed quickly.
LEVEL = 3


def newest_first(summaries: Sequence[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda s: (-(s.ended_at or s.started_at or 0), s.key))


def write_catalog(summaries: Sequence[Summary], writer: Writer) -> None:
    """Stored by column, which compresses best. `CatalogSession` in core/types.d.ts is one row."""
    rows = [_row(summary) for summary in summaries]
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ["key"])}
    write_chunk(writer, "catalog", columns, LEVEL)


def _row(summary: Summary) -> dict[str, object]:
    changed = [touch for touch in summary.files if touch.edit_steps]
    return {
        "key": summary.key,
        "title": summary.title,
        "answer": summary.answer[:ANSWER_LENGTH],
        "project": summary.project,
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
        "activeSeconds": _whole(summary.active_seconds),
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
    }


def _whole(seconds: float | None) -> int | None:
    return None if seconds is None else int(seconds)


def _dollars(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 6)
