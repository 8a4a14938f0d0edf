"""Counts each of a family's model requests once."""

from agentsite.model import Request, Session
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import count, table, tables, text


class _Response:
    """One API response, which may be spread over lines and copied into other logs."""

    def __init__(self, request_id: str, owner: Session, at: float | None, step: int) -> None:
        self.request_id = request_id
        self.owner = owner
        self.request = Request(at=at, model=None, step=step, output=-1)
        self.advice: list[Request] = []


class Ledger:
    def __init__(self) -> None:
        # By message id, then by request id: some gateways give all their messages one id.
        self._responses: dict[str, dict[str, _Response]] = {}
        self._searches: list[tuple[Request, int]] = []

    def owner(self, message_id: str) -> Session | None:
        responses = self._responses.get(message_id)
        return next(iter(responses.values())).owner if responses else None

    def add(
        self, record: Record, message: Record, session: Session, at: float | None, step: int
    ) -> Request | None:
        """Count the record's usage for the first session that has it, and return its request."""
        usage = message.get("usage")
        if type(usage) is not dict:
            return None
        message_id = text(message.get("id")) or text(record.get("uuid"))
        request_id = text(record.get("requestId"))
        known = self._responses.setdefault(message_id or f"#{len(self._responses)}", {})
        if not (response := known.get(request_id)):
            response = next(iter(known.values()), None)
            # A side question repeats its parent's messages under a new request id.
            if not response or (
                request_id
                and response.request_id
                and (response.owner is session or not record.get("isSidechain"))
            ):
                known[request_id] = response = _Response(request_id, session, at, step)
        # Streamed lines repeat the usage as it grows.
        if count(usage.get("output_tokens")) > response.request.output:
            _fill(response, text(message.get("model")) or None, usage)
        return response.request

    def add_searches(self, request: Request, searches: int) -> None:
        """The WebSearch tool reports its searches in its result, and not in the usage."""
        self._searches.append((request, searches))

    def settle(self) -> None:
        """Hand every request to its owner."""
        for request, searches in [pair for pair in self._searches if not pair[0].web_searches]:
            request.web_searches += searches
        for responses in self._responses.values():
            for response in responses.values():
                response.owner.requests += [response.request, *response.advice]


def _fill(response: _Response, model: str | None, usage: Record) -> None:
    request = response.request
    _set_counts(request, model, usage)
    request.fast = usage.get("speed") == "fast"
    request.web_searches = count(table(usage.get("server_tool_use")).get("web_search_requests"))
    iterations = tables(usage.get("iterations"))
    if len(iterations) > 1:
        # The counts above then add up several passes, and leave out an advisor's.
        passes = [item for item in iterations if item.get("type") == "message"]
        request.context = _context(passes[-1]) if passes else None
    response.advice = []
    for item in iterations:
        if item.get("type") == "advisor_message":
            advice = Request(at=request.at, model=None, step=request.step)
            _set_counts(advice, text(item.get("model")) or None, item)
            response.advice.append(advice)


def _set_counts(request: Request, model: str | None, usage: Record) -> None:
    request.model = model
    request.input = count(usage.get("input_tokens"))
    request.output = count(usage.get("output_tokens"))
    request.cache_read = count(usage.get("cache_read_input_tokens"))
    request.cache_write = count(usage.get("cache_creation_input_tokens"))
    for_an_hour = count(table(usage.get("cache_creation")).get("ephemeral_1h_input_tokens"))
    request.cache_write_1h = min(for_an_hour, request.cache_write)
    request.context = request.input + request.cache_read + request.cache_write


def _context(usage: Record) -> int:
    names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    return sum(count(usage.get(name)) for name in names)
