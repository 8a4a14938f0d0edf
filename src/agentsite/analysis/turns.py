"""Divides a session into turns, the samples for velocity and autonomy."""

from collections.abc import Iterator

from agentsite.analysis.summary import Turn
from agentsite.analysis.timing import Activity
from agentsite.analysis.titles import asked, is_meaningful
from agentsite.analysis.trace import AGENT_KINDS, Beat, Call, Trace

_TEXT_LENGTH = 90


def measure_turns(trace: Trace, activity: Activity) -> list[Turn]:
    turns = []
    for opening, work in _turns(trace):
        if opening.kind == "command" and not work:
            continue
        times = [beat.at for beat in work if beat.at is not None]
        calls = [beat for beat in work if isinstance(beat, Call)]
        first_response = seconds = None
        if times and opening.at is not None and activity.seconds is not None:
            end = max(times + [call.ended_at for call in calls if call.ended_at is not None])
            first_response = round(max(0.0, times[0] - opening.at), 1)
            seconds = round(activity.between(opening.at, end) or 0.0, 1)
        text = trace.text(opening)
        telling = opening.kind == "command" or is_meaningful(text)
        turns.append(
            Turn(
                step=opening.step,
                quarter=opening.quarter,
                model=opening.model,
                human=opening.kind != "instruction",
                first_response=first_response,
                seconds=seconds,
                tool_calls=len(calls),
                text=asked(text, _TEXT_LENGTH) if telling else "",
            )
        )
    return turns


def _turns(trace: Trace) -> Iterator[tuple[Beat, list[Beat]]]:
    """Each opening with the agent's steps after it. A queued prompt steers the turn under way."""
    opening: Beat | None = None
    work: list[Beat] = []
    for beat in trace.beats:
        if beat.kind in AGENT_KINDS:
            work.append(beat)
        elif beat.kind in ("prompt", "instruction", "command"):
            if beat.queued and opening and not (work and work[-1].kind == "reply"):
                continue
            if opening:
                yield opening, work
            opening, work = beat, []
    if opening:
        yield opening, work
