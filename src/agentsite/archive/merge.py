"""Joins a rewritten log to its archived copy, so that no record of either is lost or doubled."""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import orjson

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.jsonl import LINE_LIMIT
from agentsite.readers.common.reader import Record, Stream

Identify = Callable[[Record], Hashable | None]
_BOM = b"\xef\xbb\xbf"


class Line(NamedTuple):
    data: bytes
    # Equal for two versions of one record, and perhaps for others.
    name: int
    # Equal for two spellings of one record.
    content: int
    # Half a record at the end of the log.
    torn: bool


class Marks(NamedTuple):
    names: "array[int]"
    contents: "array[int]"


def merged(
    old: Stream, new: Stream, identify: Identify, supersede: Callable[[bytes], object]
) -> Iterator[bytes]:
    """The new log's lines, with those that it has lost put back where they stood.

    An old line that a new one changes or completes goes to `supersede`.
    """
    old_marks, new_marks = _marks(old, identify), _marks(new, identify)
    old_identities = _identities(old_marks, new_marks)
    new_identities = _identities(new_marks, old_marks)
    new_contents = dict(zip(new_identities, new_marks.contents, strict=True))
    old_places = {identity: place for place, identity in enumerate(old_identities)}
    old_lines = _lines(old, identify)
    place = 0

    def catch_up(stop: int) -> Iterator[bytes]:
        """Pass the old lines before `stop`, and any lost ones right after them."""
        nonlocal place
        while place < len(old_identities) and (
            place < stop or old_identities[place] not in new_contents
        ):
            line, identity = next(old_lines), old_identities[place]
            place += 1
            if identity not in new_contents and not line.torn:
                yield line.data.rstrip(b"\n") + b"\n"
            elif new_contents.get(identity) != line.content:
                supersede(line.data.rstrip(b"\n") + b"\n")

    yield from catch_up(0)
    for line, identity in zip(_lines(new, identify), new_identities, strict=True):
        if line.torn:
            # It is a record in the making, unless the log was cut in the middle of an old one.
            if not any(other.data.startswith(line.data) for other in _lines(old, identify)):
                yield from catch_up(len(old_identities))
                yield line.data
            break
        yield from catch_up(old_places.get(identity, 0))
        yield line.data.rstrip(b"\n") + b"\n"
        yield from catch_up(old_places.get(identity, -1) + 1)
    yield from catch_up(len(old_identities))


def _marks(stream: Stream, identify: Identify) -> Marks:
    marks = Marks(array("q"), array("q"))
    for line in _lines(stream, identify):
        marks.names.append(line.name)
        marks.contents.append(line.content)
    return marks


def _identities(own: Marks, other: Marks) -> "array[int]":
    """Pairs each line with its equal in the other log, or else with a namesake, in order."""
    equals = Counter(other.contents)
    seen: Counter[int] = Counter()
    identities = array("q")
    for name, content in zip(own.names, own.contents, strict=True):
        equals[content] -= 1
        pairing = content if equals[content] >= 0 else hash((name,))
        seen[pairing] += 1
        identities.append(hash((pairing, seen[pairing])))
    return identities


def _lines(stream: Stream, identify: Identify) -> Iterator[Line]:
    with suppress(DamagedStreamError), stream.open() as file:
        for data in iter(partial(file.readline, LINE_LIMIT), b""):
            data = data.removeprefix(_BOM)
            if not data.strip():
                continue
            try:
                record = orjson.loads(data)
                content = hash(orjson.dumps(record, option=orjson.OPT_SORT_KEYS))
                torn = False
            except (orjson.JSONDecodeError, orjson.JSONEncodeError):
                record, content = None, hash(data.strip())
                torn = not data.endswith(b"\n") and len(data) < LINE_LIMIT
            name = hash((type(record) is dict and identify(record)) or content)
            yield Line(data, name, content, torn)
