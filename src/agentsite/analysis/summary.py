"""What is kept of a session once its pages are written. Lists and charts are made from this.

A `step` is an index into the session's steps. A `quarter` is a UTC quarter-hour: seconds since the
epoch, divided by 900 and rounded down. Every time zone's days and hours are made of whole quarters
(see `days.py`). A row's `quarter` is None only in a log with no times at all, and its `model` is
the one that was at work, or that answered the prompt.
"""

from collections.abc import Callable, Iterable
from typing import Generic, Literal, TypeVar

from msgspec import Struct, msgpack

from agentsite.model import Ending, Problem, ToolKind
from agentsite.model.steps import SessionKey

Grade = Literal["A", "B", "C", "D", "F"]
Outcome = Literal["completed", "abandoned", "errored", "interrupted", "unknown"]
Confidence = Literal["low", "medium", "high"]
SessionStatus = Literal["needs_you", "running", "idle", "unclean", "unreadable"]
Interval = tuple[float, float]
Row = TypeVar("Row")

QUARTER_SECONDS = 900
# Stands in `unpriced_models` for requests whose log names no model.
UNNAMED_MODEL = "unknown"
_TELLING_COMPLAINTS = 3


def page_of(key: str) -> str:
    """The path of a session's page inside a site."""
    return f"sessions/{key}.html"


def known_sum(values: Iterable[float | None]) -> float | None:
    """Unknown only if every value is."""
    known = [value for value in values if value is not None]
    return sum(known) if known else None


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
    # The edits that undid an earlier one, or came back to the file after a command failed.
    rework_steps: list[int] = []


class Commit(Struct, array_like=True, gc=False):
    step: int
    # One of the two is empty if the log does not show it.
    hash: str
    subject: str
    quarter: int | None = None
    model: str | None = None


class ToolUse(Struct, array_like=True, gc=False):
    """One tool's calls in a slot. Its failure rate is `failed / (calls - unrecorded)`."""

    name: str
    kind: ToolKind
    calls: int = 0
    failed: int = 0
    declined: int = 0
    # Run time, added up over the calls that record it. Parallel calls each add their own.
    seconds: float = 0
    # Calls of an agent whose logs keep no results.
    unrecorded: int = 0


class FileChange(Struct, array_like=True, gc=False):
    """One file's edits in a slot."""

    file: int  # an index into `Summary.files`
    edits: int = 0
    reworks: int = 0
    added: int = 0
    removed: int = 0


class Slot(Struct, array_like=True, gc=False):
    """What one model did in one quarter-hour. A session's slots add up to its totals."""

    quarter: int | None
    model: str | None
    # The first step in it, to link to.
    step: int
    # Messages are prompts and replies.
    prompts: int = 0
    replies: int = 0
    reply_characters: int = 0
    active_seconds: float = 0
    # With no requests, tokens and cost are unknown and not zero.
    requests: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    # None if there are no requests or the model is unpriced.
    cost_usd: float | None = None
    # The cost had nothing been cached, less the real cost. Negative if writes were never read.
    # None where the rates are unknown.
    cache_savings_usd: float | None = None
    tools: list[ToolUse] = []
    changes: list[FileChange] = []
    # Those of `requests` that `cost_usd` leaves out.
    unpriced_requests: int = 0


class Turn(Struct, array_like=True, gc=False):
    """A prompt, instruction or slash command, and the work that followed it."""

    step: int
    quarter: int | None
    model: str | None
    # False for a parent's instruction to its subagent.
    human: bool
    # Seconds to the agent's first step, and active seconds to its last. None if it never answered
    # or the log has no times.
    first_response: float | None
    seconds: float | None
    # The sample for autonomy: calls made before the user spoke again.
    tool_calls: int
    # The start of what was asked, for digests. Empty for "yes", "continue" and the like.
    text: str


class Failure(Struct, array_like=True, gc=False):
    """A failed call. Those with the same `command` and `error` are the same problem."""

    step: int
    quarter: int | None
    model: str | None
    kind: ToolKind
    # Without arguments, as in "npm run build"; the tool's name if it is not a shell.
    command: str
    # The telling line, with `<path>`, `<n>` and so on for what varies. May be empty.
    error: str
    # The telling line as it was. Empty if that is `error`.
    example: str
    # The same thing was tried again later, and worked.
    recovered: bool
    # Active time and cost until the agent was past it. No two failures share any, so they add up.
    seconds: float | None
    cost_usd: float | None


