"""Joins portable sessions to the originals of their family, so that nothing is counted twice."""

from collections.abc import Sequence
from itertools import takewhile

from agentsite.model import Request, Session


def without_doubles(originals: Sequence[Session], copies: Sequence[Session]) -> list[Session]:
    """The copies that add something. An original is never changed.

    A machine that has a fork and not its source credits the fork with the history that it copied.
    When the two meet, those requests stay with whichever comes first here.
    """
    present = {session.key for session in originals}
    added = [copy for copy in copies if copy.key not in present]
    added.sort(key=lambda copy: (copy.forked_from is not None, _last_request(copy), copy.key))
    timed = {_identity(request) for each in originals for request in each.requests}
    mains = [each.requests for each in originals if _may_hold_copy(each)]
    for copy in added:
        requests, shared = copy.requests, 0
        if _may_hold_copy(copy):
            # Some agents give copied history fresh times.
            shared = max((_shared_start(requests, theirs) for theirs in mains), default=0)
            mains.append(requests)
        copy.requests = [r for r in requests[shared:] if r.at is None or _identity(r) not in timed]
        timed.update(map(_identity, copy.requests))
    return added


def _may_hold_copy(session: Session) -> bool:
    """A fork that was read beside its source knows where it left off, and has only its own."""
    is_part = bool(session.excerpt and session.excerpt.turns)
    return not (session.parent or is_part) and session.forked_at is None


def _last_request(session: Session) -> float:
    return max((request.at or 0 for request in session.requests), default=0)


def _usage(request: Request) -> tuple[object, ...]:
    return request.model, request.input, request.output, request.cache_read, request.cache_write


def _identity(request: Request) -> tuple[object, ...]:
    return request.at, *_usage(request)


def _shared_start(ours: Sequence[Request], theirs: Sequence[Request]) -> int:
    pairs = zip(ours, theirs, strict=False)
    return sum(1 for _ in takewhile(lambda pair: _usage(pair[0]) == _usage(pair[1]), pairs))
