"""Turns an Aider chat into steps. Aider has no tool calls: edits are told from what it printed."""

import re
from collections import defaultdict, deque
from datetime import datetime

from agentsite.model import Event, FileEdit, Prompt, Session, Status, ToolCall
from agentsite.readers.aider import CHAT, HEADER, INPUTS, READER
from agentsite.readers.aider.edits import proposed_edits, with_markdown_fences
from agentsite.readers.aider.speakers import blocks
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, read_text
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import timestamp

_VERSION = re.compile(r"Aider v(\d\S*)")
_MODEL = re.compile(r"(Main model|Models?|Editor model): (\S+) with ")
_COUNT = re.compile(
    r"(\d[\d,]{0,12}(?:\.\d{1,3})?)(k?) (sent|received|cache write|cache hit|cached)"
)
_COST = re.compile(r"Cost: \$(\d{1,6}\.\d{1,12}) (?:message|request)")
_ASKING = re.compile(r"/(?:ask|code|architect|context|help)\s+(\S.*)", re.S)
_RUNNING = re.compile(r"!\s*|/(?:run|test)\s+|/(?=git\s)")
_COMMAND = re.compile(r"/[a-z][a-z-]*(?:\s|$)")
_AUTOMATED = re.compile(r"aider\S{0,8} (?:.{0,2000} )?(?:-m|--msg|--message|--message-file|-f)[ =]")
_API_ERRORS = (
    "litellm.",
    "Unexpected error: litellm.",
    "BadRequestError",
    "RateLimitError",
    "Error during API call",
)
_LINT_REQUEST = "# Fix any errors below, if possible."


def read_family(family: Family) -> list[Session]:
    return [_Transcript(capture, family).read() for capture in family.captures]


def _local_time(written: str) -> float | None:
    """Aider writes no time zone, so this machine's is assumed."""
    try:
        return timestamp(datetime.fromisoformat(written.strip()).timestamp())
    except (OSError, OverflowError, ValueError):
        return None


def _typing_times(inputs: str) -> dict[str, deque[float | None]]:
    times: dict[str, deque[float | None]] = defaultdict(deque)
    for entry in f"\n{inputs}".replace("\r", "").split("\n# ")[1:]:
        written, _, lines = entry.partition("\n+")
        times[lines.partition("\n")[0].strip()].append(_local_time(written))
    return times


