"""Which sessions the selection options choose."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo

from msgspec import Struct

from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.readers.common.projects import matches


class Selection(Struct, frozen=True):
    projects: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    # Local days, both included.
    since: date | None = None
    until: date | None = None
    sessions: tuple[str, ...] = ()
    excluded_projects: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self != Selection()

    def span(self, zone: tzinfo) -> tuple[float, float]:
        """The first moment of the chosen days, and the first after them."""
        start = datetime.combine(self.since, time(), zone).timestamp() if self.since else 0
        if not self.until:
            return start, float("inf")
        return start, datetime.combine(self.until + timedelta(1), time(), zone).timestamp()

    def choose(self, summaries: Sequence[Summary], zone: tzinfo) -> list[Summary]:
        """A session's subagents go wherever it goes. Parents must come before their subagents."""
        if not self:
            return list(summaries)
        named = {find_session(summaries, wanted).key for wanted in self.sessions}
        present = {summary.key for summary in summaries}
        passes = self._filter(zone)
        chosen: dict[str | None, Summary] = {}
        for summary in summaries:
            starts_here = summary.key in named if named else summary.parent not in present
            if summary.parent in chosen or (starts_here and passes(summary)):
                chosen[summary.key] = summary
        return list(chosen.values())

    def _filter(self, zone: tzinfo) -> Callable[[Summary], bool]:
        start, stop = self.span(zone)

        def passes(summary: Summary) -> bool:
            spellings = [summary.project or "unknown", *filter(None, [summary.cwd])]
            first, last = summary.started_at, summary.ended_at
            in_span = first is not None and first < stop and (last or first) >= start
            return (
                (not self.projects or matches(spellings, self.projects))
                and not matches(spellings, self.excluded_projects)
                and (not self.agents or summary.agent in self.agents)
                and (in_span or not (self.since or self.until))
            )

        return passes


def outermost(summaries: Sequence[Summary]) -> list[Summary]:
    """The sessions, and the subagents whose parent is not among these."""
    keys = {summary.key for summary in summaries}
    return [summary for summary in summaries if summary.parent not in keys]


def find_session(summaries: Sequence[Summary], wanted: str) -> Summary:
    """By key, id or the start of an id; or `latest`."""
    wanted = wanted.strip().lower()
    if wanted == "latest" and (mains := [each for each in summaries if not each.parent]):
        return max(mains, key=lambda summary: summary.ended_at or 0)
    exact = [each for each in summaries if wanted in (each.id.lower(), each.key)]
    found = exact or [
        each
        for each in summaries
        if wanted
        and any(
            name.startswith(wanted)
            for name in (each.id.lower(), each.id.lower().removeprefix("agent-"))
        )
    ]
    if not found:
        raise AgentsiteError(f"No session has the id {wanted!r}. `agentsite list` shows the ids.")
    if len(found) > 1:
        names = [each.key if exact else each.id for each in found[:5]]
        raise AgentsiteError(f"{wanted!r} fits {len(found)} sessions, such as {', '.join(names)}.")
    return found[0]
