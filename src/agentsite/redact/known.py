"""The secrets found so far, to count them and to find them again in any spelling."""

import base64
import binascii
import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from agentsite.redact.finding import Finding
from agentsite.redact.values import is_everyday, looks_random

# These say where a secret stood. A kind that says what it is replaces them.
VAGUE_KINDS = frozenset(["api-key", "authorization", "cookie", "password", "secret", "token"])
STARTS_WORD = re.compile(rb"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})")
# A shorter secret could be part of an innocent word, number or hash.
_DISTINCTIVE = 12
# A long generated secret is also looked for in overlapping pieces, in case it was cut or wrapped.
_PIECE, _STRIDE = 12, 5


class _Sought(NamedTuple):
    kind: str
    # For a piece: the whole secret, and where the piece starts in it.
    whole: bytes = b""
    offset: int = 0


class KnownSecrets:
    """`vocabulary` holds lower-case names that stay readable even if one is also a password."""

    def __init__(
        self, vocabulary: Iterable[str] = (), values: Mapping[str, str] | None = None
    ) -> None:
        # The kind of each secret, and of each form of one that is looked for again.
        self.distinct: dict[str, str] = {}
        self.values = dict(values or {})
        self._vocabulary = frozenset(vocabulary)
        self._automaton: BytesAhoCorasick | None = None
        self._sought: list[_Sought] = []

    @staticmethod
    def best_kinds(tables: Iterable[Mapping[str, str]]) -> dict[str, str]:
        """Several tables of kinds as one, whatever their order."""
        kinds: dict[str, str] = {}
        for value, kind in sorted({item for table in tables for item in table.items()}):
            _keep_best(kinds, value, kind)
        return kinds

    def learn(self, data: bytes, findings: Iterable[Finding]) -> None:
        """Take in sorted findings. One that lies inside another is not counted."""
        covered = 0
        for start, end, kind, part_of in findings:
            value = data[start:end].decode(errors="replace")
            decoded = _decoded(value)
            if end > covered:
                _keep_best(self.distinct, part_of.decode() if part_of else decoded, kind)
                covered = end
            if part_of and len(value) < 2 * _DISTINCTIVE:
                continue
            for form in (value, decoded):
                _keep_best(self.values, form, kind)
            if kind == "authorization" and (password := _basic_password(value)):
                _keep_best(self.values, password, "password")
            self._automaton = None

    def counts(self) -> dict[str, int]:
        return dict(sorted(Counter(self.distinct.values()).items()))

    def find(self, data: bytes) -> Iterator[Finding]:
        """Every recurrence, in time that does not depend on the number of secrets."""
        if not self.values:
            return
        self._automaton = self._automaton or self._build()
        done = 0
        for index, start, end in self._automaton.find_matches_as_indexes(data):
            kind, whole, offset = self._sought[index]
            if not whole:
                if end - start >= _DISTINCTIVE or not _inside_word(data, start, end):
                    yield Finding(start, end, kind)
            elif end > done:
                start, done = _grown(data, start, done, whole, offset)
                if looks_random(data[start:done].decode()):
                    yield Finding(start, done, kind)

    def _build(self) -> BytesAhoCorasick:
        kinds: dict[str, str] = {}
        sought: dict[bytes, _Sought] = {}
        for value, kind in self.values.items():
            if is_everyday(value) or value.lower() in self._vocabulary:
                continue
            for spelling in _spellings(value):
                _keep_best(kinds, spelling, kind)
            # Sessions that began together have much of their ids in common.
            if kind != "session" and len(value) >= 2 * _PIECE and looks_random(value):
                whole = value.encode()
                for offset in range(0, len(whole) - _PIECE + 1, _STRIDE):
                    sought[whole[offset : offset + _PIECE]] = _Sought(kind, whole, offset)
        sought |= {text.encode(errors="replace"): _Sought(kind) for text, kind in kinds.items()}
        self._sought = list(sought.values())
        return BytesAhoCorasick(
            list(sought), MatchKind.LeftmostLongest, Implementation.ContiguousNFA
        )


def _grown(data: bytes, start: int, floor: int, whole: bytes, offset: int) -> tuple[int, int]:
    """As much of `whole` as there is around its piece at `start`."""
    shift, end = start - offset, start + _PIECE
    while start > max(shift, floor) and data[start - 1] == whole[start - 1 - shift]:
        start -= 1
    while end < min(len(data), shift + len(whole)) and data[end] == whole[end - shift]:
        end += 1
    return start, end


def _keep_best(kinds: dict[str, str], value: str, kind: str) -> None:
    if kinds.setdefault(value, kind) in VAGUE_KINDS and kind not in VAGUE_KINDS:
        kinds[value] = kind


def _inside_word(data: bytes, start: int, end: int) -> bool:
    value = data[start:end]
    if len(value) >= 8 and not (value.isalpha() or value.isdigit()):
        return False
    return not STARTS_WORD.match(data, start) or data[end : end + 1].isalnum()


def _decoded(value: str) -> str:
    """The secret itself, if it was found in a JSON string, a URL or XML."""
    try:
        if "'" in value and value != (unquoted := re.sub(r"""'"'"'|'\\''""", "'", value)):
            return unquoted
        if "\\" in value:
            return str(json.loads(f'"{value}"')).encode(errors="replace").decode()
        return html.unescape(value) if "&amp;" in value else unquote(value, errors="strict")
    except ValueError:
        return value


def _spellings(value: str) -> list[str]:
    spellings = [value]
    if len(value) >= 8:
        spellings.append(base64.b64encode(value.encode()).decode().rstrip("="))
    if len(value) >= _DISTINCTIVE:
        # Among other data, base64 has three spellings, whose ends depend on their neighbours.
        for skipped in range(3):
            data = value.encode()[skipped:]
            spellings.append(base64.b64encode(data[: len(data) // 3 * 3]).decode())
    if re.fullmatch(r"[A-Za-z0-9_.-]+", value):
        return spellings
    escaped = json.dumps(value)[1:-1]
    encoded = quote(value, safe="")
    return [
        *spellings,
        escaped,
        escaped.replace("/", "\\/"),
        re.sub("[&<>]", lambda match: f"\\u{ord(match[0]):04x}", escaped),
        json.dumps(value, ensure_ascii=False)[1:-1],
        json.dumps(escaped)[1:-1],
        encoded,
        re.sub("%..", lambda match: match[0].lower(), encoded),
        quote(value),
        quote(value, safe="!*'()"),
        quote_plus(value),
        html.escape(value),
        html.escape(value, quote=False),
        repr(value)[1:-1],
        value.replace("'", "'\\''"),
        value.replace("'", "'\"'\"'"),
        re.sub(r"([!$&*?#() ])", r"\\\1", value),
    ]


def _basic_password(credentials: str) -> str:
    try:
        return base64.b64decode(credentials, validate=True).decode().partition(":")[2]
    except (binascii.Error, ValueError):
        return ""
