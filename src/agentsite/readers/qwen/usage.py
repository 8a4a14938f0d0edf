"""Counts each of Qwen Code's requests once.

A reply carries its own usage. A session's telemetry repeats that, and its subagents' too, but is
also the only record of requests that gave no reply, such as those for a title or a summary.
"""

from collections import defaultdict, deque
from typing import Any

from agentsite.model import Request, Session
from agentsite.readers.common.reader import Record
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import count, text

# The prompt, its cached part, the output, the thoughts and the total.
_REPLY_COUNTS = (
    "promptTokenCount cachedContentTokenCount candidatesTokenCount thoughtsTokenCount"
    " totalTokenCount"
)
_EVENT_COUNTS = (
    "input_token_count cached_content_token_count output_token_count thoughts_token_count"
    " total_token_count"
)


class Ledger:
    def __init__(self) -> None:
        self._replies: dict[Any, tuple[Session, list[Request]]] = {}
        self._events: list[tuple[Session, Request]] = []

    def reply(self, session: Session, record: Record, at: float | None, step: int) -> None:
        usage, model = record["usageMetadata"], text(record.get("model"))
        key = (session.key, text(record.get("uuid")) or len(self._replies))
        self._replies[key] = session, _request(usage, _REPLY_COUNTS, at, model, step)

    def telemetry(self, session: Session, event: Record, at: float | None) -> None:
        model, step = text(event.get("model")), len(session.steps) - 1
        for request in _request(event, _EVENT_COUNTS, at, model, step):
            self._events.append((session, request))

    def settle(self) -> None:
        unmatched: dict[tuple[int | None, int], deque[Request]] = defaultdict(deque)
        for session, requests in self._replies.values():
            session.requests += requests
            for request in requests:
                unmatched[request.context, request.output].append(request)
        for session, event in self._events:
            if same := unmatched[event.context, event.output]:
                request = same.popleft()
                request.model = request.model or event.model
            else:
                # Its prompt was not the conversation, so says nothing of how full that is.
                event.context = None
                session.requests.append(event)
        for session in {session.key: session for session, _ in self._events}.values():
            session.requests.sort(key=lambda request: request.step)


def _request(usage: Record, names: str, at: float | None, model: str, step: int) -> list[Request]:
    prompt, cached, output, thoughts, total = (count(usage.get(name)) for name in names.split())
    # Whether the output includes the thoughts depends on the provider. The total always does.
    output = total - prompt if total > prompt > 0 else max(output, thoughts)
    return counted_request(
        at, model, step, input=prompt, output=output, cache_read=cached, input_includes_cache=True
    )
