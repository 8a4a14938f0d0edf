"""Finds the steps that match a query, and cuts snippets from them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from agentsite.recall.query import Query, Span
from agentsite.search.full_text import AFTER_STEP, Block, Row

Location = Literal["prompt", "reply", "thinking", "tool_input", "tool_result", "event"]

_LOCATIONS: dict[str, Location] = {
    "user": "prompt",
    "assistant": "reply",
    "thinking": "thinking",
    "system": "event",
}
# White space, control characters, and those that change the direction of what follows.
_BLANK = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Enough for a snippet in any script, or among much indentation.
_BYTES_PER_CHARACTER = 6
_MOST_MARKS = 100


class Snippet(NamedTuple):
    """One line without control characters, and the places in it that matched."""

    text: str
    marks: list[Span]


class Hit(NamedTuple):
    block: Block
    row: Row
    span: Span

    @property
    def location(self) -> Location:
        in_input = self.span[0] < self.row.input_end
        return _LOCATIONS.get(self.row.role, "tool_input" if in_input else "tool_result")

    def snippet(self, query: Query, width: int) -> Snippet:
        data, row, place = self.block.data, self.row, self.span[0]
        start = max(row.start, place - width * _BYTES_PER_CHARACTER)
        end = min(row.end, place + width * _BYTES_PER_CHARACTER)
        spans = [(place, min(self.span[1], end))]
        for term in query.terms:
            spans += islice(term.spans(data, start, end), _MOST_MARKS)
        text, marks, anchor = _on_one_line(data, start, end, spans, place)
        first = max(0, min(anchor - width // 4, len(text) - width))
        if first and (space := text.find(" ", first - 1, anchor)) >= 0:
            first = space + 1
        before = "…" if first or start > row.start else ""
        last = first + width - len(before)
        after = "…" if last < len(text) or end < row.end else ""
        last -= len(after)
        shift = len(before) - first
        shown = [(max(a, first) + shift, min(b, last) + shift) for a, b in marks]
        return Snippet(before + text[first:last] + after, [(a, b) for a, b in shown if a < b])


def find_hits(blocks: Iterable[Block], query: Query) -> Iterator[Hit]:
    """One for each step that holds every term, in order. Text between hits is only scanned."""
    for block in blocks:
        place = 0
        while place < block.text_length and (hit := _candidate(block, query, place)):
            _, row, span = hit
            is_sure = len(query.terms) == 1 and span[1] <= row.end
            found = span if is_sure else query.first(block.data, row.start, row.end)
            if found and row.end > row.start:
                yield Hit(block, row, found)
            place = row.end + len(AFTER_STEP)


def _candidate(block: Block, query: Query, place: int) -> Hit | None:
    """The first step from here on that could hold every term. The rarest term sets the pace."""
    hit = None
    for term in query.terms:
        if not (span := term.first(block.data, place, block.text_length)):
            return None
        hit = Hit(block, block.row_at(span[0]), span)
        place = hit.row.start
    return hit


def _on_one_line(
    data: bytes, start: int, end: int, spans: list[Span], place: int
) -> tuple[str, list[Span], int]:
    """The text, its spans in characters, and where `place` now is."""
    text, anchor, done = "", 0, start
    marks: list[Span] = []

    def take(until: int) -> None:
        nonlocal text, done
        piece = _BLANK.sub(" ", data[done:until].decode(errors="ignore"))
        text += piece.lstrip() if text[-1:] in ("", " ") else piece
        done = max(done, until)

    for first, last in sorted(spans):
        take(first)
        begins = len(text)
        anchor = begins if first <= place else anchor
        take(last)
        if marks and marks[-1][1] == begins:
            begins = marks.pop()[0]
        marks.append((begins, len(text)))
    take(end)
    text = text.rstrip()
    return text, [(first, min(last, len(text))) for first, last in marks], anchor
