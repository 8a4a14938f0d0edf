"""The tools that list and add up. Their docstrings are what an agent is told of them."""

import re
from typing import Annotated, Literal

from pydantic import Field

from agentsite.analysis.days import Calendar
from agentsite.analysis.usage import Grouping, Usage, tally_usage
from agentsite.curation import Star
from agentsite.mcp import filters
from agentsite.mcp.replies import Reply, Rows, clamped, dollars, paged, some
from agentsite.recall.history import History

_MOST_DAYS = 92
_MOST_GROUPS = 25


def list_sessions(
    history: History,
    project: filters.Project = "",
    agent: filters.Agent = "",
    machine: filters.Machine = "",
    date_from: filters.DateFrom = None,
    date_to: filters.DateTo = None,
    active_since: filters.Moment = None,
    include_one_shot: filters.IncludeOneShot = True,
    include_automated: filters.IncludeAutomated = False,
    labels: list[Literal["starred"]] | None = None,
    pr: Annotated[
        str, Field(description="Sessions with a pull request: owner/repo or owner/repo#123.")
    ] = "",
    limit: Annotated[int, Field(description="At most 100.")] = 20,
    cursor: filters.Cursor = 0,
) -> Reply:
    """List past sessions, the most recently active first. An overview names their subagents."""
    edits = history.library.curation.edits
    starred = {edit.session for edit in edits if isinstance(edit, Star) and edit.value}
    since, pull = active_since and filters.seconds_of(active_since), _pull_request(pr)
    exclusions = filters.Exclusions(history, not include_one_shot, not include_automated)
    chosen = list(
        exclusions.keep(
            each
            for each in filters.choose(history, project, agent, machine, date_from, date_to)
            if history.top(each) is each
            and (not since or (each.ended_at or 0) >= since)
            and (not labels or each.key in starred)
            and (not pr or any(map(pull.search, each.pull_requests)))
        )
    )
    rows = map(Rows(history).full, chosen[cursor:])
    reply = paged("sessions", rows, cursor, clamped(limit, 20, 100))
    return reply | {"total": len(chosen)} | exclusions.counts


def _pull_request(name: str) -> re.Pattern[str]:
    """Finds `[host::]owner/repo[#number]` in an address."""
    repository, _, number = name.strip().replace("::", "/").partition("#")
    ending = rf"{re.escape(number)}(?![0-9])" if number else ""
    return re.compile(rf"/{re.escape(repository)}/(?:-/)?[a-z_-]+/{ending}", re.IGNORECASE)


def get_usage_summary(
    history: History,
    since: Annotated[filters.Day, Field(alias="from", description="The first day.")] = None,
    until: Annotated[filters.Day, Field(alias="to", description="The last day.")] = None,
    project: filters.Project = "",
    agent: filters.Agent = "",
    machine: filters.Machine = "",
) -> Reply:
    """Add up tokens and their cost at API prices: in all, and by day, project, model and agent.

    Subagents count. Null means unknown. For earlier days, call again with to=next_to.
    """
    filters.check_range(since, until)
    chosen = filters.choose(history, project, agent, machine)
    calendar = Calendar(history.library.scope.settings.timezone)
    days, total = tally_usage(chosen, "day", calendar, since, until)
    dated = [(day, usage) for day, usage in days if day]
    reply: Reply = {
        "timezone": calendar.name,
        "totals": _figures(total) | {"unpriced_models": some(sorted(total.unpriced_models))},
        "daily": [{"date": day} | _figures(usage) for day, usage in dated[-_MOST_DAYS:]],
        "next_to": dated[-_MOST_DAYS - 1][0] if len(dated) > _MOST_DAYS else None,
    }
    groupings: tuple[Grouping, ...] = ("project", "model", "agent")
    for by in groupings:
        groups, _ = tally_usage(chosen, by, calendar, since, until)
        reply[f"by_{by}"] = [
            {by: name and name[:200]} | _figures(usage) for name, usage in groups[:_MOST_GROUPS]
        ]
        if len(groups) > _MOST_GROUPS:
            reply[f"cheaper_{by}s_not_listed"] = len(groups) - _MOST_GROUPS
    return reply


def _figures(usage: Usage) -> Reply:
    return {
        "sessions": len(usage.sessions),
        "requests": usage.requests or None,
        "tokens": usage.tokens,
        "cost_usd": dollars(usage.cost_usd),
    }
