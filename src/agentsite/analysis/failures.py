"""Describes failed and declined calls so that they can be grouped across sessions."""

from bisect import bisect_right
from itertools import accumulate

from agentsite.analysis.calls import (
    blamed_command,
    command_names,
    normalised_error,
    telling_line,
)
from agentsite.analysis.edits import relative_path
from agentsite.analysis.summary import Decline, Failure
from agentsite.analysis.text import shorten
from agentsite.analysis.timing import Activity
from agentsite.analysis.trace import AGENT_KINDS, Beat, Call, Trace
from agentsite.model import ToolCall

# A success more calls later than this is other work, and not a recovery.
RECOVERY_CALLS = 20

_CHANGES = ("edit", "write")


def find_declines(trace: Trace) -> list[Decline]:
    declines = []
    for call in trace.calls:
        if call.status == "declined":
            step = trace.tool_call(call)
            is_path = step.kind in ("read", *_CHANGES)
            target = relative_path(step.target, trace.session) if is_path else step.target
            texts = blamed_command(step), shorten(target, 80), shorten(step.feedback, 120)
            declines.append(Decline(call.step, call.quarter, call.model, call.tool, *texts))
    return declines


def find_failures(trace: Trace, activity: Activity, costs: list[float | None]) -> list[Failure]:
    failed = [(place, call) for place, call in enumerate(trace.calls) if call.status == "failed"]
    if not failed:
        return []
    spending = _Spending(trace, costs)
    attempts = _Attempts(trace)
    failures = []
    for number, (place, call) in enumerate(failed, 1):
        step = trace.tool_call(call)
        line = telling_line(step)
        command = blamed_command(step, line)
        error = normalised_error(line) or (f"exit code {step.exit_code}" if step.exit_code else "")
        recovery = attempts.recovery(place, command)
        limit = failed[number][1].step if number < len(failed) else len(trace.beats)
        end = _past_it(trace, call, recovery, limit)
        seconds = activity.between(call.at, call.ended_at if end is call else end.at)
        failures.append(
            Failure(
                step=call.step,
                quarter=call.quarter,
                model=call.model,
                kind=call.tool,
                command=command,
                error=error,
                example="" if line == error else line,
                recovered=recovery is not None,
                seconds=None if seconds is None else round(seconds, 1),
                cost_usd=spending.after(call.step, end.step),
            )
        )
    return failures


def _past_it(trace: Trace, call: Call, recovery: Call | None, next_failure: int) -> Beat:
    """The step at which a failure stops costing: its recovery, or else the agent's next move.

    It is never beyond the next failure, which takes over, or the next prompt.
    """
    end: Beat = call
    for index in range(call.step + 1, min(next_failure + 1, len(trace.beats))):
        beat = trace.beats[index]
        if beat.kind in ("prompt", "instruction") and not beat.queued:
            break
        if beat.kind in AGENT_KINDS:
            end = beat
            # Calls made in parallel with it do not yet respond to it.
            responds = beat.at is None or call.ended_at is None or beat.at >= call.ended_at
            if beat is recovery or (recovery is None and responds):
                break
    return end


class _Attempts:
    """Matches a failed call with a later one that did the same thing and worked."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._aims: dict[int, list[str]] = {}

    def recovery(self, place: int, command: str) -> Call | None:
        failed = self._trace.calls[place]
        aims = {command} if failed.tool == "shell" else set(self._aim(failed))
        for call in self._trace.calls[place + 1 : place + 1 + RECOVERY_CALLS]:
            alike = call.tool == failed.tool or (call.tool in _CHANGES and failed.tool in _CHANGES)
            worked = call.status == "ok" and call.polling == failed.polling
            if alike and worked and not aims.isdisjoint(self._aim(call)):
                return call
        return None

    def _aim(self, call: Call) -> list[str]:
        if call.step not in self._aims:
            self._aims[call.step] = self._describe(self._trace.tool_call(call))
        return self._aims[call.step]

    def _describe(self, step: ToolCall) -> list[str]:
        if step.kind not in _CHANGES:
            return command_names(step)
        paths = [edit.path for edit in step.edits] or [step.target]
        return [relative_path(path, self._trace.session) for path in paths]


class _Spending:
    def __init__(self, trace: Trace, costs: list[float | None]) -> None:
        pairs = zip(trace.session.requests, costs, strict=True)
        priced = sorted((request.step, cost) for request, cost in pairs if cost is not None)
        self._steps = [step for step, _ in priced]
        self._totals = [0.0, *accumulate(cost for _, cost in priced)]

    def after(self, step: int, last: int) -> float | None:
        """The cost of the requests that made the steps after one, up to and with another."""
        if not self._steps:
            return None
        until = self._totals[bisect_right(self._steps, last)]
        return until - self._totals[bisect_right(self._steps, step)]
