"""`agentsite usage`"""

from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_hidden_option, with_scope
from agentsite.cli.summaries import print_hidden_note, selected_summaries
from agentsite.cli.table import print_table
from agentsite.cli.terminal import plain, print_json

if TYPE_CHECKING:
    from agentsite.analysis.usage import Grouping, Usage
    from agentsite.build.library import Scope

_COLUMNS = ("Sessions", "Requests", "Input", "Output", "Cache read", "Cache write", "Cost")


@click.command("usage", short_help="Add up tokens and cost.")
@paths_argument
@click.option(
    "--by", type=click.Choice(["day", "month", "project", "model", "agent"], case_sensitive=False),
    default="day", show_default=True, help="What each row stands for.",
)  # fmt: skip
@json_option
@with_hidden_option
@with_scope()
def command(scope: "Scope", by: "Grouping", as_json: bool, with_hidden: bool) -> None:
    """Add up tokens and their cost at API prices, subagents included.

    With --since or --until, only the requests made on those days count, also of a session that
    began earlier or went on later.

    \b
    Examples:
      agentsite usage --since 30d
      agentsite usage --by model --project shop --json
    """
    from dataclasses import replace

    from msgspec import structs

    from agentsite.analysis.days import Calendar
    from agentsite.analysis.usage import tally_usage

    chosen = scope.selection
    calendar = Calendar(scope.settings.timezone)
    # Days select requests here, not sessions: a subagent may work on after its session's last step.
    undated = replace(scope, selection=structs.replace(chosen, since=None, until=None))
    summaries, hidden = selected_summaries(undated, with_hidden)
    rows, total = tally_usage(summaries, by, calendar, chosen.since, chosen.until)
    if as_json:
        print_json([{by: name, **_figures(usage)} for name, usage in rows])
    elif rows:
        table = [[name or "(unknown)", *_cells(usage)] for name, usage in rows]
        table.append(["Total", *_cells(total)])
        print_table([by.title(), *_COLUMNS], table, numeric=range(1, len(_COLUMNS) + 1))
        dated = by in ("day", "month") or chosen.since or chosen.until
        _print_notes(total, calendar.name if dated else None)
    elif chosen:
        click.echo("Nothing matches the selection. `agentsite usage` shows every day.", err=True)
    elif not hidden:
        click.echo("No sessions. `agentsite sources` shows where it looks.", err=True)
    _, unseen = tally_usage(hidden, by, calendar, chosen.since, chosen.until)
    counted = unseen.sessions | unseen.subagents
    if hidden := [summary for summary in hidden if summary.key in counted]:
        print_hidden_note(hidden, with_hidden, "" if unseen.cost_usd is None else _cost(unseen))


def _figures(usage: "Usage") -> dict[str, Any]:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 8)

    return {
        "sessions": len(usage.sessions),
        "subagents": len(usage.subagents),
        "requests": usage.requests or None,
        "tokens": usage.tokens,
        "cost_usd": rounded(usage.cost_usd),
        "cost_is_low": usage.cost_is_low,
        "cache_hit_rate": rounded(usage.cache_hit_rate),
        "cache_savings_usd": rounded(usage.cache_savings_usd),
        "unpriced_models": sorted(usage.unpriced_models),
    }


def _cost(usage: "Usage") -> str:
    from agentsite.render.formats import money

    cost, is_low = usage.cost_usd, usage.cost_is_low
    if cost is None and usage.unpriced_models:
        return "unpriced"
    # With cents, so that the column adds up.
    return f"${cost:,.2f}{'+' * is_low}" if cost and cost >= 1 else money(cost, is_low=is_low)


def _cells(usage: "Usage") -> list[str]:
    from msgspec.structs import astuple

    from agentsite.render.formats import compact, number

    tokens = astuple(usage.tokens) if usage.tokens else (None,) * 4
    return [
        number(len(usage.sessions)),
        number(usage.requests or None),
        *map(compact, tokens),
        _cost(usage),
    ]


def _print_notes(total: "Usage", zone: str | None) -> None:
    days = f" Days are in {zone}." if zone else ""
    click.echo(f"\nCosts are estimates at API prices, not a bill.{days}", err=True)
    if total.cost_is_low:
        click.echo("A + means that some usage has no price, or was not recorded.", err=True)
    if total.unpriced_models:
        models = plain(", ".join(sorted(total.unpriced_models)))
        click.echo(
            f"No price is known for {models}. Set one under [prices] in agentsite.toml.", err=True
        )
