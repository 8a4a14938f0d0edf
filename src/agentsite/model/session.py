"""A session: its steps, its model requests and what is known about it."""

import re
from typing import Literal

import xxhash
from msgspec import Struct

from agentsite.model.step_list import StepList
from agentsite.model.steps import SessionKey

Ending = Literal[
    "finished",  # the agent ended its turn
    "interrupted",  # by the user, or by declining a call
    "errored",  # an API error came last
    "pending",  # in mid-turn: still running, awaiting permission, or crashed
    "unanswered",  # a prompt or a tool result came last
    "cut_short",  # the model hit its output limit or refused
    "truncated",  # the last line is incomplete
    "empty",  # no conversation at all
]

# How much of a session is shared: what the user typed, also the replies, or everything.
Detail = Literal["prompts", "conversation", "full"]

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def session_key(agent: str, session_id: str) -> SessionKey:
    """Any id but a UUID is hashed, so that log text never chooses a file name."""
    if not _UUID.fullmatch(session_id):
        session_id = xxhash.xxh3_64_hexdigest(session_id.encode(errors="replace"))
    return SessionKey(f"{agent}-{session_id}")


class Request(Struct, kw_only=True, omit_defaults=True, gc=False):
    """One billed call to a model. Each is in exactly one session. The four counts are disjoint."""

    at: float | None
    model: str | None
    # The first step that it produced, or the last one before it if it produced none.
    step: int
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    # The part of `cache_write` that is kept for an hour.
    cache_write_1h: int = 0
    # The size of the prompt, cache included. None if the counts add up several requests.
    context: int | None = None
    # The log gives its output alone, so the other counts are unknown.
    output_only: bool = False
    fast: bool = False
    web_searches: int = 0
    # In US dollars, where the agent logs one.
    recorded_cost: float | None = None


class Problem(Struct, gc=False):
    """Something in a log that could not be read. It never quotes the log."""

    file: str
    message: str
    line: int | None = None


class Excerpt(Struct, frozen=True, omit_defaults=True, gc=False):
    """Which part of a session a copy holds."""

    detail: Detail
    # The first and last turn, counted from 1, if not all.
    turns: tuple[int, int] | None = None


class Session(Struct, kw_only=True):
    key: SessionKey
    id: str
    agent: str
    agent_label: str
    steps: StepList
    requests: list[Request] = []

    # The name that the user or the agent gave it. Without one, a title is made after redaction.
    name: str | None = None
    cwd: str | None = None
    project: str | None = None
    # The folder that paths are shown relative to: the checkout, which may be a worktree.
    root: str | None = None
    worktree: str | None = None
    branch: str | None = None
    agent_version: str | None = None
    context_window: int | None = None
    pull_requests: list[str] = []
    # The arguments of the command that resumes it, to be run in `cwd`.
    resume: list[str] = []
    automated: bool = False
    ending: Ending = "empty"

    # For a subagent: the session that started it, which may be missing from the archive.
    parent: SessionKey | None = None
    parent_id: str | None = None
    # The subagent's type or nickname.
    role: str | None = None
    # For a fork or continuation: the session that owns the history before its first step, and how
    # many of that session's steps it shares, if known.
    forked_from: SessionKey | None = None
    forked_at: int | None = None

    # Set on a copy that was made for sharing, unless it holds the whole session.
    excerpt: Excerpt | None = None

    source: str = ""
    machine: str | None = None
    # The log is gone, and the session was read from the archive alone.
    archived: bool = False
    # The first few things that could not be read, and how many there were in all.
    problems: list[Problem] = []
    problem_count: int = 0
    # How many records of each type were passed over because the reader does not know the type.
    unknown_records: dict[str, int] = {}
