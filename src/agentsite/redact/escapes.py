"""Secrets in text that was escaped for a URL, for HTML or for a shell's quotes."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from agentsite.redact.buffer import BOUNDARY
from agentsite.redact.finding import Finding, Rule, Search
from agentsite.redact.names import STEMS

_ESCAPE = (
    r"%(?:25)?(?:0[9ADad]|[2-7][0-9A-Fa-f])|&(?:quot|apos|[lg]t|amp|#3[49]|#x2[27]);"
    r"""|\\u00(?:2[267]|3[c-eC-E])|'"'"'|'\\''"""
)
_ESCAPES = re.compile(f"({_ESCAPE})".encode())
_SEARCH = Search(
    rf"(?i:{STEMS}|bearer|curl|mysql)[\w-]*[\w :=,(\\\"]*(?:{_ESCAPE})"
    r"|%(?:25)?3A%(?:25)?2F[\w.%-]*40"
)
_AROUND, _LONGEST = 120, 4096


def find_escaped(rules: tuple[Rule, ...], data: bytes) -> Iterator[Finding]:
    """Runs `rules` on an unescaped copy of the text around each name that an escape follows."""
    windows: list[list[int]] = []
    for start, end in _SEARCH.spans(data):
        floor = max(0, start - _AROUND)
        start = max(floor, data.rfind(b"\n", floor, start) + 1)
        line_end = data.find(b"\n", end + _AROUND, end + _LONGEST)
        end = min(end + _LONGEST, len(data)) if line_end < 0 else line_end
        if windows and start <= windows[-1][1]:
            windows[-1][1] = end
        else:
            windows.append([start, end])
    for start, end in windows:
        # Where each piece starts in the copy, and in `data`.
        copy, in_copy, in_data = bytearray(BOUNDARY + b"\n"), [], []
        for number, piece in enumerate(_ESCAPES.split(data[start:end])):
            in_copy.append(len(copy))
            in_data.append(start)
            copy += _unescaped(piece) if number % 2 else piece
            start += len(piece)
        text = bytes(copy + b"\n" + BOUNDARY + b"\n")
        for found in (found for rule in rules for found in rule(text)):
            pieces = [(bisect_right(in_copy, at) - 1, at) for at in (found.start, found.end)]
            first, last = (in_data[piece] + at - in_copy[piece] for piece, at in pieces)
            yield Finding(first, last, found.kind)


def _unescaped(escape: bytes) -> bytes:
    """Always one byte."""
    if escape.startswith(b"&"):
        return html.unescape(escape.decode()).encode()
    return b"'" if escape.startswith(b"'") else bytes.fromhex(escape[-2:].decode())
