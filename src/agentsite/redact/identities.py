"""What says who and where someone is: e-mail addresses, user names and host names."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from agentsite.redact.buffer import encode
from agentsite.redact.finding import Finding, Search
from agentsite.redact.known import STARTS_WORD
from agentsite.redact.ordinary_names import is_ordinary

_LETTER = r"(?:[A-Za-z0-9]|[\xc3-\xdf][\x80-\xbf])"
_LABEL = rf"{_LETTER}(?:{_LETTER}|-)*"
_EMAIL = Search(rf"{_LETTER}(?:{_LETTER}|[._+-]|%2[Bb])*(?:@|%40)(?:{_LABEL}\.)+[A-Za-z]{{2,}}")
# A git remote's fixed account, and files such as icon@2x.png.
_NO_EMAIL = re.compile(
    rb"git@.*|.*\.(?:png|jpe?g|gif|webp|avif|svg|[cm]?[jt]sx?|css|json|html|patch|tgz|service)",
    re.IGNORECASE,
)
# The name before an address in git's output. An agent signs with a `noreply` one, and is no person.
_AUTHOR = re.compile(rb"(?:Author|Commit|Tagger|-[Bb]y): +([^\s<>\[][^\n<>\\]*?) <\Z")
# What macOS and Windows call a new machine. The first usually holds its owner's name.
_DEFAULT_HOST = Search(
    r"(?:[A-Za-z0-9]+-)+(?:MacBook(?:-Pro|-Air)?|MBP|iMac|Mac-mini|Mac-Studio)(?:-\d+)?(?:\.local)?"
    r"|(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}"
)
_HOST_AFTER_USER = re.compile(
    rb"@((?!(?:latest|next|beta|canary|main|master|localhost|sha256|v\d)\b)[A-Za-z][\w-]*)"
    rb"(?=[\s:\]'\"]|\\n)"
)
# Where even an ordinary word is a name: after these, or as the whole of a command's output.
_LOOK_BACK = 40
_BEFORE = {
    "user": re.compile(
        rb"(?:\b(?:USER|USERNAME|LOGNAME|SUDO_USER)=[\"']?|\b[ug]id=\d+\(|(?<![\w/])~"
        rb"|[-r][-w][-xsStT][@+.]? +\d+ +(?:\w+ +)?)\Z"
    ),
    "host": re.compile(rb"(?:\b(?:HOST|HOSTNAME|COMPUTERNAME)=[\"']?|\w@|\b(?:Linux|Darwin) )\Z"),
}
_WINDOW = 2**18
_LONGEST_NAME = 1024
_ENDS_TEXT = re.compile(rb"\r?\n\n\xff")


def _find_emails(data: bytes) -> Iterator[Finding]:
    if b"@" not in data and b"%40" not in data:
        return
    for start, end in _EMAIL.spans(data):
        before = data[start - 1 : start]
        if before == b"\\" and data[start] in b"nrt":
            start += 1
        elif before == b"%" and re.match(rb"[0-9A-F]{2}", data[start : start + 2]):
            start += 2
        if data[start] not in b"@%" and not _NO_EMAIL.fullmatch(data, start, end):
            yield Finding(start, end, "email")
            is_person = before == b"<" and not data.startswith(b"noreply@", start)
            if is_person and (author := _AUTHOR.search(data, max(0, start - 100), start)):
                yield Finding(*author.span(1), "user")


class Identities:
    """`vocabulary` holds lower-case words that the sessions need, such as their agents' names."""

    def __init__(
        self, users: Iterable[str], hosts: Iterable[str], vocabulary: Iterable[str] = ()
    ) -> None:
        vocabulary = frozenset(vocabulary)
        # For each spelling, its kind and whether it is also an ordinary word.
        spellings: dict[bytes, tuple[str, bool]] = {}
        for kind, names in (("user", users), ("host", hosts)):
            for name in sorted(filter(None, names)):
                ordinary = is_ordinary(name) or name.lower() in vocabulary
                for spelling in _spellings(name):
                    spellings.setdefault(encode(spelling).lower(), (kind, ordinary))
        self._traits = list(spellings.values())
        self._automaton = BytesAhoCorasick(list(spellings), MatchKind.LeftmostLongest)

    def find(self, data: bytes) -> Iterator[Finding]:
        """Findings may overlap, and come in no order."""
        yield from _find_emails(data)
        for start, end in _DEFAULT_HOST.spans(data):
            escaped = data[start - 1 : start] == b"\\"
            yield Finding(start + escaped, end, "host")
        for index, start, end in self._occurrences(data):
            kind, ordinary = self._traits[index]
            if not _is_word(data, start, end):
                continue
            host = _HOST_AFTER_USER.match(data, end) if kind == "user" else None
            if host:
                yield Finding(*host.span(1), "host")
            if host or not ordinary or _stands_as_name(data, start, end, kind):
                yield Finding(start, end, kind)

    def _occurrences(self, data: bytes) -> Iterator[tuple[int, int, int]]:
        """A window at a time, since a name of one letter may be found at every byte."""
        offset = 0
        while offset < len(data):
            window, done = data[offset : offset + _WINDOW + _LONGEST_NAME].lower(), _WINDOW
            for index, start, end in self._automaton.find_matches_as_indexes(window):
                if start < _WINDOW and not window[end : end + 1].isalnum():
                    done = max(done, end)
                    yield index, offset + start, offset + end
            offset += done


def _spellings(name: str) -> list[str]:
    parts = re.split(r"[ ._-]+", name)
    joined = [separator.join(parts) for separator in (" ", ".", "_", "-", "")]
    forms = [name, *joined] if all(parts) else [name]
    cased = [change(form) for form in forms for change in (str.lower, str.title, str.upper)]
    return [*forms, *cased, quote(name)]


def _is_word(data: bytes, start: int, end: int) -> bool:
    if not STARTS_WORD.match(data, start) or data[end : end + 1].isalnum():
        return False
    # Neither a mask's own words, nor part of a word with accents.
    in_mask = re.search(rb"\[REDACTED:[a-z0-9-]*\Z", data[max(0, start - _LOOK_BACK) : start])
    accented = b"\xc3" <= data[end : end + 1] <= b"\xdf" or (
        start > 1 and 0xC3 <= data[start - 2] <= 0xDF
    )
    return not (in_mask or accented or data.startswith(b"[REDACTED:", max(0, start - 1)))


def _stands_as_name(data: bytes, start: int, end: int, kind: str) -> bool:
    if data.endswith(b"\xff\n", 0, start) and _ENDS_TEXT.match(data, end):
        return True
    return bool(_BEFORE[kind].search(data, max(0, start - _LOOK_BACK), start))
