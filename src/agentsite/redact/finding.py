"""What a rule is: a function from a buffer of UTF-8 to the secrets in it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import re2


class Finding(NamedTuple):
    start: int
    end: int
    kind: str
    # Set on the parts of one secret, such as a key's lines, so that it is counted once.
    part_of: bytes | None = None


Rule = Callable[[bytes], Iterator[Finding]]


class Search:
    """A pattern to run over whole buffers, in linear time.

    Rules use it to find the few places worth a look, and `re`, anchored there, to take them apart.
    """

    def __init__(self, pattern: str | bytes) -> None:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.never_capture = True
        options.max_mem = 32 * 2**20
        source = pattern.encode() if isinstance(pattern, str) else pattern
        self._pattern = re2.compile(source, options)

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        for match in self._pattern.finditer(data):
            yield match.span()
