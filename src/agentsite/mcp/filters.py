"""The parameters that several tools share, and which sessions they choose."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from agentsite.analysis.days import find_zone
from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.readers import all_readers
from agentsite.recall.history import History
from agentsite.selection import Selection

# A session with a step this recent may be the one that is asking.
ACTIVE_SECONDS = 600


def _plausible(day: date | None) -> date | None:
    if day and not 1971 <= day.year <= 2999:
        raise ValueError("the year is out of range")
    return day


# Models often send an empty string for a parameter that they do not need.
_Omissible = BeforeValidator(lambda value: value or None)
Day = Annotated[date | None, _Omissible, AfterValidator(_plausible)]
Moment = Annotated[datetime | None, _Omissible, AfterValidator(_plausible)]
SessionId = Annotated[str, Field(description="A session's id, or the start of one.")]
Project = Annotated[str, Field(description="A project's name or folder, or a glob.")]
Agent = Annotated[str, Field(description="An agent's id, such as claude or codex.")]
Machine = Annotated[str, Field(description="A machine's label, or several with commas between.")]
DateFrom = Annotated[Day, Field(description="Sessions active on or after this day.")]
DateTo = Annotated[Day, Field(description="Sessions active on or before this day.")]
Cursor = Annotated[
    int,
    Field(ge=0, le=10**9, description="The next_cursor of the page before."),
    BeforeValidator(lambda value: value or 0),
]
IncludeActive = Annotated[
    bool, Field(description="Also search sessions active in the last 10 minutes, such as yours.")
]
IncludeOneShot = Annotated[bool, Field(description="Keep sessions with a single prompt.")]
IncludeAutomated = Annotated[bool, Field(description="Keep sessions that a program started.")]


def choose(
    history: History,
    project: str = "",
    agent: str = "",
    machine: str = "",
    since: date | None = None,
    until: date | None = None,
) -> list[Summary]:
    """Newest first. Subagents follow their session."""
    if (agent := agent.strip().lower()) and agent not in all_readers():
        raise AgentsiteError(f"The agent {agent!r} is none of {', '.join(all_readers())}.")
    check_range(since, until)
    selection = Selection((project,) if project else (), (agent,) if agent else (), since, until)
    zone = find_zone(history.library.scope.settings.timezone)
    chosen = selection.choose(history.newest_first(), zone)
    if machines := {name.strip().lower() for name in machine.split(",")} - {""}:
        return [each for each in chosen if (history.top(each).machine or "").lower() in machines]
    return chosen


def check_range(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise AgentsiteError(f"The range begins on {since}, after its end on {until}.")


def seconds_of(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


class Exclusions:
    """Leaves sessions out with their subagents, and counts them, so that the caller knows."""

    def __init__(
        self,
        history: History,
        one_shot: bool = False,
        automated: bool = False,
        active_since: float | None = None,
    ) -> None:
        self._history = history
        self._one_shot = one_shot
        self._automated = automated
        self._active = {
            history.top(summary).key
            for summary in history.summaries
            if active_since is not None and (summary.ended_at or 0) >= active_since
        }
        self.counts: Counter[str] = Counter()

    def keep(self, summaries: Iterable[Summary]) -> Iterator[Summary]:
        for summary in summaries:
            top = self._history.top(summary)
            if (reason := self._reason(top)) is None:
                yield summary
            elif top is summary:
                self.counts[f"excluded_{reason}"] += 1

    def _reason(self, top: Summary) -> str | None:
        if top.key in self._active:
            return "active"
        if self._automated and top.automated:
            return "automated"
        return "one_shot" if self._one_shot and top.single_turn else None
