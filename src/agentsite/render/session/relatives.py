"""What a session's page needs to know of the others in its family."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from agentsite.analysis.measure import Analyst
from agentsite.analysis.summary import Summary
from agentsite.model import Session


class Relatives:
    def __init__(
        self, family: Sequence[Session], summaries: Sequence[Summary], analyst: Analyst
    ) -> None:
        self.requests = {session.key: session.requests for session in family}
        self.request_costs = {session.key: analyst.request_costs(session) for session in family}
        # The step of its parent that started each subagent, as parents are written.
        self.spawned_at: dict[str, int] = {}
        self._by_key: dict[str, Summary] = {summary.key: summary for summary in summaries}
        self._subagents: dict[str | None, list[Summary]] = defaultdict(list)
        self._forks: dict[str | None, list[tuple[int | None, Summary]]] = defaultdict(list)
        for session, summary in zip(family, summaries, strict=True):
            self._subagents[session.parent].append(summary)
            if session.forked_from != session.parent:
                self._forks[session.forked_from].append((session.forked_at, summary))

    def summary(self, key: str | None) -> Summary | None:
        """None if the site lacks that session."""
        return self._by_key.get(key or "")

    def summaries(self, keys: Iterable[str]) -> list[Summary]:
        return [self._by_key[key] for key in keys if key in self._by_key]

    def subagents(self, key: str) -> list[Summary]:
        return sorted(self._subagents.get(key, ()), key=lambda each: each.started_at or 0)

    def forks(self, key: str) -> list[Summary]:
        return [fork for _, fork in self._forks.get(key, ())]

    def forks_by_last_shared_step(self, key: str) -> dict[int, list[Summary]]:
        places: dict[int, list[Summary]] = {}
        for shared, fork in self._forks.get(key, ()):
            if shared:
                places.setdefault(shared - 1, []).append(fork)
        return places
