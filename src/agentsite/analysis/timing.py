"""When a session was active."""

from bisect import bisect_right
from itertools import accumulate, pairwise

from agentsite.analysis.summary import Interval
from agentsite.analysis.trace import AGENT_KINDS, Call, Trace
from agentsite.model import Status, ToolCall, ToolKind

# A longer gap is a pause, and adds nothing.
PAUSE_SECONDS = 5 * 60
# The same, for the time that a model may take over its next step.
LONGEST_RESPONSE_SECONDS = 30 * 60
# Logs do not tell running from waiting for approval, so a longer call is taken to have waited.
LONGEST_RUN_SECONDS = 2 * 60 * 60

_CAN_RUN_LONG = frozenset(("shell", "subagent", "mcp", "web", "skill", "other"))


def run_seconds(call: ToolCall) -> float | None:
    """How long a call ran. None if that is not recorded, or was spent waiting for the user."""
    return _run_seconds(call.kind, call.status, call.at, call.ended_at)


def call_seconds(call: Call) -> float | None:
    return _run_seconds(call.tool, call.status, call.at, call.ended_at)


def _run_seconds(
    kind: ToolKind, status: Status, start: float | None, end: float | None
) -> float | None:
    if start is None or end is None or status == "declined" or kind == "question":
        return None
    limit = LONGEST_RUN_SECONDS if kind in _CAN_RUN_LONG else PAUSE_SECONDS
    return end - start if 0 <= end - start <= limit else None


class Activity:
    def __init__(self, trace: Trace) -> None:
        # Each recorded moment, with the longest gap before it that still counts.
        moments: list[tuple[float, int]] = []
        spans: list[Interval] = []
        for beat in trace.beats:
            if beat.at is not None:
                patient = beat.kind in AGENT_KINDS
                moments.append((beat.at, LONGEST_RESPONSE_SECONDS if patient else PAUSE_SECONDS))
        for call in trace.calls:
            if call.ended_at is not None:
                moments.append((call.ended_at, PAUSE_SECONDS))
                if call.at is not None and call_seconds(call):
                    spans.append((call.at, call.ended_at))
        if not moments:
            times = (request.at for request in trace.session.requests)
            moments = [(at, PAUSE_SECONDS) for at in times if at is not None]
        moments.sort()
        spans += [(a, b) for (a, _), (b, limit) in pairwise(moments) if 0 < b - a <= limit]

        self.started_at = moments[0][0] if moments else None
        self.ended_at = moments[-1][0] if moments else None
        self.intervals = _merged(spans)
        self._starts = [start for start, _ in self.intervals]
        self._elapsed = [0.0, *accumulate(end - start for start, end in self.intervals)]
        # One time for a whole log says when it was, but not how long it took.
        timed = self.started_at != self.ended_at
        self.seconds = self._elapsed[-1] if timed else None

    def between(self, start: float | None, end: float | None) -> float | None:
        """The active seconds from one time to another."""
        if start is None or end is None or self.seconds is None:
            return None
        return max(0.0, self._until(end) - self._until(start))

    def _until(self, at: float) -> float:
        index = bisect_right(self._starts, at) - 1
        if index < 0:
            return 0.0
        start, end = self.intervals[index]
        return self._elapsed[index] + min(at, end) - start


def _merged(spans: list[Interval]) -> list[Interval]:
    spans.sort()
    merged: list[Interval] = []
    for start, end in spans:
        if not merged or start > merged[-1][1]:
            merged.append((start, end))
        elif end > merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
    return merged
