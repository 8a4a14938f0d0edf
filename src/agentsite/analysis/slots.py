"""Adds a session up by quarter-hour and model."""

from bisect import bisect_right
from collections.abc import Iterator

from agentsite.analysis.rates import Rates, request_cost
from agentsite.analysis.summary import QUARTER_SECONDS, FileChange, Slot, ToolUse
from agentsite.analysis.timing import Activity, call_seconds
from agentsite.analysis.trace import Beat, Call, Trace, quarter_of
from agentsite.analysis.work import Edit

_Key = tuple[int | None, str | None]


def make_slots(
    trace: Trace, activity: Activity, edits: list[Edit], rates: list[Rates | None]
) -> list[Slot]:
    """`rates` has those of each request."""
    slots = _Slots()
    for beat in trace.beats:
        slots.add_beat(beat)
    for edit in edits:
        slots.add_edit(edit)
    slots.add_requests(trace, rates)
    for start, end, beat in _active_stretches(trace, activity):
        slots.get(quarter_of(start), beat.model, beat.step).active_seconds += end - start
    return slots.in_order()


class _Slots:
    def __init__(self) -> None:
        self._slots: dict[_Key, Slot] = {}
        self._tools: dict[tuple[int | None, str | None, str, str], ToolUse] = {}
        self._changes: dict[tuple[int | None, str | None, int], tuple[FileChange, int]] = {}

    def get(self, quarter: int | None, model: str | None, step: int) -> Slot:
        slot = self._slots.get((quarter, model))
        if slot is None:
            slot = self._slots[quarter, model] = Slot(quarter, model, step)
        return slot

    def in_order(self) -> list[Slot]:
        for use in self._tools.values():
            use.seconds = round(use.seconds, 1)
        return sorted(self._slots.values(), key=lambda slot: (slot.quarter or 0, slot.step))

    def add_beat(self, beat: Beat) -> None:
        if isinstance(beat, Call):
            self._add_call(beat)
        elif beat.kind == "reply":
            slot = self.get(beat.quarter, beat.model, beat.step)
            slot.replies += 1
            slot.reply_characters += beat.characters
        elif beat.kind == "prompt":
            self.get(beat.quarter, beat.model, beat.step).prompts += 1
        elif beat.step == 0 or beat.kind == "thinking":
            # Even a session of nothing but events has a date to be found under.
            self.get(beat.quarter, beat.model, beat.step)

    def _add_call(self, call: Call) -> None:
        key = (call.quarter, call.model, call.name, call.tool)
        use = self._tools.get(key)
        if use is None:
            use = self._tools[key] = ToolUse(call.name, call.tool)
            self.get(call.quarter, call.model, call.step).tools.append(use)
        use.calls += 1
        use.failed += call.status == "failed"
        use.declined += call.status == "declined"
        use.unrecorded += call.status == "unrecorded"
        use.seconds += call_seconds(call) or 0

    def add_edit(self, edit: Edit) -> None:
        call = edit.call
        key = (call.quarter, call.model, edit.file)
        change, last_step = self._changes.get(key) or (FileChange(edit.file), None)
        if last_step is None:
            self.get(call.quarter, call.model, call.step).changes.append(change)
        self._changes[key] = change, call.step
        change.edits += call.step != last_step
        change.reworks += edit.rework
        change.added += edit.added
        change.removed += edit.removed

    def add_requests(self, trace: Trace, rates: list[Rates | None]) -> None:
        for request, rate in zip(trace.session.requests, rates, strict=True):
            step = max(0, min(request.step, len(trace.beats) - 1))
            if request.at is not None:
                quarter: int | None = quarter_of(request.at)
            else:
                quarter = trace.beats[step].quarter if trace.beats else None
            slot = self.get(quarter, request.model, step)
            slot.requests += 1
            slot.input += request.input
            slot.output += request.output
            slot.cache_read += request.cache_read
            slot.cache_write += request.cache_write
            if (cost := request_cost(request, rate)) is None:
                slot.unpriced_requests += 1
            else:
                slot.cost_usd = (slot.cost_usd or 0.0) + cost
            if rate:
                savings = rate.cache_savings(request)
                slot.cache_savings_usd = (slot.cache_savings_usd or 0.0) + savings


def _active_stretches(trace: Trace, activity: Activity) -> Iterator[tuple[float, float, Beat]]:
    """Active time cut wherever the quarter or the model changes, with the step under way."""
    timed = sorted((beat.at, beat.step) for beat in trace.beats if beat.at is not None)
    times = [at for at, _ in timed]
    beats = [trace.beats[step] for _, step in timed] or [Beat(0, "notice", None, False)]
    switches = [times[i] for i in range(1, len(times)) if beats[i].model != beats[i - 1].model]
    for start, end in activity.intervals:
        while start < end:
            cut = min(end, (quarter_of(start) + 1) * QUARTER_SECONDS)
            if (following := bisect_right(switches, start)) < len(switches):
                cut = min(cut, switches[following])
            yield start, cut, beats[max(0, bisect_right(times, start) - 1)]
            start = cut
