"""`agentsite list`"""

from collections import Counter
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_hidden_option, with_scope
from agentsite.cli.terminal import (
    TerminalReporter,
    counted_sessions,
    print_json,
    print_problems,
    print_table,
)

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.build.library import Scope

_ID_LENGTHS = 8, 13, 18
_ID_COLUMN = 14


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
        print_json([_row(summary) for summary in _newest_first(summaries)])
    elif summaries:
        print_sessions(summaries, scope)
        click.echo(f"\n{counted_sessions(summaries)}", err=True)
    elif not hidden:
        click.echo("No sessions. `agentsite sources` shows where it looks.", err=True)
    if hidden:
        print_hidden_note(hidden, with_hidden)


def selected_summaries(
    scope: "Scope", with_hidden: bool
) -> tuple[list["Summary"], list["Summary"]]:
    """Capture new logs, measure what changed, and warn of what could not be read.

    Gives the sessions to report, and those of the selection that are hidden.
    """
    from agentsite.build.library import open_library

    with open_library(scope, TerminalReporter()) as library:
        chosen, keys = library.selected(with_hidden=True), library.hidden_keys()
        summaries = [each for each in chosen if with_hidden or each.key not in keys]
        print_problems(*library.problems(summaries))
    return summaries, [each for each in chosen if each.key in keys]


def print_hidden_note(hidden: list["Summary"], included: bool, cost: str = "") -> None:
    """Also beside JSON, since a total that is silently partial misleads."""
    which = counted_sessions(hidden, "hidden session") + (f" ({cost})" if cost else "")
    if included:
        click.echo(f"This includes {which}, which the site leaves out.", err=True)
    else:
        click.echo(f"Left out, as in the site: {which}. --with-hidden adds them.", err=True)


def _newest_first(summaries: list["Summary"]) -> list["Summary"]:
    return sorted(summaries, key=lambda each: -(each.started_at or 0))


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


def _short_ids(summaries: list["Summary"]) -> dict[str, str]:
    """For each id, enough of its start to name it. Ids that begin with a time share theirs."""
    ids = {summary.id for summary in summaries}
    starts = Counter(start for each in ids for start in {each[:n] for n in _ID_LENGTHS})
    return {
        each: next((each[:n] for n in _ID_LENGTHS if starts[each[:n]] == 1), each) for each in ids
    }


def print_sessions(summaries: list["Summary"], scope: "Scope") -> None:
    from agentsite.analysis.days import find_zone
    from agentsite.render.formats import money

    zone = find_zone(scope.settings.timezone)
    keys = {summary.key for summary in summaries}
    listed = [summary for summary in _newest_first(summaries) if summary.parent not in keys]
    short = _short_ids(summaries)
    rows = [
        [
            summary.id if summary.parent else short[summary.id],
            f"{started.astimezone(zone):%Y-%m-%d %H:%M}" if started else "",
            summary.agent,
            summary.project or "",
            str(summary.prompts),
            money(summary.total_cost_usd),
            summary.health.grade or "",
            f"(subagent) {summary.title}" if summary.parent else summary.title,
        ]
        for summary in listed
        for started in [_utc(summary.started_at)]
    ]
    header = ["ID", "Started", "Agent", "Project", "Prompts", "Cost", "Grade", "Title"]
    print_table(header, rows, numeric=(4, 5), first_width=_ID_COLUMN)
