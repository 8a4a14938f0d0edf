"""Streams the records of a JSON Lines log, whatever state it is in."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import orjson

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.reader import Record, Stream

LINE_LIMIT = 256 * 2**20
HEAD_RECORDS = 200
# How much damage is read in search of a log's first records.
_HEAD_DAMAGE = 2**20
_BLOCK = 4 * 2**20
# After every so many lines without a record, the next ones are taken in bulk if they can be.
_LONG_GAP = 1000
# The rest of a line, from its first character that is more than padding between records.
_CONTENT = re.compile(r"[^\s\ufeff,\[\]].*", re.ASCII)

# Takes what is wrong, and the number of the line.
Report = Callable[[str, int], None]


def _ignore(message: str, line: int) -> None:
    pass


class RecordLines:
    """Iterates over a stream's records, and reports each line that held something else."""

    def __init__(
        self,
        stream: Stream,
        is_record: Callable[[Record], bool],
        report: Report = _ignore,
        damage_limit: int = LINE_LIMIT,
    ) -> None:
        # Where the latest record was, and how long.
        self.line = 0
        self.size = 0
        # The log stops in the middle of a record, as it does while it is being written.
        self.unfinished = False
        self._stream = stream
        self._is_record = is_record
        self._report = report
        self._damage_limit = damage_limit

    def __iter__(self) -> Iterator[Record]:
        try:
            yield from self._records()
        except DamagedStreamError as error:
            self._report(f"nothing after this line can be read: {error}", self.line)

    def _records(self) -> Iterator[Record]:
        # Neighbouring bad lines are salvaged together: a record may be broken across them.
        damaged = bytearray()
        number = first_damaged = 0
        with self._stream.open() as file:
            while line := file.readline(LINE_LIMIT):
                number += 1
                try:
                    record = orjson.loads(line) if len(line) > 3 else None  # errors are slow
                except orjson.JSONDecodeError:
                    record = None
                if type(record) is dict and record:
                    if damaged:
                        yield from self._salvage(damaged, first_damaged)
                    self.line, self.size = number, len(line)
                    del line
                    yield record
                    del record
                    continue
                if len(line) == LINE_LIMIT:
                    yield from self._salvage(damaged, first_damaged)
                    self._report(f"the line is over the limit of {LINE_LIMIT >> 20} MB", number)
                    _skip_line(file, line)
                    continue
                in_long_gap = (number - self.line) % _LONG_GAP == 0
                more = _lines_without_records(file) if in_long_gap else b""
                if damaged or not line.isspace() or more.strip():
                    first_damaged = first_damaged if damaged else number
                    damaged += line
                    damaged += more
                number += more.count(b"\n")
                del line
                if len(damaged) > self._damage_limit:
                    yield from self._salvage(damaged, first_damaged)
                    if self._damage_limit < LINE_LIMIT:
                        return
        yield from self._salvage(damaged, first_damaged, at_end=True)

    def _salvage(self, damaged: bytearray, line: int, at_end: bool = False) -> Iterator[Record]:
        if not damaged:
            return
        from agentsite.readers.common.salvage import salvage

        if line == 1 and damaged.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._report("the file is UTF-16; save it as UTF-8", line)
            damaged.clear()
            return
        text = damaged.decode(errors="replace")
        bad_bytes = text.count("\ufffd") > damaged.count("\ufffd".encode())
        damaged.clear()
        position = 0
        for record, start, end in salvage(text, self._is_record):
            self.line = line = self._report_lost(text, position, start, line)
            self.size = end - start
            if bad_bytes and text.find("\ufffd", start, end) >= 0:
                self._report("bytes that are not UTF-8 were replaced", line)
            yield record
            line += text.count("\n", start, end)
            position = end
        last_line = max(text.rfind("\n") + 1, position)
        last = _CONTENT.search(text, last_line)
        self.unfinished = bool(at_end and last and text[last.start()] == "{")
        self._report_lost(text, position, last_line if self.unfinished else len(text), line)

    def _report_lost(self, text: str, start: int, stop: int, line: int) -> int:
        """Report each line in this part that holds anything, and return the number of the last."""
        for content in _CONTENT.finditer(text, start, stop):
            line += text.count("\n", start, start := content.start())
            self._report("not a whole JSON record", line)
        return line + text.count("\n", start, stop)


def _lines_without_records(file: io.BufferedIOBase) -> bytes:
    """Many at once, as a small compressed file can hold a billion blank lines."""
    ahead = file.peek() if isinstance(file, io.BufferedReader) else b""
    quote = ahead.find(b'"')
    return file.read(ahead.rfind(b"\n", 0, len(ahead) if quote < 0 else quote) + 1)


def _skip_line(file: io.BufferedIOBase, part: bytes) -> None:
    while part and not part.endswith(b"\n"):
        part = file.readline(_BLOCK)


def first_records(
    stream: Stream,
    is_record: Callable[[Record], bool],
    report: Report = _ignore,
    most: int = HEAD_RECORDS,
) -> Iterator[Record]:
    """The records at the start of a log, which say whose it is."""
    return islice(RecordLines(stream, is_record, report, _HEAD_DAMAGE), most)


def blocks(stream: Stream) -> Iterator[bytes]:
    """The stream in large pieces that end with a line, unless the line is longer than a piece."""
    with suppress(DamagedStreamError), stream.open() as file:
        while block := file.read(_BLOCK):
            yield block if len(block) < _BLOCK else block + file.readline(_BLOCK)
