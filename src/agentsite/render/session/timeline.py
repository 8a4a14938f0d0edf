"""When each step happened and what it cost, in columns, for the Replay and Vitals tabs.

Times are whole milliseconds from the session's start, and costs millionths of a dollar. A column
marked "as deltas" holds each value's difference from the one before, which compresses far better.
`TimelineData` in js/replay/types.d.ts describes the same thing.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise

from msgspec import Struct

from agentsite.analysis.edits import applied_edits, line_counts, relative_path
from agentsite.analysis.summary import Summary
from agentsite.analysis.timing import run_seconds
from agentsite.model import Event, Prompt, Reply, Session, Step, ToolCall, ToolKind
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.session.events import TYPED_EVENTS
from agentsite.render.session.relatives import Relatives
from agentsite.render.session.vitals import Vitals, measure_vitals

# Search reads the first prose chunk of every hit, so a longer timeline gets a chunk of its own.
MAX_RIDING_ROWS = 2_000


class Requests(Struct, array_like=True, gc=False):
    """In the order of their steps."""

    step: list[int]  # as deltas
    # Input that did not come from the cache, whether or not it was then written to it.
    fresh: list[int]
    cached: list[int]  # as deltas
    output: list[int]
    # The prompt's size less `fresh` and `cached`, so nearly always 0. None if it is not known.
    context: list[int | None]
    cost: list[int | None]


class Subagent(Struct, array_like=True, gc=False):
    key: str
    title: str
    # The call that started it, or that started the subagent above it.
    step: int | None
    # Starts and ends in turn, as deltas.
    active: list[int]
    # One for each request, as deltas. Empty without times.
    at: list[int]
    cost: list[int | None]


class Timeline(Struct, kw_only=True, omit_defaults=True, gc=False):
    # In seconds since the epoch. Without it there are no `at`, `took` and `active`.
    start: float | None = None
    # Each step's kind, as an index into `names`.
    names: list[str]
    kinds: list[int]
    # As deltas, never negative: a step with no time, or an earlier one, stays with the one before.
    at: list[int] = []
    # One for each call. None if the log has no end for it.
    took: list[int | None] = []
    # The calls whose time was spent waiting for the user, and those declined or interrupted.
    waited: list[int] = []
    stopped: list[int] = []
    active: list[int] = []  # as in `Subagent`
    requests: Requests | None = None
    files: list[str] = []
    # The step, an index into `files`, and the lines added and removed.
    edits: list[tuple[int, int, int, int]] = []
    # The step, hash and subject.
    commits: list[tuple[int, str, str]] = []
    subagents: list[Subagent] = []
    vitals: Vitals


class TimelineBuilder:
    """Is shown each step in order, so that steps on disk are not read once more."""

    def __init__(self, session: Session, summary: Summary, relatives: Relatives) -> None:
        self._session = session
        self._summary = summary
        self._relatives = relatives
        self._start = summary.started_at or 0.0
        self._names: dict[str, int] = {}
        self._kinds: list[int] = []
        self._times: list[float | None] = []
        self._took: list[int | None] = []
        self._runs: list[tuple[int, ToolKind, float]] = []
        self._waited: list[int] = []
        self._stopped: list[int] = []
        self._files: dict[str, int] = {}
        self._edits: list[tuple[int, int, int, int]] = []

    def add(self, step: Step) -> None:
        if isinstance(step, ToolCall):
            self._add_call(len(self._kinds), step)
        self._kinds.append(self._names.setdefault(_kind(step), len(self._names)))
        self._times.append(step.at)

    def _add_call(self, index: int, call: ToolCall) -> None:
        seconds = run_seconds(call)
        if seconds is not None:
            self._runs.append((index, call.kind, seconds))
        elif call.at is not None and call.ended_at is not None and call.ended_at > call.at:
            seconds = call.ended_at - call.at
            self._waited.append(index)
        self._took.append(None if seconds is None else round(seconds * 1000))
        if call.status in ("declined", "interrupted"):
            self._stopped.append(index)
        for edit in applied_edits(call):
            path = relative_path(edit.moved_to or edit.path, self._session)
            file = self._files.setdefault(path, len(self._files))
            self._edits.append((index, file, *line_counts(edit)))

    def write(self, writer: Writer) -> dict[str, Timeline]:
        """Gives what the first prose chunk must carry, unless it wrote `<key>-timeline`."""
        timeline = self._finish()
        rows = len(timeline.kinds) + sum(len(each.cost) for each in timeline.subagents)
        if rows <= MAX_RIDING_ROWS:
            return {"timeline": timeline}
        write_chunk(writer, f"{self._summary.key}-timeline", timeline)
        return {}

    def _finish(self) -> Timeline:
        summary = self._summary
        timed = summary.active_seconds is not None and any(at is not None for at in self._times)
        timeline = Timeline(
            names=list(self._names),
            kinds=self._kinds,
            stopped=self._stopped,
            requests=self._requests(),
            files=list(self._files),
            edits=self._edits,
            commits=[(each.step, each.hash[:7], each.subject) for each in summary.commits],
            subagents=self._subagents(timed),
            vitals=measure_vitals(summary, self._runs),
        )
        if timed:
            timeline.start = self._start
            timeline.at = self._clock(self._times)
            timeline.took, timeline.waited = self._took, self._waited
            timeline.active = self._clock(chain.from_iterable(summary.intervals))
        return timeline

    def _clock(self, times: Iterable[float | None]) -> list[int]:
        start, latest, gaps = self._start, 0, []
        for at in times:
            gap = 0 if at is None else round((at - start) * 1000) - latest
            if gap > 0:
                latest += gap
            gaps.append(gap if gap > 0 else 0)
        return gaps

    def _requests(self) -> Requests | None:
        costs = self._relatives.request_costs[self._summary.key]
        ordered = sorted(
            zip(self._session.requests, costs, strict=True), key=lambda pair: pair[0].step
        )
        if not ordered or not self._kinds:
            return None
        requests = [request for request, _ in ordered]
        last = len(self._kinds) - 1
        return Requests(
            step=_differences([min(max(each.step, 0), last) for each in requests]),
            fresh=[each.input + each.cache_write for each in requests],
            cached=_differences([each.cache_read for each in requests]),
            output=[each.output for each in requests],
            context=[
                each.context - each.input - each.cache_write - each.cache_read
                if each.context
                else None
                for each in requests
            ],
            cost=_millionths([cost for _, cost in ordered]),
        )

    def _subagents(self, timed: bool) -> list[Subagent]:
        """At any depth, each followed by its own."""
        below, spawned_at = self._relatives.subagents, self._relatives.spawned_at
        found: list[Subagent] = []
        seen = {self._summary.key}
        waiting = [(each, spawned_at.get(each.key)) for each in below(self._summary.key)[::-1]]
        while waiting:
            summary, step = waiting.pop()
            if summary.key in seen:
                continue
            seen.add(summary.key)
            costs = _millionths(self._relatives.request_costs[summary.key])
            subagent = Subagent(summary.key, summary.title, step, [], [], costs)
            if timed and (intervals := summary.intervals):
                requests = self._relatives.requests[summary.key]
                subagent.active = self._clock(chain.from_iterable(intervals))
                subagent.at = self._clock(each.at or summary.started_at for each in requests)
            found.append(subagent)
            waiting += [(each, step) for each in below(summary.key)[::-1]]
        return found


def _kind(step: Step) -> str:
    if isinstance(step, ToolCall):
        return step.kind
    if isinstance(step, Event):
        if step.kind in TYPED_EVENTS:
            return "typed"
        return step.kind if step.kind in ("compaction", "api_error") else "event"
    if isinstance(step, Prompt):
        return "prompt"
    return "reply" if isinstance(step, Reply) else "thinking"


def _differences(values: Iterable[int]) -> list[int]:
    return [after - before for before, after in pairwise(chain([0], values))]


def _millionths(costs: Sequence[float | None]) -> list[int | None]:
    """The running total is what is rounded, so that the errors do not add up."""
    parts = _differences(round(total * 1e6) for total in accumulate(cost or 0 for cost in costs))
    return [None if cost is None else part for cost, part in zip(costs, parts, strict=True)]
