"""What is kept of a session once its pages are written. Lists and charts are made from this."""

from typing import Literal

from msgspec import Struct

from agentsite.model import Ending, Problem
from agentsite.model.steps import SessionKey

Grade = Literal["A", "B", "C", "D", "F"]
Outcome = Literal["completed", "abandoned", "errored", "interrupted", "unknown"]


class Tokens(Struct, gc=False):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class FileTouch(Struct, array_like=True, gc=False):
    """A file that the session read or changed. `path` is relative to its checkout, if inside."""

    path: str
    added: int
    removed: int
    edit_steps: list[int]
    read_steps: list[int]


class Commit(Struct, array_like=True, gc=False):
    step: int
    hash: str
    subject: str


class Penalty(Struct, gc=False):
    kind: str
    points: int
    steps: list[int]
    # A line of the log that shows it.
    evidence: str = ""


class Health(Struct, gc=False):
    outcome: Outcome
    confidence: Literal["low", "medium", "high"]
    score: int | None
    grade: Grade | None
    # Largest first.
    penalties: list[Penalty] = []


class Summary(Struct, kw_only=True, gc=False):
    """Counts are the session's own: neither its subagents' nor history that it inherited."""

    key: SessionKey
    id: str
    agent: str
    agent_label: str
    title: str
    project: str | None
    cwd: str | None
    worktree: str | None
    branch: str | None
    machine: str | None
    parent: SessionKey | None
    parent_id: str | None
    forked_from: SessionKey | None
    archived: bool
    automated: bool
    ending: Ending
    problems: list[Problem]
    problem_count: int

    started_at: float | None
    ended_at: float | None
    active_seconds: float | None
    # As of the build.
    status: Literal["needs_you", "running", "idle", "unclean", "unreadable"]
    # When this summary goes stale although the log has not changed, because it depends on the time.
    expires_at: float | None

    steps: int
    prompts: int
    # Prompts and replies.
    messages: int
    tool_calls: int
    failed_steps: list[int]
    # The steps that hold the request and the final answer, and the start of each as plain text.
    request_step: int | None
    answer_step: int | None
    request: str
    answer: str

    # Most used first.
    models: list[str]
    tokens: Tokens | None
    # Of the priced requests. None if there are none.
    cost_usd: float | None
    # With its subagents, at any depth.
    total_cost_usd: float | None
    unpriced_models: list[str]

    files: list[FileTouch]
    commits: list[Commit]
    pull_requests: list[str]
    health: Health

    @property
    def page(self) -> str:
        return f"sessions/{self.key}.html"
