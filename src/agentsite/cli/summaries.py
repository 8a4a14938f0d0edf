"""Gets the selected sessions, and prints them, for `list`, `usage` and `unhide`."""

from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING

import click

from agentsite.cli.table import print_table
from agentsite.cli.terminal import (
    TerminalReporter,
    counted_sessions,
    print_problems,
)

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.build.library import Scope

_ID_LENGTHS = 8, 13, 18
_ID_COLUMN = 14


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


def newest_first(summaries: list["Summary"]) -> list["Summary"]:
    return sorted(summaries, key=lambda each: -(each.started_at or 0))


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
    from agentsite.selection import outermost

    zone = find_zone(scope.settings.timezone)
    listed = outermost(newest_first(summaries))
    short = _short_ids(summaries)

    def minute(at: float | None) -> str:
        return "" if at is None else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}"

    rows = [
        [
            summary.id if summary.parent else short[summary.id],
            minute(summary.started_at),
            summary.agent,
            summary.project or "",
            str(summary.prompts),
            money(summary.total_cost_usd, is_low=summary.total_cost_is_low),
            summary.health.grade or "",
            f"(subagent) {summary.title}" if summary.parent else summary.title,
        ]
        for summary in listed
    ]
    header = ["ID", "Started", "Agent", "Project", "Prompts", "Cost", "Grade", "Title"]
    print_table(header, rows, numeric=(4, 5), first_width=_ID_COLUMN)
