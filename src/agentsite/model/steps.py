"""The steps of a transcript.

Every field typed `str` or `Any` holds log text and is redacted. `Literal` and `SessionKey` fields
hold values that agentsite chose.
"""

from typing import Any, Literal, NewType

from msgspec import Struct

# Names a session in file names and links. Made by `session_key`, so it is safe in both.
SessionKey = NewType("SessionKey", str)

ToolKind = Literal[
    "shell", "read", "write", "edit", "search", "web",
    "plan", "question", "skill", "subagent", "mcp", "other",
]  # fmt: skip

Status = Literal[
    "ok",
    "failed",
    "declined",  # the user or a permission rule said no
    "interrupted",
    "pending",  # the log holds no result
    "unrecorded",  # this agent's logs never do
]

EventKind = Literal[
    "command",  # a slash command or memory note: `label` as typed, `text` its output
    "shell",  # a command that the user ran: `label` the command, `text` its output
    "notification",  # a background task ended: `label` its summary, `text` its result
    "agent_message",  # from another agent: `label` the sender
    "hook",  # `label` the hook's name
    "recap",
    "compaction",  # `label` the trigger, `text` the summary
    "api_error",
    "interruption",
    "mode",  # `label` the permission or plan mode from here on
    "context",  # text that the harness injected: `label` says which
    "notice",  # anything else that the agent's interface told the user
]


class Attachment(Struct, omit_defaults=True, gc=False):
    """An image or document. `data` is empty when the log holds only its name or address."""

    media_type: str
    data: bytes = b""
    name: str = ""
    # A plain-text document is kept here and not in `data`, so that it is redacted and searched.
    text: str = ""
    # The log has its bytes, and they were left out of a copy made for other people.
    withheld: bool = False


class FileEdit(Struct, omit_defaults=True, gc=False):
    path: str
    action: Literal["create", "update", "delete"]
    # Unified hunks without file headers. A hunk starts with a bare `@@` if lines are not numbered.
    diff: str = ""
    moved_to: str = ""


class Todo(Struct, gc=False):
    text: str
    state: Literal["pending", "in_progress", "completed"]


class Question(Struct, omit_defaults=True, gc=False):
    text: str
    options: list[str] = []
    answer: str | None = None


class _Step(Struct, kw_only=True, omit_defaults=True, gc=False, tag_field="type"):
    at: float | None = None
    # On a branch that the user rewound. It was still billed.
    abandoned: bool = False


class Prompt(_Step, tag="prompt"):
    text: str
    attachments: list[Attachment] = []
    # Typed while the agent was busy.
    queued: bool = False
    # False for a parent's instruction to its subagent, which is not counted as a prompt.
    human: bool = True


class Reply(_Step, tag="reply"):
    text: str
    model: str | None = None


class Thinking(_Step, tag="thinking"):
    text: str


class ToolCall(_Step, tag="tool"):
    """A call together with its result."""

    name: str  # the agent's own name for the tool
    kind: ToolKind
    call_id: str = ""
    model: str | None = None
    # What it acted on: the whole command, or a path, pattern, URL, query, skill or task name.
    target: str = ""
    description: str = ""
    # Markdown that the agent wrote: a subagent's instruction, a plan, a question to a web page.
    text: str = ""
    edits: list[FileEdit] = []
    todos: list[Todo] = []
    questions: list[Question] = []
    # The input that the fields above do not hold.
    arguments: dict[str, Any] = {}

    status: Status = "pending"
    ended_at: float | None = None
    exit_code: int | None = None
    output: str = ""
    # Set when `output` is file content: the number of its first line.
    first_line: int | None = None
    # The log holds only part of the output.
    incomplete: bool = False
    # Text that the harness added to the result for the model's sake, such as a reminder.
    note: str = ""
    # What the user said on declining.
    feedback: str = ""
    attachments: list[Attachment] = []
    # Waits on work that an earlier call began, so repeating it is not a retry.
    polling: bool = False
    subagents: list[SessionKey] = []


class Event(_Step, tag="event"):
    kind: EventKind
    label: str = ""
    text: str = ""
    failed: bool = False


Step = Prompt | Reply | Thinking | ToolCall | Event
