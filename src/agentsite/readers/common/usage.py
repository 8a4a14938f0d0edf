"""Turns the token counts that an agent logs into a request."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from agentsite.model import Request
from agentsite.readers.common.values import count, table

_LARGEST_COST = 10**6
_COUNTS = ("input", "output", "cache_read", "cache_write")


def counted_request(
    at: float | None,
    model: str | None,
    step: int,
    *,
    input: Any,
    output: Any,
    cache_read: Any = 0,
    cache_write: Any = 0,
    input_includes_cache: bool = False,
    cost: Any = None,
) -> list[Request]:
    """One request, or none if nothing was counted: agents log zeros for what they do not know."""
    fresh, read, written = count(input), count(cache_read), count(cache_write)
    if input_includes_cache:
        fresh = max(fresh - read - written, 0)
    request = Request(
        at=at,
        model=model or None,
        step=max(step, 0),
        input=fresh,
        output=count(output),
        cache_read=read,
        cache_write=written,
        context=fresh + read + written or None,
        recorded_cost=cost if type(cost) in (int, float) and 0 < cost < _LARGEST_COST else None,
    )
    return [request] if request.context or request.output or request.recorded_cost else []


class TokenNames(NamedTuple):
    """What an agent calls each count in its records of usage."""

    input: str
    output: str
    cache_read: str = ""
    cache_write: str = ""
    cost: str = ""
    input_includes_cache: bool = False

    def request(self, usage: Any, at: float | None, model: str | None, step: int) -> list[Request]:
        counts = table(usage)
        return counted_request(
            at,
            model,
            step,
            input=counts.get(self.input),
            output=counts.get(self.output),
            cache_read=counts.get(self.cache_read),
            cache_write=counts.get(self.cache_write),
            input_includes_cache=self.input_includes_cache,
            cost=counts.get(self.cost),
        )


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
