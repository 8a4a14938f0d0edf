"""Joins portable sessions to the originals of their family, so that nothing is counted twice.

A machine that has a fork and not its source credits the fork with the history that it copied. When
the two meet, one of them gives that history up. It is never an original, so that a stranger's file
cannot take anything out of a log.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from agentsite.model import Detail, Event, Excerpt, Prompt, Request, Session, Step
from agentsite.readers.common.lineage import UNCERTAIN_COPY


class _SharedStart(NamedTuple):
    """The steps that a copy opens with and another session owns."""

    steps: int
    owner: Session
    # How many of the owner's steps they reach to.
    owner_steps: int


def without_doubles(originals: Sequence[Session], copies: Sequence[Session]) -> list[Session]:
    """The copies that add something, each with only its own steps and requests."""
    present = {session.key for session in originals}
    added = sorted((copy for copy in copies if copy.key not in present), key=_claim)
    timed = {_identity(request) for each in originals for request in each.requests}
    owners = list(filter(_may_own_history, originals))
    for copy in added:
        if _may_own_history(copy):
            if owners and copy.forked_at is None:
                _give_up_shared_start(copy, owners)
            owners.append(copy)
        copy.requests = [r for r in copy.requests if r.at is None or _identity(r) not in timed]
        timed.update(map(_identity, copy.requests))
    return added


def _claim(copy: Session) -> tuple[bool, int, bool, float, str]:
    """The first in this order keeps what is shared: the more detailed, and else the source."""
    detail = get_args(Detail).index((copy.excerpt or Excerpt("full")).detail)
    last_request = max((request.at or 0 for request in copy.requests), default=0)
    # A fork that was read beside its source knows where it left off, and has only its own.
    return copy.forked_at is None, -detail, copy.forked_from is not None, last_request, copy.key


def _may_own_history(session: Session) -> bool:
    return not (session.parent or (session.excerpt and session.excerpt.turns))


def _give_up_shared_start(copy: Session, owners: list[Session]) -> None:
    owners = [each for each in owners if each.forked_from != copy.key or each.forked_at is None]
    if not (shared := _start_by_times(copy, owners) or _drop_shared_requests(copy, owners)):
        return
    copy.forked_from, copy.forked_at = shared.owner.key, shared.owner_steps
    if shared.owner.forked_from == copy.key:
        shared.owner.forked_from = None
    own = range(shared.steps, len(copy.steps))
    copy.steps.retain([index for index in own if not _is_warning(copy.steps[index])])
    for request in copy.requests:
        request.step = max(request.step - shared.steps, 0)


def _start_by_times(copy: Session, owners: list[Session]) -> _SharedStart | None:
    """Most agents' copies keep their times. Texts would not tell: they are redacted."""
    places = {
        (type(step), step.at): (owner, count)
        for owner in owners
        for count, step in enumerate(owner.steps, 1)
    }
    shared = None
    for count, step in enumerate(copy.steps, 1):
        if step.at is not None:
            if not (place := places.get((type(step), step.at))):
                break
            shared = _SharedStart(count, *place)
    return shared


def _drop_shared_requests(copy: Session, owners: list[Session]) -> _SharedStart | None:
    """Where copies have fresh times, token counts tell. A fork of a fork has several owners."""
    shared, left = None, list(owners)
    while left:
        lengths = [_alike_at_start(copy.requests, owner.requests) for owner in left]
        if not (length := max(lengths)):
            break
        owner = left.pop(lengths.index(length))
        shared = _SharedStart(_steps_until(copy, length), owner, _steps_until(owner, length))
        del copy.requests[:length]
    return shared


def _steps_until(session: Session, requests: int) -> int:
    """How many steps there are by the end of what the first `requests` requests produced."""
    steps, first = session.steps, session.requests[requests - 1].step + 1
    following = [request.step for request in session.requests[requests : requests + 1]]
    stop = min([len(steps), *following])
    return next((at for at in range(first, stop) if type(steps[at]) is Prompt), max(first, stop))


def _is_warning(step: Step) -> bool:
    return type(step) is Event and step.text == UNCERTAIN_COPY


def _usage(request: Request) -> tuple[object, ...]:
    return request.model, request.input, request.output, request.cache_read, request.cache_write


def _identity(request: Request) -> tuple[object, ...]:
    return request.at, *_usage(request)


def _alike_at_start(ours: Sequence[Request], theirs: Sequence[Request]) -> int:
    pairs = zip(ours, theirs, strict=False)
    return sum(1 for _ in takewhile(lambda pair: _usage(pair[0]) == _usage(pair[1]), pairs))
