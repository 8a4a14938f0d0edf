"""What a rule is: a function from a buffer of UTF-8 to the secrets in it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import re2

# A line break, and what a tool or a diff puts before the next line: a path, a number, a marker.
NEW_LINE = (
    r"(?:\r?\n|(?:\\\\?r)?\\\\?n)[-+> \t]*"
    r"(?:(?:\d+(?:\\\\?t|[\t:|]|\xe2\x86\x92)|(?:\w[\w-]*)?[./][\w./-]*[-:]\d+[-:])[-+ \t]*)?"
)


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # Set on the parts of one secret, such as a key's lines, so that it is counted once.
    part_of: bytes | None = None


Rule = Callable[[bytes], Iterator[Finding]]


def text_at(data: bytes, start: int, end: int) -> str:
    return data[start:end].decode(errors="replace")


class Search:
    """A pattern to run over whole buffers, in linear time.

    Rules use it to find the few places worth a look, and `re`, anchored there, to take them apart.
    """

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def _compiled(self) -> Any:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.never_capture = True
        options.max_mem = 32 * 2**20
        return re2.compile(self.pattern.encode(errors="surrogatepass"), options)

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        for match in self._compiled.finditer(data):
            yield match.span()
