"""A session's text as data, which the page, its find and the site's search all read.

`<key>-p0`, `-p1`, ... hold prose, and `<key>-t0`, `-t1`, ... the bodies that open under a row.
A step that is too large for one chunk gets several to itself, with one entry in each.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from agentsite.model import ToolCall
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.session.parts import Part
from agentsite.render.session.text import PIECE, pieces

CHUNK_CHARACTERS = 300_000
# What an entry weighs besides its text.
_ENTRY_CHARACTERS = 50

# The chunk's list that it belongs in, the entry itself, and its size.
_Entry = tuple[str, list[Any], int]


class TextChunks:
    def __init__(self, key: str, writer: Writer) -> None:
        self._key = key
        self._writer = writer
        self._prose = _Series(f"{key}-p", writer, hold_first=True)
        self._tools = _Series(f"{key}-t", writer, hold_first=False)

    def add_prose(
        self, index: int, at: float | None, texts: Iterable[tuple[str, str]], *facts: object
    ) -> None:
        """`texts` are pairs of kind and text. `facts` end each entry."""
        entries = (
            ("steps", [index, kind, at, piece, *facts], len(piece))
            for kind, text in texts
            for piece in pieces(text)
        )
        self._prose.add(index, entries)

    def add_call(self, index: int, call: ToolCall, parts: Iterable[Part]) -> None:
        entries = (
            ("steps", [index, call.kind, call.status, pack], size) for pack, size in _packed(parts)
        )
        self._tools.add(index, entries)

    def add_folded(self, index: int, parts: Iterable[Part]) -> None:
        """The body of a step that is no call. Searches skip it, since the prose has its text."""
        self._tools.add(index, (("folded", [index, pack], size) for pack, size in _packed(parts)))

    def close(self, riders: Mapping[str, object]) -> dict[str, list[int]]:
        """Write what is left, and return the first step of each chunk. `riders` go in `-p0`."""
        self._prose.flush()
        self._tools.flush()
        starts = {"prose": self._prose.starts or [0], "tools": self._tools.starts}
        write_chunk(self._writer, f"{self._key}-p0", {**self._prose.first, **starts, **riders})
        return starts


def _packed(parts: Iterable[Part]) -> Iterator[tuple[list[Part], int]]:
    pack: list[Part] = []
    size = 0
    for part in parts:
        length = len(part["text"]) + len(part.get("html", "")) + _ENTRY_CHARACTERS
        if pack and size + length > PIECE + CHUNK_CHARACTERS:
            yield pack, size
            pack, size = [], 0
        pack.append(part)
        size += length
    yield pack, size


class _Series:
    """Numbered chunks, each written as soon as it is full."""

    def __init__(self, prefix: str, writer: Writer, hold_first: bool) -> None:
        self.starts: list[int] = []
        self.first: dict[str, list[Any]] = {"steps": []}
        self._prefix = prefix
        self._writer = writer
        self._hold_first = hold_first
        self._chunk: dict[str, list[Any]] = {}
        self._size = 0

    def add(self, index: int, entries: Iterator[_Entry]) -> None:
        first, second = next(entries), next(entries, None)
        if second is None:
            self._append(index, *first)
            return
        for entry in chain((first, second), entries):
            self.flush()
            self._append(index, *entry)

    def flush(self) -> None:
        if self._hold_first and len(self.starts) == 1:
            self.first = self._chunk or self.first
        elif self._chunk:
            write_chunk(self._writer, f"{self._prefix}{len(self.starts) - 1}", self._chunk)
        self._chunk, self._size = {}, 0

    def _append(self, index: int, name: str, entry: list[Any], size: int) -> None:
        if self._size + size > CHUNK_CHARACTERS:
            self.flush()
        if not self._chunk:
            self._chunk = {"steps": []}
            self.starts.append(index)
        self._chunk.setdefault(name, []).append(entry)
        self._size += size + _ENTRY_CHARACTERS
