"""What to look for. RE2 does all the matching, so no query takes more than linear time."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import re2

from agentsite.errors import AgentsiteError

Mode = Literal["terms", "substring", "regex"]
Span = tuple[int, int]

LONGEST_QUERY = 10_000
MOST_TERMS = 50

_TERM = re.compile(r'(?<!\S)"([^"]+)"(?!\S)|(\S+)')
# Scripts from here on, such as Chinese, have no spaces between words.
_UNSPACED = "\u2e80"
_LONGEST_CHARACTER = 4


class Term:
    def __init__(self, pattern: str, case_sensitive: bool, whole_word: bool, ascii: bool) -> None:
        options = re2.Options()
        options.case_sensitive = case_sensitive
        options.never_capture = True
        options.log_errors = False
        if ascii:
            # In Unicode, k and s have a third case, which keeps RE2 from skipping ahead.
            options.encoding = re2.Options.Encoding.LATIN1
        self._whole_word = whole_word
        try:
            self._pattern = re2.compile(f"(?m){pattern}".encode(errors="replace"), options)
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise AgentsiteError(f"That is no RE2 regular expression: {reason}") from None

    def spans(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        for match in self._pattern.finditer(data, start, end):
            span = match.span()
            if not (self._whole_word and (_joins(data, span[0]) or _joins(data, span[1]))):
                yield span

    def first(self, data: bytes, start: int, end: int) -> Span | None:
        return next(self.spans(data, start, end), None)


class Query(NamedTuple):
    # All must match. The longest comes first, as it is likely to be the rarest.
    terms: list[Term]

    def first(self, data: bytes, start: int, end: int) -> Span | None:
        """Where the first term is, if all are there."""
        span = self.terms[0].first(data, start, end)
        return span if span and all(t.first(data, start, end) for t in self.terms[1:]) else None

    def matches(self, text: str) -> bool:
        data = text.encode(errors="replace")
        return self.first(data, 0, len(data)) is not None

    def each_term(self) -> list["Query"]:
        return [Query([term]) for term in self.terms]


def parse_query(
    text: str, mode: Mode = "terms", case_sensitive: bool = False, whole_words: bool = False
) -> Query:
    """Terms are words and "quoted phrases". Any white space may part the words of a phrase."""
    if not (text.strip() if mode == "terms" else text):
        raise AgentsiteError("The query is empty.")
    if len(text) > LONGEST_QUERY:
        raise AgentsiteError(f"The query is longer than {LONGEST_QUERY:,} characters.")
    text = text.encode(errors="replace").decode()
    if mode == "terms":
        found = dict.fromkeys(phrase.strip() or word for phrase, word in _TERM.findall(text))
        terms = sorted(filter(None, found), key=len, reverse=True)
        if not 0 < len(terms) <= MOST_TERMS:
            raise AgentsiteError(f"A query has 1 to {MOST_TERMS} words.")
        patterns = [r"\s+".join(map(re2.escape, term.split())) for term in terms]
    else:
        patterns = [text if mode == "regex" else re2.escape(text)]
    ascii = mode != "regex" and text.isascii()
    return Query([Term(pattern, case_sensitive, whole_words, ascii) for pattern in patterns])


def _joins(data: bytes, place: int) -> bool:
    """Whether one word goes on across this place."""
    before = data[max(place - _LONGEST_CHARACTER, 0) : place].decode(errors="ignore")[-1:]
    after = data[place : place + _LONGEST_CHARACTER].decode(errors="ignore")[:1]
    return all((each.isalnum() or each == "_") and each < _UNSPACED for each in (before, after))
