"""Cuts sessions down to a range of turns and a level of detail. Steps are removed, not hidden."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from typing import NamedTuple, get_args

from agentsite.model import Detail, Event, Excerpt, Prompt, Reply, Session, Step, ToolCall
from agentsite.publish.contents import Turns
from agentsite.publish.omissions import omit_summaries

_LEAST_FIRST = get_args(Detail)


class _Opening(NamedTuple):
    step: int
    at: float | None


class _Span(NamedTuple):
    """When a session's kept turns ran, and the subagents that their calls started."""

    start: float
    stop: float
    spawned: set[str]


def keep_turns(family: Sequence[Session], turns: Turns, renamed: Container[str]) -> list[Session]:
    """The sessions that have any of these turns. `renamed` are those that the user named."""
    keys = {session.key for session in family}
    spans: dict[str | None, _Span] = {}
    kept = []
    for session in family:
        openings = _openings(session)
        if session.parent not in keys:
            numbers = [number for number in range(1, len(openings) + 1) if number in turns]
        elif span := spans.get(session.parent):
            numbers = _turns_during(openings, span, session.key)
        else:
            continue
        if not numbers:
            continue
        first, last = numbers[0], numbers[-1]
        start = openings[first - 1].at if first > 1 else None
        stop = openings[last].at if last < len(openings) else None
        if len(numbers) < len(openings):
            end = openings[last].step if last < len(openings) else len(session.steps)
            _cut(family, session, range(openings[first - 1].step, end), first, last)
            # A name that the agent chose may tell of any turn.
            session.name = session.name if session.key in renamed else None
        spawned = {
            key for step in session.steps if isinstance(step, ToolCall) for key in step.subagents
        }
        spans[session.key] = _Span(start or -math.inf, stop or math.inf, set(spawned))
        kept.append(session)
    return kept


def _openings(session: Session) -> list[_Opening]:
    """What comes before the first prompt belongs to its turn."""
    prompts = [
        _Opening(index, step.at)
        for index, step in enumerate(session.steps)
        if isinstance(step, Prompt) and not step.abandoned
    ]
    first_at = next((step.at for step in session.steps if step.at is not None), None)
    return [_Opening(0, first_at), *prompts[1:]]


def _turns_during(openings: Sequence[_Opening], span: _Span, key: str) -> list[int]:
    """A subagent may be given more work in a later turn of its parent."""
    during = [
        number
        for number, (_, at) in enumerate(openings, 1)
        if (key in span.spawned if at is None else span.start <= at < span.stop)
    ]
    return during or ([1] if key in span.spawned and len(openings) == 1 else [])


def _cut(family: Sequence[Session], session: Session, steps: range, first: int, last: int) -> None:
    earlier = session.excerpt or Excerpt("full")
    offset = earlier.turns[0] - 1 if earlier.turns else 0
    session.excerpt = Excerpt(earlier.detail, (first + offset, last + offset))
    session.requests = [request for request in session.requests if request.step in steps]
    _retain(family, session, steps)
    if first > 1:
        omit_summaries(session)


def keep_detail(family: Sequence[Session], detail: Detail) -> None:
    """Requests all stay, so that tokens and cost do. Of a subagent, nothing else does."""
    if detail == "full":
        return
    keys = {session.key for session in family}
    for session in family:
        earlier = session.excerpt or Excerpt("full")
        least = min(detail, earlier.detail, key=_LEAST_FIRST.index)
        session.excerpt = Excerpt(least, earlier.turns)
        if session.parent in keys:
            session.name = None
            _date_requests(session)
            _retain(family, session, [])
        else:
            kept = [index for index, step in enumerate(session.steps) if _is_said(step, detail)]
            _retain(family, session, kept)
            session.steps.rewrite(_drop_command_output)


def _is_said(step: Step, detail: Detail) -> bool:
    if isinstance(step, Event):
        return step.kind == "command" or (step.kind == "interruption" and detail != "prompts")
    return isinstance(step, Prompt) or (isinstance(step, Reply) and detail != "prompts")


def _drop_command_output(steps: list[Step]) -> None:
    for step in steps:
        if isinstance(step, Event):
            step.text = ""


def _date_requests(session: Session) -> None:
    """A request with no time has that of its step, which is about to go."""
    for request in session.requests:
        if request.at is None and request.step < len(session.steps):
            request.at = session.steps[request.step].at


def _retain(family: Sequence[Session], session: Session, indexes: Sequence[int]) -> None:
    session.steps.retain(indexes)
    session.pull_requests = []
    for request in session.requests:
        request.step = max(bisect_right(indexes, request.step) - 1, 0)
    for fork in family:
        if fork.forked_from == session.key and fork.forked_at:
            fork.forked_at = bisect_left(indexes, fork.forked_at) or None