class _Transcript:
    def __init__(self, capture: Capture, family: Family) -> None:
        self._draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self._streams = streams = capture.streams
        self._times = _typing_times((INPUTS in streams and read_text(streams[INPUTS])) or "")
        # Only the start is dated in the chat. The first step takes that time.
        self._started: float | None = None
        self._model: str | None = None
        self._editor_model: str | None = None
        self._editing = False
        self._reply, self._reply_step = "", 0
        # The latest reply that Aider saw to its end.
        self._counted_step = 0
        self._proposed: dict[str, FileEdit] | None = None
        # The step that takes what Aider prints next, and the lines so far.
        self._listener: Event | ToolCall | None = None
        self._printed: list[str] = []
        self._created: set[str] = set()
        self._asked = ""

    def read(self) -> Session:
        draft = self._draft
        draft.session.resume = ["aider", "--restore-chat-history"]
        chat = read_text(self._streams[CHAT])
        if chat is None:
            draft.report("the chat is damaged, or over the limit of 256 MB")
        lines = (chat or "").replace("\r\n", "\n").split("\n")
        if lines[0].startswith(header := HEADER.decode()):
            self._started = _local_time(lines.pop(0).removeprefix(header))
        take = {"user": self._typed, "model": self._said, "aider": self._shown}
        for speaker, block in blocks(lines):
            take[speaker](block)
        self._listen(None)
        if draft.steps and draft.steps[0].at is None:
            draft.steps.edit(0).at = self._started
        return draft.finish()

    def _listen(self, step: Event | ToolCall | None) -> None:
        """Give what was printed to the step before, and add this one."""
        printed = "\n".join(self._printed).strip("\n")
        if isinstance(self._listener, ToolCall):
            self._listener.output = printed
        elif self._listener:
            self._listener.text = printed
        elif printed and self._draft.steps:
            self._draft.event("notice", None, "Aider", printed)
        elif printed:
            self._draft.event("context", None, "startup", printed)
        self._listener, self._printed = step, []
        if step:
            self._draft.steps.append(step)

    def _typed(self, typed: str) -> None:
        draft = self._draft
        # A question asked with a command is logged again without it.
        asked, self._asked = self._asked, ""
        if typed.strip() in ("", "<blank>", asked):
            return
        times = self._times.get(typed.partition("\n")[0].strip())
        at = times.popleft() if times else None
        self._editing = False
        if running := _RUNNING.match(typed):
            self._listen(Event("shell", typed[running.end() :], at=at))
        elif _COMMAND.match(typed) and not _ASKING.match(typed):
            self._listen(Event("command", typed, at=at))
        elif typed.startswith(_LINT_REQUEST):
            self._listen(None)
            draft.event("context", at, "lint errors", typed)
        else:
            self._listen(None)
            self._asked = asking[1].strip() if (asking := _ASKING.match(typed)) else ""
            draft.steps.append(Prompt(typed, at=at))
            draft.ending = None

    def _said(self, reply: str) -> None:
        self._listen(None)
        self._reply, self._proposed, self._asked = reply, None, ""
        self._reply_step = len(self._draft.steps)
        self._draft.reply(with_markdown_fences(reply), None, self._speaking_model())
        self._draft.ending = "finished"

    def _speaking_model(self) -> str | None:
        return (self._editing and self._editor_model) or self._model

    def _shown(self, line: str) -> None:
        draft = self._draft
        self._note_settings(line)
        if line.startswith("Tokens: ") and self._count(line):
            return
        if line.startswith("Applied edit to "):
            self._applied(line.removeprefix("Applied edit to "))
        elif line.startswith("The LLM did not conform to the edit format"):
            self._listen(self._edit_call(list(self._proposals().values()), "failed"))
            self._printed.append(line)
            draft.ending = None
        elif line.startswith("Running ") and self._after("Run shell command"):
            command = line.removeprefix("Running ")
            self._listen(None)
            draft.add_call(ToolCall("run", "shell", target=command, status="unrecorded"))
        elif line.startswith("^C"):
            self._interrupted()
        elif line.startswith(_API_ERRORS) and not isinstance(self._listener, Event):
            self._listen(Event("api_error", failed=True))
            self._printed.append(line)
            draft.ending = None
        else:
            if line.startswith("Create new file?") and self._printed:
                self._created.add(self._printed[-1])
            self._printed.append(line)

    def _after(self, question: str) -> bool:
        """Whether the last thing that happened is this question, or a command that it allowed."""
        last = self._draft.last()
        if printed := next(filter(None, reversed(self._printed)), ""):
            return printed.startswith(question)
        return isinstance(last, ToolCall) and last.kind == "shell"

    def _note_settings(self, line: str) -> None:
        session = self._draft.session
        if version := _VERSION.fullmatch(line):
            session.agent_version = version[1]
            session.automated |= not session.steps and any(
                map(_AUTOMATED.search, self._printed[-9:])
            )
        elif (model := _MODEL.match(line)) and model[1] == "Editor model":
            self._editor_model = model[2]
        elif model:
            self._model = model[2]
        elif line.startswith("Edit the files?"):
            self._editing = not line.endswith(" n")

    def _interrupted(self) -> None:
        """Control-C at the prompt is how many people leave."""
        last = self._draft.last()
        if isinstance(last, Prompt) or self._reply_step > self._counted_step:
            self._listen(None)
            self._draft.event("interruption", None)
            self._draft.ending, self._counted_step = None, self._reply_step

    def _proposals(self) -> dict[str, FileEdit]:
        if self._proposed is None:
            self._proposed = proposed_edits(self._reply)
        return self._proposed

    def _applied(self, path: str) -> None:
        proposals = self._proposals()
        name = path.replace("\\", "/")
        edit = proposals.get(name) or proposals.get(name.rpartition("/")[2])
        is_new = path in self._created
        self._created.discard(path)
        call = self._edit_call(
            [FileEdit(path, "create" if is_new else "update", edit.diff if edit else "")], "ok"
        )
        call.kind = "write" if is_new or (edit and edit.action == "create") else "edit"
        self._listen(None)
        self._draft.add_call(call)

    def _edit_call(self, edits: list[FileEdit], status: Status) -> ToolCall:
        target, model = edits[0].path if edits else "", self._speaking_model()
        return ToolCall("edit", "edit", model=model, target=target, edits=edits, status=status)

    def _count(self, line: str) -> bool:
        counts = {
            name: round(float(number.replace(",", "")) * (1000 if thousands else 1))
            for number, thousands, name in _COUNT.findall(line[:300])
        }
        sent, written = counts.get("sent", 0), counts.get("cache write", 0)
        read = counts.get("cache hit") or counts.get("cached", 0)
        cost = _COST.search(line)
        self._counted_step = self._reply_step
        self._draft.session.requests += counted_request(
            None,
            self._speaking_model(),
            self._reply_step,
            input=sent,
            output=counts.get("received"),
            cache_read=read,
            cache_write=written,
            # For a while, releases left the cache out of what was sent.
            input_includes_cache=sent >= read + written,
            cost=float(cost[1]) if cost else None,
        )
        return bool(counts)
