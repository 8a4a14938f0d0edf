"""Many strings as one buffer, since a regex call costs far more than the bytes it reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from operator import itemgetter

# No UTF-8 holds 0xFF, and the line breaks let a rule treat each string's ends as a line's.
BOUNDARY = b"\xff"
_SEPARATOR = b"\n" + BOUNDARY + b"\n"

_COLOUR = rb"(?:\x1b|\\\\?(?:u001[bB]|x1[bB]|033))\[[0-9;:]{0,40}[mK]"
_COLOURS = re.compile(b"(%b)" % _COLOUR)
_COLOURS_UNESCAPED = re.compile(rb"(\x1b\[[0-9;:]{0,40}[mK])")  # the same, but far quicker
_ESCAPED_ESCAPE = re.compile(rb"\\(?:u001|x1[bB]|033)")
_LINE_BREAKS = re.compile(rb"(\r?\n[-+ ]?)")

Replacement = tuple[int, int, bytes]


def encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class TextBuffer:
    """Rules read `plain`, which has no colour codes. All offsets are into it."""

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = [text.encode(errors="surrogatepass") for text in texts]
        self._raw = self.plain = _SEPARATOR.join([b"", *encoded, b""])
        gap = len(_SEPARATOR)
        self._starts = list(accumulate((len(text) + gap for text in encoded), initial=gap))
        del encoded
        self._code_offsets: list[int] = []
        self._removed = [0]
        escaped = _ESCAPED_ESCAPE.search(self._raw)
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

    def replace(self, replacements: Iterable[Replacement]) -> Iterator[tuple[int, bytearray]]:
        """The index and new text of each string that changes. Spans are sorted and apart."""
        raw = memoryview(self._raw)
        for index, edits in groupby(self._by_string(replacements), key=itemgetter(0)):
            result = bytearray()
            done = self._starts[index]
            for _, start, end, new in edits:
                old = self._raw[start:end]
                result += raw[done:start]
                result += _keeping_layout(old, new) if b"\n" in old or b"[" in old else new
                done = end
            result += raw[done : self._starts[index + 1] - len(_SEPARATOR)]
            yield index, result

    def _by_string(self, spans: Iterable[Replacement]) -> Iterator[tuple[int, int, int, bytes]]:
        """Spans of the raw buffer, cut to each string: a user's `\\s*` may reach past its end."""
        starts = self._starts
        for start, end, new in spans:
            if self._code_offsets:
                start += self._removed[bisect_right(self._code_offsets, start)]
                end += self._removed[bisect_left(self._code_offsets, end)]
            index = max(bisect_right(starts, start) - 1, 0)
            while index + 1 < len(starts) and starts[index] < end:
                first, last = max(start, starts[index]), starts[index + 1] - len(_SEPARATOR)
                if first < min(end, last):
                    yield index, first, min(end, last), new
                index += 1


def _keeping_layout(old: bytes, new: bytes) -> bytes:
    """`new` once for each line of `old`, with its diff markers and colour codes."""
    pieces = _LINE_BREAKS.split(old)
    pieces[::2] = [line and new + b"".join(_COLOURS.findall(line)) for line in pieces[::2]]
    return b"".join(pieces)
