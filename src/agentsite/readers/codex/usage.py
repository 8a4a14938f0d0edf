"""Counts each of a thread's model requests once."""

from typing import Any

from agentsite.model import Request
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import count, table, text

_COUNTS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")


class Usage:
    """Newer releases report a request twice. In a turn that has usage records, only they count."""

    def __init__(self, draft: Draft, responses: set[tuple[str, str]]) -> None:
        self.model: str | None = None
        self.fast = False
        # The file builds on another, whose last count it may send again before any request.
        self.continues = False
        self._draft = draft
        self._responses = responses
        self._from_counts: list[Request] = []
        self._has_records = False
        self._totals: dict[str, Any] = {}
        self._first_unbilled: int | None = None

    def produced(self, step: int) -> None:
        """Note a step that the model wrote. Its request is reported after it."""
        if self._first_unbilled is None:
            self._first_unbilled = step

    def usage_record(self, record: Record, at: float | None, inherited: bool) -> None:
        self._has_records = True
        # Local model servers number their responses from 1, so the id alone is not unique.
        response = (text(record.get("turn_id")), text(record.get("response_id")))
        if inherited or (response[1] and response in self._responses):
            return
        self._responses.add(response)
        model = text(record.get("model")) or self.model
        self._draft.session.requests.append(self._request(table(record.get("usage")), at, model))

    def token_count(self, event: Record, at: float | None, inherited: bool) -> None:
        info = table(event.get("info"))
        totals, before = table(info.get("total_token_usage")), self._totals
        if not info or (totals and totals == before):
            return
        if self.continues:
            inherited |= self._first_unbilled is None
            self.continues = False
        self._totals = totals or before
        session = self._draft.session
        session.context_window = count(info.get("model_context_window")) or session.context_window
        usage = table(info.get("last_token_usage")) or _increase(before, totals)
        billed = count(usage.get("input_tokens")) or count(usage.get("output_tokens"))
        if billed and not inherited and not self._has_records:
            request = self._request(usage, at, self.model)
            request.context = request.context if "last_token_usage" in info else None
            self._from_counts.append(request)

    def end_turn(self) -> None:
        if not self._has_records:
            self._draft.session.requests += self._from_counts
        self._from_counts, self._has_records, self._first_unbilled = [], False, None

    def _request(self, usage: dict[str, Any], at: float | None, model: str | None) -> Request:
        prompt, cached, written, output = (count(usage.get(name)) for name in _COUNTS)
        step, self._first_unbilled = self._first_unbilled, None
        return Request(
            at=at,
            model=model,
            step=max(len(self._draft.steps) - 1, 0) if step is None else step,
            input=max(prompt - cached - written, 0),
            output=output,
            cache_read=cached,
            cache_write=written,
            context=prompt,
            fast=self.fast,
        )


def _increase(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    change = {name: count(after.get(name)) - count(before.get(name)) for name in _COUNTS}
    return after if min(change.values()) < 0 else change
