"""Lays a shard's sections out as Pagefind indexes, each small enough to build in bounded memory.

A volume is a single Pagefind page, and a token's position in it tells the section. Pagefind keeps
a table of words for every page, so a page for each session takes twice the time.
"""

from collections.abc import Iterator, Mapping

from agentsite.search.document import IndexText, Section
from agentsite.search.words import ended

# Bytes that Pagefind needs, as measured, for each byte, each token and each distinct token.
BYTE_COST = 10
TOKEN_COST = 130
DISTINCT_TOKEN_COST = 900
MEMORY_BUDGET = 200 * 2**20


class Volume:
    def __init__(self) -> None:
        self.keys: list[str] = []
        # Five numbers for each section: its length, its session's place in `keys`, its field, and
        # its first and last step.
        self.sections: list[int] = []
        self._lines: list[bytes] = []
        self._cost = 0
        self._distinct: set[bytes] = set()

    def add(self, key: str, section: Section) -> None:
        if self.keys[-1:] != [key]:
            self.keys.append(key)
        tokens = section.tokens.split()
        self.sections += (len(tokens), len(self.keys) - 1, section.field)
        self.sections += (section.first_step, section.last_step)
        self._lines.append(b" ".join(ended(tokens)))
        self._cost += len(self._lines[-1]) * BYTE_COST + len(tokens) * TOKEN_COST
        self._distinct.update(tokens)

    @property
    def is_full(self) -> bool:
        return self._cost + len(self._distinct) * DISTINCT_TOKEN_COST >= MEMORY_BUDGET

    def take_text(self) -> str:
        """The page's text. Only `keys` and `sections` are kept."""
        text = b" ".join(self._lines).decode()
        self._lines, self._distinct = [], set()
        return text


def fill_volumes(texts: Mapping[str, IndexText]) -> Iterator[Volume]:
    """`texts` is by session key. One session may span volumes."""
    volume = Volume()
    for key, text in texts.items():
        for section in text.sections:
            volume.add(key, section)
            if volume.is_full:
                yield volume
                volume = Volume()
    if volume.keys:
        yield volume