class Decline(Struct, array_like=True, gc=False):
    """A call that the user or a permission rule refused."""

    step: int
    quarter: int | None
    model: str | None
    kind: ToolKind
    command: str  # as in `Failure`
    # The start of what it would have acted on, and of what the user said.
    target: str
    feedback: str


class SkillUse(Struct, array_like=True, gc=False):
    step: int
    quarter: int | None
    model: str | None
    name: str
    # Its SKILL.md was read, with no call to a skill tool.
    inferred: bool


class Penalty(Struct, gc=False):
    kind: str  # a key of `wording.PENALTIES`
    points: int
    steps: list[int]
    # A line of the log that shows it.
    evidence: str = ""
    # The `{n}` of its sentence.
    count: int = 1


class Hint(Struct, array_like=True, gc=False):
    """Worth a look, but too uncertain to cost points."""

    kind: str  # a key of `wording.HINTS`, whose `{n}` is the number of steps
    steps: list[int]


class Health(Struct, omit_defaults=True, gc=False):
    outcome: Outcome
    confidence: Confidence
    # None if the outcome is unknown, or the agent did nothing that could be judged.
    score: int | None
    grade: Grade | None
    # Largest first.
    penalties: list[Penalty] = []
    # Why it has that outcome, as a key of `wording.REASONS`, and the step that shows it.
    reason: str = "empty"
    step: int | None = None
    hints: list[Hint] = []
    # What the log gave to judge by, as keys of `wording.BASES`.
    basis: list[str] = []

    @property
    def complaints(self) -> int:
        """How many prompts sound frustrated, if that is too many to be chance."""
        count = sum(len(hint.steps) for hint in self.hints if hint.kind == "frustration")
        return count if count >= _TELLING_COMPLAINTS else 0


class PackedRows(Struct, kw_only=True, array_like=True, gc=False):
    """The lists that grow with a session, as MessagePack.

    A build holds every session's Summary, and as objects these take five times the memory.
    """

    files: bytes
    commits: bytes
    slots: bytes
    turns: bytes
    failures: bytes
    declines: bytes
    skills: bytes
    intervals: bytes


def pack_rows(**lists: object) -> PackedRows:
    return PackedRows(**{name: msgpack.encode(rows) for name, rows in lists.items()})


class _Unpacked(Generic[Row]):
    """A Summary's list of the same name in `PackedRows`. Each read of it makes a new list."""

    def __init__(self, shape: type[list[Row]]) -> None:
        self._decode: Callable[[bytes], list[Row]] = msgpack.Decoder(shape).decode

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, summary: "Summary", owner: type) -> list[Row]:
        return self._decode(getattr(summary.rows, self._name))


class Summary(Struct, kw_only=True, array_like=True, gc=False):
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
    status: SessionStatus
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
    # Of how many requests the log has only the output. Tokens and cost are then too low.
    input_unrecorded: Literal["none", "some", "all"]
    # The total lacks a model's price, a premium for fast mode, or unrecorded input.
    total_cost_is_low: bool
    # The size in tokens that its largest prompt had to fit in.
    context_window: int | None

    pull_requests: list[str]
    health: Health

    rows: PackedRows
    files = _Unpacked(list[FileTouch])
    commits = _Unpacked(list[Commit])
    # In order of time. Filters by date and model select among these and the rows below.
    slots = _Unpacked(list[Slot])
    turns = _Unpacked(list[Turn])
    failures = _Unpacked(list[Failure])
    declines = _Unpacked(list[Decline])
    skills = _Unpacked(list[SkillUse])
    # When it was active, as ordered, disjoint (start, end) times. They add up to `active_seconds`.
    intervals = _Unpacked(list[Interval])

    @property
    def single_turn(self) -> bool:
        return self.prompts <= 1

    @property
    def needs_a_look(self) -> bool:
        """Its grade is C or worse, as after any error, or its user kept complaining."""
        return self.health.grade in ("C", "D", "F") or self.health.complaints > 0

    @property
    def page(self) -> str:
        return page_of(self.key)
