"""Private keys, whole or cut off at either end, whatever surrounds each of their lines."""

import re
from collections.abc import Iterable, Iterator

from agentsite.redact.buffer import BOUNDARY
from agentsite.redact.finding import Finding, Search

_LABEL = "[A-Z0-9 ]{0,30}(?:PRIVATE KEY(?: BLOCK)?|Static key V1)"
# How the body of an RSA, PKCS #8, EC, Ed25519 or OpenSSH key starts, for when the header is gone.
_BODY_START = (
    r"MII[\w+/]{3}IBA(?:AK[BC]|DANBgkqhkiG9w0BAQEF)|MHcCAQEEI|MIGHAgEAMBMG|MC4CAQAwBQYDK2V"
    "|b3BlbnNzaC1rZXktdjE"
)
_SEARCH = Search(
    rf"-- ?(?:BEGIN|END) {_LABEL} ?-*|Private-Lines: \d+|(?:{_BODY_START})[\w+/]{{16}}"
)

# Far longer than a 16,384-bit RSA key with a path before each line.
_LONGEST = 64 * 1024
# Lines that may come before or within the body: blank ones, Proc-Type, a note that text was cut.
_GAP = 5

_LINE_BREAK = re.compile(rb"(?:\\{1,8}r|\r)?(?:\n|\\{1,8}n)|%0A|&#10;")
_RUN = re.compile(rb"(?:[A-Za-z0-9+/]|\\/)++=*+")
_LINE_END = re.compile(rb"""[\s"'`,;+\\.)|]*+(?:\xe2\x80\xa6)?$""")
_MARKER = re.compile(rb"--(?: ?BEGIN| ?END) |Private-(?:MAC|Lines)|\xff")

_Span = tuple[int, int]


def find_private_keys(data: bytes) -> Iterator[Finding]:
    done = examined = 0
    for start, end in _SEARCH.spans(data):
        if end <= done:
            continue
        if data.startswith((b"--END", b"-- END"), start):
            floor = max(done, start - _LONGEST)
            floor = max(floor, data.rfind(BOUNDARY, floor, start))
            body = sorted(_body(data, reversed(_lines(data, floor, start)), backwards=True))
            done = end
        else:
            if data.startswith((b"--", b"Private-Lines"), start):
                start = end
            elif start < examined:
                continue
            marker = _MARKER.search(data, start, start + _LONGEST)
            stop = marker.start() if marker else min(len(data), start + _LONGEST)
            body = list(_body(data, _lines(data, start, stop), backwards=False))
            done = body[-1][1] if body else end
            examined = done if body else stop
        if any(last - first >= 16 for first, last in body):
            # Keys of one type share much of their first line.
            identity = data[slice(*body[min(1, len(body) - 1)])]
            for first, last in body:
                yield Finding(first, last, "private-key", identity)


def _lines(data: bytes, start: int, stop: int) -> list[_Span]:
    lines = []
    for line_break in _LINE_BREAK.finditer(data, start, stop):
        lines.append((start, line_break.start()))
        start = line_break.end()
    return [*lines, (start, stop)]


def _body(data: bytes, lines: Iterable[_Span], backwards: bool) -> Iterator[_Span]:
    missed = 0
    short_allowed = False
    for number, (start, end) in enumerate(lines):
        # The last line may be of any length, and a PGP checksum may follow it.
        short_allowed = short_allowed or (backwards and number == 1)
        runs = list(_runs(data, start, end, short_allowed, first=number < 2))
        yield from runs
        missed = 0 if runs else missed + 1
        if missed > _GAP:
            return
        short_allowed = bool(runs) and runs[-1][1] - runs[-1][0] >= 40 and not backwards


def _runs(data: bytes, start: int, end: int, short_allowed: bool, first: bool) -> Iterator[_Span]:
    while end > start and data[end - 1] == ord("-"):
        end -= 1
    for match in _RUN.finditer(data, start, end):
        run, begin = match[0], match.start()
        if run.startswith(b"+") and data[begin - 1] == ord("\n"):  # a diff's marker
            run, begin = run[1:], begin + 1
        last = _LINE_END.match(data, match.end(), end)
        if len(run) >= 40 and (_is_base64(run) or (last and first)):
            short_allowed = True
            yield begin, match.end()
        elif last and run.strip(b"+") and not run.isdigit():
            alone = short_allowed and not re.search(
                rb"[A-Za-z] $", data[max(start, begin - 2) : begin]
            )
            if alone or (short_allowed and run.endswith(b"=")) or _is_base64(run):
                yield begin, match.end()


def _is_base64(run: bytes) -> bool:
    """Unlike a word, a path or a hash, it has many capitals."""
    capitals = sum(65 <= byte <= 90 for byte in run)
    return len(run) >= 16 and capitals >= len(run) / 5 and not (run.isupper() and len(run) < 40)
