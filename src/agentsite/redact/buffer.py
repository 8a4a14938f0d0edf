"""Many strings as one buffer, since a regex call costs far more than the bytes it reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

# No UTF-8 holds 0xFF, and the line breaks let a rule treat each string's ends as a line's.
BOUNDARY = b"\xff"
_SEPARATOR = b"\n" + BOUNDARY + b"\n"

_COLOUR = rb"(?:\x1b|\\u001[bB])\[[0-9;:]{0,40}[mK]"
_COLOURS = re.compile(b"(%b)" % _COLOUR)
_COLOURS_UNESCAPED = re.compile(rb"(\x1b\[[0-9;:]{0,40}[mK])")  # the same, but far quicker
_LINE_BREAKS = re.compile(rb"(\n\xff\n|\r?\n(?!\xff)[-+ ]?)")

Replacement = tuple[int, int, bytes]


def encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class TextBuffer:
    """Rules read `plain`, which has no colour codes. All offsets are into it."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = [text.encode(errors="surrogatepass") for text in texts]
        self._raw = self.plain = _SEPARATOR.join([b"", *self._texts, b""])
        self._code_offsets: list[int] = []
        self._removed = [0]
        escaped = b"\\u001" in self._raw
        if escaped or b"\x1b" in self._raw:
            pieces = (_COLOURS if escaped else _COLOURS_UNESCAPED).split(self._raw)
            self.plain = b"".join(pieces[::2])
            self._code_offsets = list(accumulate(map(len, pieces[:-1:2])))
            self._removed += accumulate(map(len, pieces[1::2]))

    def bounds(self) -> Iterator[tuple[int, int]]:
        """Where each string starts and ends."""
        start = len(_SEPARATOR)
        while (end := self.plain.find(_SEPARATOR, start)) >= 0:
            yield start, end
            start = end + len(_SEPARATOR)

    def replace(self, replacements: Iterable[Replacement]) -> Iterator[tuple[int, str]]:
        """The index and new text of each string that changes. Spans are sorted and apart."""
        pieces: list[bytes] = []
        done = 0
        for start, end, new in replacements:
            if self._code_offsets:
                start += self._removed[bisect_right(self._code_offsets, start)]
                end += self._removed[bisect_left(self._code_offsets, end)]
            old = self._raw[start:end]
            if b"\n" in old or b"[" in old or BOUNDARY in old:
                start, end = self._whole_separators(start, end, done)
                new = _keeping_layout(self._raw[start:end], new)
            pieces += (self._raw[done:start], new)
            done = end
        if not pieces:
            return
        pieces.append(self._raw[done:])
        results = b"".join(pieces).split(_SEPARATOR)[1:-1]
        del pieces
        for index, (old, new) in enumerate(zip(self._texts, results, strict=True)):
            if old != new:
                yield index, new.decode(errors="replace")

    def _whole_separators(self, start: int, end: int, done: int) -> tuple[int, int]:
        """Shrink a span that covers part of a separator, as a user's `\\s*` may."""
        if (at := self._raw.find(_SEPARATOR, max(start - 2, 0), start + 2)) >= 0:
            start = at + len(_SEPARATOR)
        if (at := self._raw.find(_SEPARATOR, max(end - 2, 0), end + 2)) >= 0:
            end = at
        start = max(start, done)
        return start, max(start, end)


def _keeping_layout(old: bytes, new: bytes) -> bytes:
    """`new` once for each line of `old`, with its diff markers and colour codes."""
    pieces = _LINE_BREAKS.split(old)
    pieces[::2] = [line and new + b"".join(_COLOURS.findall(line)) for line in pieces[::2]]
    return b"".join(pieces)
