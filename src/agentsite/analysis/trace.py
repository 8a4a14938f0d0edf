"""A session without its text: one small record for each step, made in one pass.

The steps may be on disk. Every measure works on the trace, and fetches the few whose text it needs.
"""

from itertools import chain
from typing import Literal

from msgspec import Struct

from agentsite.analysis.calls import is_failure
from agentsite.analysis.summary import QUARTER_SECONDS
from agentsite.model import (
    Event,
    EventKind,
    Prompt,
    Reply,
    Session,
    Status,
    Step,
    ToolCall,
    ToolKind,
)

BeatKind = Literal["prompt", "instruction", "reply", "thinking", "call"] | EventKind
AGENT_KINDS = frozenset(("reply", "thinking", "call"))


class Beat(Struct, gc=False):
    step: int
    kind: BeatKind
    at: float | None
    abandoned: bool
    # Where the step records none, these two are taken from its neighbours.
    model: str | None = None
    quarter: int | None = None
    queued: bool = False
    characters: int = 0


class Call(Beat, kw_only=True, gc=False):
    name: str
    tool: ToolKind
    # "failed" only if it counts as a failure.
    status: Status
    ended_at: float | None
    polling: bool
    # Whether its text may show a file read or changed, a commit, a skill or a subagent.
    notable: bool


class Trace(Struct):
    session: Session
    beats: list[Beat]
    calls: list[Call]

    def tool_call(self, call: Call) -> ToolCall:
        step = self.session.steps[call.step]
        assert isinstance(step, ToolCall)
        return step

    def text(self, beat: Beat) -> str:
        """What was said; for a command, what was typed."""
        step = self.session.steps[beat.step]
        if isinstance(step, Event):
            return step.label if step.kind in ("command", "shell") else step.text or step.label
        return step.text

    def of_kind(self, *kinds: BeatKind) -> list[Beat]:
        return [beat for beat in self.beats if beat.kind in kinds]


def quarter_of(at: float) -> int:
    return int(at // QUARTER_SECONDS)


def trace_session(session: Session) -> Trace:
    beats = [_beat(index, step) for index, step in enumerate(session.steps)]
    _fill_models(beats, session)
    _fill_quarters(beats, session)
    return Trace(session, beats, [beat for beat in beats if isinstance(beat, Call)])


def _beat(index: int, step: Step) -> Beat:
    if isinstance(step, ToolCall):
        excused = step.status == "failed" and not is_failure(step)
        return Call(
            index,
            "call",
            step.at,
            step.abandoned,
            step.model,
            name=step.name,
            tool=step.kind,
            status="ok" if excused else step.status,
            ended_at=step.ended_at,
            polling=step.polling,
            notable=bool(step.edits or step.subagents)
            or step.kind in ("read", "skill")
            or (step.kind == "shell" and ("commit" in step.target or "SKILL.md" in step.target)),
        )
    if isinstance(step, Reply):
        return Beat(index, "reply", step.at, step.abandoned, step.model, characters=len(step.text))
    if isinstance(step, Prompt):
        kind: BeatKind = "prompt" if step.human else "instruction"
        return Beat(index, kind, step.at, step.abandoned, queued=step.queued)
    return Beat(
        index, step.kind if isinstance(step, Event) else "thinking", step.at, step.abandoned
    )


def _fill_models(beats: list[Beat], session: Session) -> None:
    """A step with no model belongs to the next one to work, or at the end to the last."""
    for request in session.requests:
        if 0 <= request.step < len(beats) and beats[request.step].kind in AGENT_KINDS:
            beats[request.step].model = beats[request.step].model or request.model
    named = chain((b.model for b in reversed(beats)), (r.model for r in reversed(session.requests)))
    model = next(filter(None, named), None)
    for beat in reversed(beats):
        model = beat.model = beat.model or model


def _fill_quarters(beats: list[Beat], session: Session) -> None:
    """A step with no time is placed with the one before it, or at the start with the first."""
    times = chain((beat.at for beat in beats), (request.at for request in session.requests))
    first = next((at for at in times if at is not None), None)
    if first is None:
        return
    quarter = quarter_of(first)
    for beat in beats:
        if beat.at is not None:
            quarter = quarter_of(beat.at)
        beat.quarter = quarter
