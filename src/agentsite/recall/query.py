"""What to look for. RE2 does all the matching, so no query takes more than linear time."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize

import re2

from agentsite.errors import AgentsiteError

Mode = Literal["terms", "substring", "regex"]
Span = tuple[int, int]

LONGEST_QUERY = 10_000
MOST_TERMS = 50

_TERM = re.compile(r'(?<!\S)["“]([^"”]+)["”](?!\S)|(\S+)')
# Scripts from here on, such as Chinese, have no spaces between words.
_UNSPACED = "\u2e80"
_LONGEST_CHARACTER = 4


class Term:
    def __init__(self, pattern: str, is_regex: bool, case_sensitive: bool, whole: bool) -> None:
        options = re2.Options()
        options.case_sensitive = case_sensitive
        options.longest_match = whole
        options.never_capture = True
        options.log_errors = False
        if pattern.isascii() and not is_regex:
            # In Unicode, k and s have a third case, which keeps RE2 from skipping ahead.
            options.encoding = re2.Options.Encoding.LATIN1
        self._is_regex, self._whole = is_regex, whole
        try:
            self._pattern = re2.compile(f"(?m){pattern}".encode(), options)
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
            raise AgentsiteError(f"That is no RE2 regular expression: {reason}") from None

    def first(self, data: bytes, start: int, end: int) -> Span | None:
        while start <= end and (match := self._pattern.search(data, start, end)):
            span: Span = match.span()
            if not (self._whole and (_joins(data, span[0]) or _joins(data, span[1]))):
                return span
            # Trying inside a match of unbounded length could take quadratic time.
            start = max(span[0] + 1, span[1] if self._is_regex else 0)
        return None

    def spans(self, data: bytes, start: int, end: int) -> Iterator[Span]:
        while span := self.first(data, start, end):
            yield span
            start = max(span[0] + 1, span[1])


class Query(NamedTuple):
    # All must match. The longest comes first, as it is likely to be the rarest.
    terms: list[Term]
    # For several terms, all of them in a row.
    phrase: "Query | None" = None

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
    if len(text) > LONGEST_QUERY:
        raise AgentsiteError(f"The query is longer than {LONGEST_QUERY:,} characters.")
    text = text.encode(errors="replace").decode()
    terms = [words for phrase, word in _TERM.findall(text) if (words := (phrase or word).split())]
    if not (terms if mode == "terms" else text):
        raise AgentsiteError("The query is empty.")

    def term(pattern: str) -> Term:
        return Term(pattern, mode == "regex", case_sensitive, whole_words)

    if mode != "terms":
        return Query([term(text if mode == "regex" else _literal(text))])
    if len(terms) > MOST_TERMS:
        raise AgentsiteError(f"The query has more than {MOST_TERMS} words and phrases.")
    patterns = [r"\s+".join(map(_literal, words)) for words in terms]
    phrase = Query([term(r"\s+".join(patterns))]) if len(terms) > 1 else None
    return Query(list(map(term, sorted(dict.fromkeys(patterns), key=len, reverse=True))), phrase)


def _literal(text: str) -> str:
    """With its accents composed or not: macOS spells file names the second way."""
    spellings = dict.fromkeys([text, normalize("NFC", text), normalize("NFD", text)])
    return f"(?:{'|'.join(map(re2.escape, spellings))})"


def _joins(data: bytes, place: int) -> bool:
    """Whether one word goes on across this place."""
    before = data[max(place - _LONGEST_CHARACTER, 0) : place].decode(errors="ignore")[-1:]
    after = data[place : place + _LONGEST_CHARACTER].decode(errors="ignore")[:1]
    return all((each.isalnum() or each == "_") and each < _UNSPACED for each in (before, after))
