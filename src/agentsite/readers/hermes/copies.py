"""Finds the messages that Hermes wrote a second time. Nothing marks them as copies."""

from collections.abc import Iterable, Sequence

# Compaction keeps a few of the first and last messages around its summary, far fewer than this.
_KEPT = 200


def shared_start(own: Sequence[int], source: Sequence[int]) -> int:
    """How many messages a branch took from its source."""
    pairs = enumerate(zip(own, source, strict=False))
    return next((n for n, (one, other) in pairs if one != other), min(len(own), len(source)))


def kept_by_compaction(messages: list[int], summaries: Iterable[int]) -> set[int]:
    """The places of the copies around each summary: the context's start, and then its end."""
    copies: set[int] = set()
    for place in summaries:
        sizes = range(min(_KEPT, place // 2), 0, -1)
        head = next((n for n in sizes if messages[place - n : place] == messages[:n]), 0)
        end, after = place - head, place + 1
        sizes = range(min(_KEPT, end), 0, -1)
        tail = next((n for n in sizes if messages[after : after + n] == messages[end - n : end]), 0)
        copies.update(range(end, place), range(after, after + tail))
    return copies
