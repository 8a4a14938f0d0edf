"""Recovers whole records from text that is not one clean JSON object."""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from agentsite.readers.common.reader import Record

# Inside a JSON string the quotes would be escaped, so this finds only the starts of objects.
_OBJECT_START = re.compile(r'\{\s*"[\w$-]+"\s*:')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?P<open>\{)|(?P<close>\})', re.S)
_SURROGATE = re.compile("[\ud800-\udfff]")
_FIRST_WINDOW = 2048
# Python refuses about 1,000 levels, and so many cannot open in fewer characters than this.
_TOO_DEEP_SKIP = 500

_decoder = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,
    parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
)


def salvage(damaged: str, is_record: Callable[[Record], bool]) -> Iterator[tuple[Record, int, int]]:
    """Each whole record with its start and end. `is_record` tells one from a part of another."""
    position = 0
    # Objects that were still open where an attempt failed would fail there too.
    doomed: set[int] = set()
    while match := _OBJECT_START.search(damaged, position):
        start = match.start()
        position = start + 1
        if start in doomed:
            continue
        try:
            value, length = _decode_at(damaged, start)
        except RecursionError:
            position = start + _TOO_DEEP_SKIP
            continue
        if value is None:
            doomed.update(_left_open(damaged, start, start + length))
        else:
            position = start + length
            if is_record(value):
                yield value, start, position


def _left_open(damaged: str, start: int, stop: int) -> list[int]:
    opened = []
    for token in _STRING_OR_BRACE.finditer(damaged, start, stop):
        if token.lastgroup == "open":
            opened.append(token.start())
        elif token.lastgroup == "close" and opened:
            opened.pop()
    return opened


def _decode_at(damaged: str, start: int) -> tuple[Any, int]:
    """The object at `start` and its length, or None and how far the attempt got."""
    # A decoding error costs time in proportion to its position, so decode a growing window.
    size = _FIRST_WINDOW
    while True:
        window = damaged[start : start + size]
        try:
            value, length = _decoder.raw_decode(window)
            valid_unicode = _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))
            return orjson.loads(valid_unicode), length
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or error.pos > size - 16
            if not ran_out or len(window) < size:
                return None, error.pos
        size *= 8
