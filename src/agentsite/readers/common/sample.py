"""A look at an unknown file, for readers to recognise. Each part is read once, if asked for."""

import os
from contextlib import suppress
from functools import cached_property
from itertools import islice

from agentsite.errors import DamagedStreamError
from agentsite.model import Problem
from agentsite.readers.common.database import snapshot
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.reader import FileStream, Record
from agentsite.readers.common.scanner import leading_fields

_HEAD_BYTES = 2**16
_RECORDS = 30
_NOT_LINES = (b"SQLite format 3", b"PK\x03\x04")


class Sample:
    def __init__(self, path: str) -> None:
        self.path = path
        self.name = os.path.basename(path).lower()
        # The first and last thing that kept `records` from being read.
        self.damage: list[Problem] = []

    @cached_property
    def head(self) -> bytes:
        """The first bytes, without a byte order mark."""
        with suppress(DamagedStreamError), FileStream(self.path).open() as file:
            return file.read1(_HEAD_BYTES)[:_HEAD_BYTES].removeprefix(b"\xef\xbb\xbf")
        return b""

    @cached_property
    def records(self) -> list[Record]:
        """The first JSON Lines records. Only the head of a large JSON document is looked at."""

        def report(message: str, line: int) -> None:
            self.damage[1:] = [Problem(self.path, message, line)]

        one_document = self.name.endswith(".json") and b"}\n{" not in self.head.replace(b"\r", b"")
        if self.head.startswith(_NOT_LINES) or (one_document and len(self.head) >= _HEAD_BYTES - 3):
            return []
        lines = first_records(FileStream(self.path), lambda record: True, report)
        return list(islice(lines, _RECORDS))

    @cached_property
    def fields(self) -> Record:
        """The members that start in `head`, of a JSON document or of the first entry of a list."""
        return leading_fields(self.head)

    @cached_property
    def tables(self) -> frozenset[str]:
        """The tables of a SQLite database."""
        if not self.head.startswith(_NOT_LINES[0]):
            return frozenset()
        try:
            with snapshot(self.path) as database:
                rows = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
                return frozenset(name for (name,) in rows)
        except DamagedStreamError as error:
            self.damage.append(Problem(self.path, str(error)))
            return frozenset()
