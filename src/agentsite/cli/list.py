"""`agentsite list`"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_scope
from agentsite.cli.terminal import TerminalReporter, print_json, print_problems, print_table

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.build.library import Scope


@click.command("list", short_help="List sessions.")
@paths_argument
@json_option
@with_scope()
def command(scope: "Scope", as_json: bool) -> None:
    """List sessions, newest first.

    The table counts each session's subagents in its cost. The JSON has a row for every subagent
    too, and each row has only its own tokens and cost, so that rows add up.

    \b
    Examples:
      agentsite list --since 7d
      agentsite list --project shop --json
    """
    summaries = sorted(selected_summaries(scope), key=lambda each: -(each.started_at or 0))
    if as_json:
        print_json([_row(summary) for summary in summaries])
    elif summaries:
        _print_sessions(summaries, scope)
    else:
        click.echo("No sessions. `agentsite sources` shows where it looks.", err=True)


def selected_summaries(scope: "Scope") -> list["Summary"]:
    """Capture new logs, measure what changed, and warn of what could not be read."""
    from agentsite.build.library import open_library

    with open_library(scope, TerminalReporter()) as library:
        summaries = library.selected(with_hidden=True)
        print_problems(*library.problems(summaries))
    return summaries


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


def _print_sessions(summaries: list["Summary"], scope: "Scope") -> None:
    from agentsite.analysis.days import find_zone
    from agentsite.render.formats import money

    zone = find_zone(scope.settings.timezone)
    keys = {summary.key for summary in summaries}
    listed = [summary for summary in summaries if summary.parent not in keys]
    # Ids that begin with a time share their first characters.
    length = next(
        (n for n in (8, 13, 18) if len({each.id[:n] for each in listed}) == len(listed)), None
    )
    rows = [
        [
            summary.id if summary.parent else summary.id[:length],
            f"{started.astimezone(zone):%Y-%m-%d %H:%M}" if started else "",
            summary.agent,
            summary.project or "",
            str(summary.prompts),
            money(summary.total_cost_usd),
            summary.health.grade or "",
            summary.title,
        ]
        for summary in listed
        for started in [_utc(summary.started_at)]
    ]
    header = ["ID", "Started", "Agent", "Project", "Prompts", "Cost", "Grade", "Title"]
    print_table(header, rows, numeric=(4, 5))
