"""Token counts that add up several requests."""

from collections.abc import Sequence

from agentsite.model import Request

_COUNTS = ("input", "output", "cache_read", "cache_write")


def as_total(total: list[Request], counted: Sequence[Request] = ()) -> list[Request]:
    """What a total holds beyond the requests that were counted one by one. It has no context."""
    for request in total:
        request.context = None
        for name in _COUNTS:
            known = sum(getattr(each, name) for each in counted)
            setattr(request, name, max(getattr(request, name) - known, 0))
        cost = (request.recorded_cost or 0) - sum(each.recorded_cost or 0 for each in counted)
        request.recorded_cost = cost if cost > 0 else None
    return [each for each in total if not counted or any(getattr(each, n) for n in _COUNTS)]
