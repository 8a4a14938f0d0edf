"""Counts Copilot CLI's tokens, which releases record in three overlapping ways.

New releases log each request. Older ones log only each reply's output, and a running total by
model when the program exits, which does not say what part was a subagent's.
"""

from agentsite.model import Request, Session
from agentsite.readers.common.anthropic import model_id
from agentsite.readers.common.reader import Record
from agentsite.readers.common.usage import TokenNames
from agentsite.readers.common.values import count, table

_COUNTS = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
TOKENS = TokenNames(*_COUNTS, input_includes_cache=True)


class Ledger:
    def __init__(self, session: Session) -> None:
        # Each request is being logged, so the other figures only repeat them.
        self.itemised = False
        self._session = session
        self._totals: dict[str, list[int]] = {}
        # By model, the requests since the last total. Only their output is known.
        self._open: dict[str | None, list[Request]] = {}

    def reply(self, output: int, at: float | None, model: str | None) -> None:
        request = Request(
            at=at, model=model, step=len(self._session.steps), output=output, output_only=True
        )
        self._open.setdefault(model, []).append(request)
        if output:
            self._session.requests.append(request)

    def total(self, metrics: Record, at: float | None, inherited: bool = False) -> None:
        for name, entry in metrics.items():
            usage, model = table(table(entry).get("usage")), model_id(name)
            calls = count(table(table(entry).get("requests")).get("count"))
            now = [calls, *(count(usage.get(field)) for field in _COUNTS)]
            before = self._totals.get(name, [0] * len(now))
            self._totals[name] = now
            replies = self._open.get(model, [])
            added = [new - old for new, old in zip(now, before, strict=True)]
            # The total starts again after a rewind, and in some releases after a resume.
            if min(added) < 0 or added[0] < calls == len(replies):
                added = now
            if any(added[1:]) and not (inherited or self.itemised):
                self._settle(added, replies, at, model)
        self._open.clear()
        self.itemised = False

    def _settle(
        self, added: list[int], replies: list[Request], at: float | None, model: str | None
    ) -> None:
        """Give what the replies do not account for to the last of them."""
        calls, *counts = added
        covered = replies[-calls:]
        (rest,) = TOKENS.request(dict(zip(_COUNTS, counts, strict=True)), at, model, 0)
        last = (
            covered[-1] if covered else Request(at=at, model=model, step=len(self._session.steps))
        )
        if not last.output:
            self._session.requests.append(last)
        last.output += max(rest.output - sum(reply.output for reply in covered), 0)
        last.input, last.cache_read = rest.input, rest.cache_read
        last.cache_write = rest.cache_write
        for reply in covered:
            reply.output_only = False
        last.context = rest.context if calls == 1 else None
