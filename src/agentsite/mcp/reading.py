"""The tools that read one session. Their docstrings are what an agent is told of them."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile
from typing import Annotated, Literal

from pydantic import Field

from agentsite.errors import AgentsiteError
from agentsite.mcp import filters
from agentsite.mcp.replies import Reply, Rows, clamped, message_row, some, take
from agentsite.recall.history import History, Message
from agentsite.search.full_text import Role
from agentsite.selection import find_session

CONVERSATION: tuple[Role, ...] = ("user", "assistant")

_MOST_MESSAGES = 100
_LAST_MESSAGES = 3
_OVERVIEW_LENGTH = 1000
_BODY_CURSOR = re.compile(r"([0-9a-f]+):([0-9]{1,12}):([0-9]{1,12})")


def get_session_overview(history: History, session_id: filters.SessionId) -> Reply:
    """See whether a session is worth reading: its request, last messages, changed files, commits
    and subagents."""
    summary, rows = find_session(history.summaries, session_id), Rows(history)
    first, last = None, deque[Message](maxlen=_LAST_MESSAGES)
    for message in history.messages(summary):
        if message.row.step == summary.request_step:
            first = message.text[:_OVERVIEW_LENGTH]
        if message.row.role in CONVERSATION:
            last.append(message)
    edited = sorted(summary.files, key=lambda file: -len(file.edit_steps))
    return {
        "session": rows.full(summary),
        "cwd": summary.cwd and summary.cwd[:4096],
        "is_automated": summary.automated,
        "models": some(summary.models),
        "step_count": summary.steps,
        "first_message": first,
        "last_messages": [message_row(message, _OVERVIEW_LENGTH) for message in last],
        "files_changed": some(file.path for file in edited if file.edit_steps),
        "commits": some(f"{commit.hash} {commit.subject}".strip() for commit in summary.commits),
        "subagents": some(rows.id_of(s) for s in history.summaries if s.parent == summary.key),
    }


def get_messages(
    history: History,
    session_id: filters.SessionId,
    start: Annotated[int | None, Field(alias="from", ge=0, description="An ordinal.")] = None,
    direction: Literal["asc", "desc"] = "asc",
    limit: Annotated[int, Field(description="At most 100.")] = 20,
    around: Annotated[
        int | None, Field(ge=0, description="Give this ordinal, of any role, and its neighbours.")
    ] = None,
    before: Annotated[int | None, Field(description="With around. Default 5.")] = None,
    after: Annotated[int | None, Field(description="With around. Default 5.")] = None,
    roles: Annotated[list[Role] | None, Field(description="Default: user and assistant.")] = None,
    max_chars_per_message: Annotated[int, Field(description="At most 20000.")] = 2000,
    expected_revision: Annotated[
        str, Field(description="A transcript_revision. Fails if the session has changed since.")
    ] = "",
    body_cursor: Annotated[
        str, Field(description="From a truncated message, to get the next part of it.")
    ] = "",
) -> Reply:
    """Read part of a session, from an ordinal on or around one. Go on with from=next_from.

    Every step has an ordinal. A message of the role tool holds a call's input, then its result.
    """
    summary = find_session(history.summaries, session_id)
    revision, offset = history.revision(summary), 0
    if body_cursor:
        if not (parts := _BODY_CURSOR.fullmatch(body_cursor)):
            raise AgentsiteError("That is no body_cursor of this server.")
        expected_revision, around, offset = parts[1], int(parts[2]), int(parts[3])
        start, before, after = None, 0, 0
    if expected_revision not in ("", revision):
        raise AgentsiteError("source_changed: the session has changed. Read or search it again.")
    if around is not None and start is not None:
        raise AgentsiteError("Give either from or around.")
    if around is not None and around >= summary.steps:
        raise AgentsiteError(f"The session has {summary.steps} steps, counted from 0.")
    wanted, length = roles or CONVERSATION, clamped(max_chars_per_message, 2000, 20_000)

    def describe(message: Message) -> Reply:
        row = message_row(message, length, offset)
        if row.get("truncated"):
            row["body_cursor"] = f"{revision}:{message.row.step}:{offset + length}"
        return row

    messages = history.messages(summary)
    if around is None:
        limit = clamped(limit, 20, _MOST_MESSAGES)
        run = _run(messages, start, direction == "desc", limit + 1, wanted)
        rows, following = take(map(describe, run), limit)
        next_from = following["ordinal"] if following else None
    else:
        before, after = (clamped(n, 5, _MOST_MESSAGES // 2, least=0) for n in (before, after))
        earlier, anchor, later = window(messages, around, before, after + 1, wanted)
        # If not all fit, the nearest stay.
        sides = (enumerate(anchor + later[:after]), enumerate(reversed(earlier), 1))
        nearest = sorted((pair for side in sides for pair in side), key=lambda pair: pair[0])
        rows, _ = take((describe(message) for _, message in nearest), len(nearest))
        rows.sort(key=lambda row: row["ordinal"])
        next_from = next((m.row.step for m in later if m.row.step > rows[-1]["ordinal"]), None)
    spanned = abs(rows[-1]["ordinal"] - rows[0]["ordinal"]) + 1 if rows else 0
    return {
        "messages": rows,
        "filtered": spanned - len(rows),
        "next_from": next_from,
        "transcript_revision": revision,
    }


def _run(
    messages: Iterable[Message], start: int | None, back: bool, count: int, roles: Collection[Role]
) -> Iterator[Message]:
    kept = (message for message in messages if message.row.role in roles)
    if back:
        return reversed(
            deque(takewhile(lambda m: start is None or m.row.step <= start, kept), count)
        )
    return islice((message for message in kept if message.row.step >= (start or 0)), count)


def window(
    messages: Iterable[Message], step: int, before: int, after: int, roles: Collection[Role]
) -> tuple[list[Message], list[Message], list[Message]]:
    """Messages of those roles before a step, the step itself, and those after it."""
    earlier, remaining = deque[Message](maxlen=before), iter(messages)
    for message in remaining:
        if message.row.step == step:
            return list(earlier), [message], list(_run(remaining, None, False, after, roles))
        if message.row.role in roles:
            earlier.append(message)
    return list(earlier), [], []
