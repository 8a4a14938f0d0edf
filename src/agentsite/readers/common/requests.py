"""Makes a request from logged token counts, which may be missing or of any type."""

from typing import Any

from agentsite.model import Request
from agentsite.readers.common.values import count


def request_of(
    counts: list[Any], at: float | None, model: str | None, step: int, *, cache_in_input: bool
) -> Request:
    """`counts` are input, output, cache reads and cache writes. Input may include the last two."""
    given, output, read, written = map(count, counts)
    fresh = max(given - read - written, 0) if cache_in_input else given
    return Request(
        at=at,
        model=model,
        step=step,
        input=fresh,
        output=output,
        cache_read=read,
        cache_write=written,
        context=fresh + read + written,
    )
