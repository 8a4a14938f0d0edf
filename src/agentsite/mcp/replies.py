"""The shapes that the tools' replies share, and the bound on their size."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec

from agentsite.analysis.summary import Summary
from agentsite.recall.history import History, Message

Reply = dict[str, Any]

# A page ends early at this many bytes of JSON. Claude Code refuses a reply of 25,000 tokens.
PAGE_BYTES = 50_000
_LISTED = 20


def take(rows: Iterable[Reply], limit: int) -> tuple[list[Reply], Reply | None]:
    """A page of at least one row, and the row that comes next."""
    taken: list[Reply] = []
    size = 0
    for row in rows:
        size += len(msgspec.json.encode(row))
        if len(taken) == limit or (taken and size > PAGE_BYTES):
            return taken, row
        taken.append(row)
    return taken, None


def paged(name: str, rows: Iterable[Reply], cursor: int, limit: int) -> Reply:
    """`rows` start at `cursor`."""
    taken, following = take(rows, limit)
    return {name: taken, "next_cursor": cursor + len(taken) if following else None}


def clamped(number: int | None, default: int, most: int, least: int = 1) -> int:
    return default if number is None or number < least else min(number, most)


def timestamp(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")[:-6] + "Z"


def message_row(message: Message, length: int, offset: int = 0) -> Reply:
    row, text = message.row, message.text
    reply: Reply = {"ordinal": row.step, "role": row.role, "timestamp": timestamp(row.at)}
    if row.name:
        reply[{"tool": "tool", "assistant": "model"}.get(row.role, "kind")] = row.name[:200]
    if row.status:
        reply["status"] = row.status
    reply["content"] = text[offset : offset + length]
    if offset + length < len(text):
        reply |= {"truncated": True, "full_length": len(text)}
    return reply


class Rows:
    """Describes the sessions of one history."""

    def __init__(self, history: History) -> None:
        self._history = history

    @cached_property
    def _shared_ids(self) -> set[str]:
        counts = Counter(summary.id.lower() for summary in self._history.summaries)
        return {name for name, count in counts.items() if count > 1}

    def id_of(self, summary: Summary) -> str:
        """The agent's own id, unless another session has it too."""
        return summary.key if summary.id.lower() in self._shared_ids else summary.id

    def brief(self, summary: Summary) -> Reply:
        row = {
            "session_id": self.id_of(summary),
            "name": summary.title,
            "project": summary.project,
            "agent": summary.agent,
            "ended_at": timestamp(summary.ended_at),
        }
        if summary.parent:
            row["parent_session_id"] = summary.parent_id
        return row

    def full(self, summary: Summary) -> Reply:
        return self.brief(summary) | {
            "started_at": timestamp(summary.started_at),
            "machine": summary.machine,
            "git_branch": summary.branch,
            "message_count": summary.messages,
            "user_message_count": summary.prompts,
            "tool_call_count": summary.tool_calls,
            "output_tokens": summary.tokens.output if summary.tokens else None,
            "cost_usd": dollars(summary.total_cost_usd),
            "outcome": summary.health.outcome,
            "health_grade": summary.health.grade,
            "pull_requests": some(summary.pull_requests),
            "page": summary.page,
        }


def some(texts: Iterable[str]) -> list[str]:
    """The first few, each of bounded length."""
    return [text[:300] for text in islice(texts, _LISTED)]


def dollars(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 4)
