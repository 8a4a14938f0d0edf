"""Turns the token counts that an agent logs into a request."""

from typing import Any

from agentsite.model import Request
from agentsite.readers.common.values import count

_LARGEST_COST = 10**6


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
