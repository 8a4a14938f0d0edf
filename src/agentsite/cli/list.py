"""`agentsite list`"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_hidden_option, with_scope
from agentsite.cli.summaries import (
    newest_first,
    print_hidden_note,
    print_sessions,
    selected_summaries,
)
from agentsite.cli.terminal import (
    counted_sessions,
    print_json,
)

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.build.library import Scope


@click.command("list", short_help="List sessions.")
@paths_argument
@json_option
@with_hidden_option
@with_scope()
def command(scope: "Scope", as_json: bool, with_hidden: bool) -> None:
    """List sessions, newest first.

    The table counts each session's subagents in its cost. The JSON has a row for every subagent
    too, and each row has only its own tokens and cost, so that rows add up.

    \b
    Examples:
      agentsite list --since 7d
      agentsite list --project shop --json
    """
    summaries, hidden = selected_summaries(scope, with_hidden)
    if as_json:
        print_json([_row(summary) for summary in newest_first(summaries)])
    elif summaries:
        print_sessions(summaries, scope)
        click.echo(f"\n{counted_sessions(summaries)}", err=True)
    elif not hidden:
        click.echo("No sessions. `agentsite sources` shows where it looks.", err=True)
    if hidden:
        print_hidden_note(hidden, with_hidden)


def _row(summary: "Summary") -> dict[str, Any]:
    health = summary.health
    return {
        "id": summary.id,
        "agent": summary.agent,
        "project": summary.project,
        "title": summary.title,
        "parent_id": summary.parent_id,
        "started_at": _utc(summary.started_at),
        "ended_at": _utc(summary.ended_at),
        "prompts": summary.prompts,
        "tool_calls": summary.tool_calls,
        "models": summary.models,
        "tokens": _tokens(summary),
        "cost_usd": summary.cost_usd,
        "health": {"score": health.score, "grade": health.grade, "outcome": health.outcome},
        "machine": summary.machine,
        "automated": summary.automated,
        "archived": summary.archived,
        "page": summary.page,
    }


def _tokens(summary: "Summary") -> object:
    if summary.tokens and summary.input_unrecorded == "all":
        unknown = dict.fromkeys(summary.tokens.__struct_fields__)
        return unknown | {"output": summary.tokens.output}
    return summary.tokens


def _utc(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
