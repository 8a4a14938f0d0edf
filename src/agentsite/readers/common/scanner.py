"""Walks the outer levels of a JSON document of any size, one value at a time."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.jsonl import LINE_LIMIT
from agentsite.readers.common.reader import Record

_BLOCK = 2**20
_PADDING = re.compile("[ \t\r\n\xef\xbb\xbf]+")
# An error this near the end of the window may only mean that a value goes on beyond it.
_NEAR_END = 16


class Scanner:
    """Raises `DamagedStreamError` where the document stops being JSON.

    Bytes are taken as Latin-1, so that positions in the text are positions in the file. A value's
    structure and ASCII are therefore right, and anything else must be `decoded` from its bytes.
    """

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self._decoder = json.JSONDecoder(strict=False)
        self._window = ""
        self._at = 0
        self._passed = 0

    def next_is(self, mark: str) -> bool:
        while self._at < len(self._window) or self._read_more():
            if not (padding := _PADDING.match(self._window, self._at)):
                return self._window[self._at] == mark
            self._at = padding.end()
        return False

    def skip(self, mark: str) -> bool:
        found = self.next_is(mark)
        self._at += found
        return found

    def value(self) -> tuple[Any, bytes]:
        """The next value, and its bytes."""
        self.next_is("")
        while True:
            try:
                value, end = self._decoder.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self._window) - _NEAR_END
                if not (near_end or error.msg.startswith("Unterminated")) or not self._read_more():
                    raise self._damaged() from None
                continue
            except (RecursionError, ValueError):
                raise self._damaged() from None
            # A number that reaches the end of the window may have more digits.
            if end < len(self._window) - _NEAR_END or not self._read_more():
                start, self._at = self._at, end
                return value, self._window[start:end].encode("latin-1")

    def names(self) -> Iterator[str]:
        """The names of an object's members. Take each one's value before asking for the next."""
        for _ in self._inside("{", "}"):
            name = decoded(self.value()[1])
            if type(name) is not str or not self.skip(":"):
                raise self._damaged()
            yield name

    def entries(self) -> Iterator[tuple[Any, bytes]]:
        for _ in self._inside("[", "]"):
            yield self.value()

    def _inside(self, opening: str, closing: str) -> Iterator[None]:
        if not self.skip(opening):
            raise self._damaged()
        while not self.skip(closing):
            yield
            if not self.skip(",") and not self.next_is(closing):
                raise self._damaged()

    def _read_more(self) -> bool:
        """The window at least doubles, so that a long value is not decoded over and over."""
        held = len(self._window) - self._at
        if held > LINE_LIMIT:
            raise DamagedStreamError(f"one entry is over the limit of {LINE_LIMIT >> 20} MB")
        if block := self._file.read(max(_BLOCK, held)):
            self._passed += self._at
            self._window, self._at = self._window[self._at :] + block.decode("latin-1"), 0
        return bool(block)

    def _damaged(self) -> DamagedStreamError:
        place = self._passed + self._at
        return DamagedStreamError(f"the JSON is cut short or damaged after byte {place:,}")


def decoded(raw: bytes) -> Any:
    """The value of some JSON, even an object with half a surrogate pair in it. None if not JSON."""
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError:
        from agentsite.readers.common.salvage import salvage

        text = raw.decode("utf-8-sig", errors="replace").strip()
        value, start, _ = next(salvage(text, lambda record: True), (None, 0, 0))
        return None if start else value


def leading_fields(head: bytes) -> Record:
    """The members that start in these bytes, of an object or a list's first. A cut one is None."""
    fields: Record = {}
    scanner = Scanner(io.BytesIO(head))
    with suppress(DamagedStreamError):
        scanner.skip("[")
        for name in scanner.names():
            fields[name] = None
            fields[name] = decoded(scanner.value()[1])
    return fields
