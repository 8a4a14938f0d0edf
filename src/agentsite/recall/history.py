"""The sessions that may be consulted, and their text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from math import inf
from typing import NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.build.library import Library, Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.errors import AgentsiteError
from agentsite.recall.hits import Hit, find_hits
from agentsite.recall.query import Query
from agentsite.search.full_text import Block, DamagedTextError, Row, read_blocks


class Message(NamedTuple):
    """One step. Its text is decoded only when asked for."""

    block: Block
    row: Row

    @property
    def text(self) -> str:
        return self.block.data[self.row.start : self.row.end].decode()


class History:
    """Get one from `open_history`. Hidden sessions are not in it."""

    def __init__(self, library: Library, most_seconds: float) -> None:
        self.library = library
        self._deadline = time.monotonic() + most_seconds
        # Parents come before their subagents.
        self.summaries = library.selected()
        self._plans = {
            summary.key: plan
            for plan in library.plans
            for summary in library.facts[plan.fingerprint].summaries
        }
        self._tops: dict[str | None, Summary] = {}
        for summary in self.summaries:
            self._tops[summary.key] = self._tops.get(summary.parent, summary)

    def top(self, summary: Summary) -> Summary:
        """The session that a subagent worked for. Any other session is its own."""
        return self._tops[summary.key]

    def newest_first(self) -> list[Summary]:
        """Subagents follow their session."""
        return sorted(
            self.summaries, key=lambda each: (-(self.top(each).ended_at or 0), self.top(each).key)
        )

    def revision(self, summary: Summary) -> str:
        """Changes whenever the session's steps may have."""
        return f"{self._plans[summary.key].fingerprint:x}"

    def hits(self, summary: Summary, query: Query) -> Iterator[Hit]:
        return find_hits(self.blocks(summary), query)

    def best_hits(self, summary: Summary, query: Query) -> Iterator[Hit]:
        """Those with the terms in a row come first."""
        given = set()
        for hit in self.hits(summary, query.phrase) if query.phrase else ():
            given.add(hit.row.step)
            yield hit
        yield from (hit for hit in self.hits(summary, query) if hit.row.step not in given)

    def matching(self, query: Query) -> list[Summary]:
        """The sessions with every term in their title or in one step.

        Those that have the terms in a row come first, and then the most recently active.
        """
        in_row: list[Summary] = []
        scattered: list[Summary] = []
        for summary in self.newest_first():
            found = query.matches(summary.title)
            exact = found and (query.phrase or query).matches(summary.title)
            for block in () if exact else self.blocks(summary):
                if any(find_hits([block], query)):
                    found = True
                    if exact := not query.phrase or any(find_hits([block], query.phrase)):
                        break
            if found:
                (in_row if exact else scattered).append(summary)
        return in_row + scattered

    def messages(self, summary: Summary) -> Iterator[Message]:
        return (Message(block, row) for block in self.blocks(summary) for row in block.rows)

    def blocks(self, summary: Summary) -> Iterator[Block]:
        library, plan = self.library, self._plans[summary.key]
        path = library.cache.full_text_path(plan.fingerprint, summary.key)
        given = 0
        for may_repair in (True, False):
            try:
                for block in islice(read_blocks(path), given, None):
                    if time.monotonic() > self._deadline:
                        raise AgentsiteError(
                            "This search takes too long. Simplify the pattern, or narrow it down."
                        )
                    given += 1
                    yield block
                return
            except DamagedTextError:
                if may_repair:
                    library.job()(plan)
        raise AgentsiteError(f"{path} cannot be read, even after writing it again.")


@contextmanager
def open_history(scope: Scope, reporter: Reporter, most_seconds: float = inf) -> Iterator[History]:
    """Takes in new logs first, and holds the archive's lock. `most_seconds` limits reading text."""
    with open_library(scope, reporter) as library:
        yield History(library, most_seconds)
