"""Writes and reads a portable session's JSON. What is read may come from anyone.

It is written with one request or step to a line, and so is read without being held whole. A file
that some tool has laid out otherwise is read all at once.
"""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

import msgspec
import orjson

from agentsite.errors import AgentsiteError
from agentsite.model import Session
from agentsite.readers.common.jsonl import LINE_LIMIT
from agentsite.readers.common.reader import Stream
from agentsite.readers.portable.header import FORMAT, KEY_END, VERSION, Header

_OPENS_REQUESTS = b',"requests":['
_OPENS_STEPS = b'],"steps":['
ENDING = b"]}"
_BOM = b"\xef\xbb\xbf"

# The list that it is in, the value or None if it is not JSON, its size, and its line if known.
Item = tuple[str, Any, int, int | None]


def write_document(file: IO[bytes], header: Header, session: Session) -> None:
    encode = msgspec.json.Encoder().encode

    def write_list(opening: bytes, items: Iterable[object]) -> None:
        file.write(opening)
        for index, item in enumerate(items):
            file.write(b",\n" if index else b"\n")
            file.write(encode(item))
        file.write(b"\n")

    write_list(encode(header)[:-1] + _OPENS_REQUESTS, session.requests)
    write_list(_OPENS_STEPS, session.steps)
    file.write(ENDING + b"\n")


class Document:
    """Raises an `AgentsiteError` that never quotes the file if the header is not right."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._whole: dict[str, Any] | None = None
        with stream.open() as file:
            first = file.readline(LINE_LIMIT).removeprefix(_BOM)
            self.in_lines = first.rstrip().endswith(_OPENS_REQUESTS)
            if self.in_lines:
                fields = _parse(first + ENDING)
            else:
                fields = self._whole = _parse(_with_rest(first, file))
        self.header = _checked_header(fields)

    def items(self) -> Iterator[Item]:
        """The requests, then the steps."""
        if self._whole is not None:
            for name in ("requests", "steps"):
                values = self._whole.get(name)
                for value in values if isinstance(values, list) else [None]:
                    yield name, value, 0, None
            return
        name = "requests"
        with self._stream.open() as file:
            lines = enumerate(iter(partial(file.readline, LINE_LIMIT), b""), 1)
            for number, line in lines:
                if (line := line.strip()) == _OPENS_STEPS:
                    name = "steps"
                elif number > 1 and line and line != ENDING:
                    yield name, _parse(line.removesuffix(b",")), len(line), number


def _with_rest(start: bytes, file: io.BufferedIOBase) -> bytes:
    data = bytearray()
    for block in chain([start], iter(partial(file.read, 2**20), b"")):
        data += block
        if len(data) > LINE_LIMIT:
            raise AgentsiteError(
                f"this portable session was reformatted, and is over the limit of "
                f"{LINE_LIMIT >> 20} MB for such a file; export it again"
            )
    return bytes(data)


def _parse(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return None


def _checked_header(fields: Any) -> Header:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise AgentsiteError("this portable session is not valid JSON; export it again")
    version = fields.get("version")
    if type(version) is not int or version < 1:
        raise AgentsiteError("this portable session names no version")
    if version > VERSION:
        raise AgentsiteError(
            f"this portable session has format version {version}, and this agentsite reads up to "
            f"version {VERSION}; upgrade agentsite"
        )
    try:
        header = msgspec.convert(fields, Header)
    except msgspec.ValidationError as error:
        raise AgentsiteError(f"this portable session has a bad {place_of(error)}") from None
    session = header.session
    keys = filter(None, (session.key, session.parent, session.forked_from))
    if not all(is_key(key, session.agent) for key in keys):
        raise AgentsiteError("this portable session has a key that is not of its agent")
    turns = session.excerpt and session.excerpt.turns
    lines = [problem.line or 0 for problem in session.problems]
    if (turns and not 1 <= turns[0] <= turns[1] < 2**53) or not all(0 <= n < 2**53 for n in lines):
        raise AgentsiteError("this portable session has a number that is out of range")
    return header


def is_key(key: str, agent: str) -> bool:
    return bool(re.fullmatch(agent + KEY_END, key))


def place_of(error: msgspec.ValidationError) -> str:
    """The field that is wrong. The rest of the message may quote the file."""
    place = re.search(r" - at `\$\.([\w.\[\]]+)`\Z", str(error))
    return f"`{place[1]}`" if place else "field"
