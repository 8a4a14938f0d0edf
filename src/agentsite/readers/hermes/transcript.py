"""Reads a Hermes session."""

from typing import Any

from agentsite.model import Request, Session, ToolCall
from agentsite.readers.common.calls import (
    ToolTable,
    set_exit_code,
    take_question,
    take_text,
    todo,
    tool_call,
)
from agentsite.readers.common.chat import (
    Injected,
    add_assistant,
    add_prompt,
    complete,
    text_and_files,
)
from agentsite.readers.common.database import ROWS, first_row, read_rows, rows_of
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.documents import fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.edits import use_diff
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import parsed, readable, table, tables, text, timestamp
from agentsite.readers.hermes import DOCUMENT, LOG, READER, message_identity
from agentsite.readers.hermes.copies import kept_by_compaction, shared_start

_TOOLS: ToolTable = {
    "terminal": ("shell",),
    "web_extract": ("web",),
    "browser_navigate": ("web",),
    "session_search": ("search",),
    "todo": ("plan",),
    "clarify": ("question",),
    "skill_view": ("skill",),
    "skill_manage": ("other", "name"),
    "delegate_task": ("subagent",),
}
_TOKENS = TokenNames(
    "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost"
)
# The member of each kind of result that a person would want to read.
_OUTPUTS = {"shell": "output", "read": "content", "skill": "content", "question": "user_response"}
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY")
_INJECTED: Injected = {
    "[ASYNC DELEGATION": ("notification", "Subagents finished"),
    "[IMPORTANT: Background process": ("notification", "Background process"),
    "[Continuing toward your standing goal]": ("context", "Standing goal"),
    "[Your active task list": ("context", "Task list"),
    "[SYSTEM:": ("context", "System"),
    "[System:": ("context", "System"),
}
_SKILL = ('[IMPORTANT: The user has invoked the "', '[SYSTEM: The user has invoked the "')
_SKILL_REQUEST = "The user has provided the following instruction alongside the skill invocation: "
_STRUCTURED = "\0json:"


def read_family(family: Family) -> list[Session]:
    chats = [_Chat(capture, family) for capture in family.captures]
    done: dict[str, _Chat] = {}
    for chat in sorted(chats, key=lambda chat: timestamp(chat.about.get("started_at")) or 0):
        source = done.get(text(chat.about.get("parent_session_id")))
        chat.read(None if chat.draft.session.parent else source)
        done[chat.draft.session.id] = chat
    return finish_with_subagents(chat.draft for chat in done.values())


def _make_call(name: str, given: Any, call_id: str) -> ToolCall:
    call = tool_call(name, given, call_id, _TOOLS)
    take_question(call, "choices")
    if call.kind == "subagent":
        goals = [text(task.get("goal")) for task in tables(call.arguments.get("tasks"))]
        call.text = take_text(call, "goal") or "\n\n".join(goals)
    call.polling = name == "process" and call.arguments.get("action") in ("poll", "wait", "log")
    return call


def _complete(call: ToolCall, content: Any, at: float | None) -> None:
    """Most tools answer with a JSON object."""
    result = table(parsed(content))
    error = readable(result.get("error"))
    if call.edits and text(result.get("diff")):
        use_diff(call, result["diff"])
        result = {name: value for name, value in result.items() if name != "diff"}
    if call.kind == "plan" and (listed := tables(result.get("todos"))):
        call.todos = [todo(each.get("content"), each.get("status")) for each in listed]
    if type(output := result.get(_OUTPUTS.get(call.kind, ""))) is str:
        content = "\n".join(filter(None, (output, error)))
    elif error and result.keys() <= {"error", "success"}:
        content = error
    else:
        content = result or content
    complete(call, content, at, bool(error) or result.get("success") is False)
    set_exit_code(call, result.get("exit_code"))
    call.note = text(result.get("approval"))
    call.incomplete = result.get("truncated") is True
    if error.startswith("BLOCKED"):
        call.status, call.exit_code = "declined", None
    elif call.output.startswith(("[Tool execution cancelled", "[Tool execution skipped")):
        call.status = "interrupted"


def _is_summary(message: Record) -> bool:
    return message.get("role") != "tool" and text(message.get("content")).startswith(_SUMMARIES)


class _Chat:
    def __init__(self, capture: Capture, family: Family) -> None:
        self._streams = streams = capture.streams
        self.draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self.about: Record = {}
        if ROWS in streams:
            self.about = first_row(streams[ROWS], "sessions")
        elif DOCUMENT in streams:
            self.about = fields_of(streams[DOCUMENT])
        self._model = text(self.about.get("model")) or None
        # Each message's identity, after those of the sessions that this one goes on from.
        self._history: list[int] = []
        self._copies: set[int] = set()
        self._first_steps: list[int] = []

    def read(self, source: "_Chat | None") -> None:
        draft, about, session = self.draft, self.about, self.draft.session
        session.name = text(about.get("title")) or None
        session.branch = text(about.get("git_branch")) or None
        session.automated = about.get("source", about.get("platform")) in ("cron", "batch", "tool")
        session.resume = ["hermes", "--resume", session.id]
        if ROWS in self._streams:
            self._find_copies(source)
            read_rows(draft, self._streams[ROWS], messages=self._row, session_model_usage=self._use)
            total = self._total(about, about.get("started_at"))
            # Side tasks, such as writing a title, are in the breakdown alone.
            parts = rows_of(self._streams[ROWS], "session_model_usage")
            counted = [r for row in parts if not row.get("task") for r in self._total(row, None)]
            session.requests += as_total(total, counted)
        elif DOCUMENT in self._streams and LOG not in self._streams:
            read_entries(draft, self._streams[DOCUMENT], "id", self._message)
        else:
            draft.read(self._streams[LOG], lambda record: "role" in record, self._message)

    def _find_copies(self, source: "_Chat | None") -> None:
        own, summaries = [], []
        for place, row in enumerate(rows_of(self._streams[ROWS], "messages")):
            own.append(message_identity(row))
            summaries += [place] if _is_summary(row) else []
        earlier: list[int] = []
        if source:
            session = self.draft.session
            session.forked_from = source.draft.session.key
            if source.about.get("end_reason") == "compression":
                earlier, session.forked_at = source._history, len(source.draft.steps)
            else:
                shared = shared_start(own, source._history[-len(source._first_steps) :])
                self._copies = set(range(shared))
                boundaries = [*source._first_steps, len(source.draft.steps)]
                session.forked_at = boundaries[min(shared, len(boundaries) - 1)]
        self._history, start = earlier + own, len(earlier)
        copies = kept_by_compaction(self._history, (start + place for place in summaries))
        self._copies |= {place - start for place in copies}

    def _row(self, row: Record) -> None:
        first = len(self.draft.steps)
        self._first_steps.append(first)
        if len(self._first_steps) - 1 not in self._copies:
            self._message(row)
            if row.get("active") == 0 and not row.get("compacted"):
                self.draft.abandon(range(first, len(self.draft.steps)))

    def _message(self, message: Record) -> None:
        draft, at, role = self.draft, timestamp(message.get("timestamp")), message.get("role")
        content = message.get("content")
        if text(content).startswith(_STRUCTURED):
            content = parsed(text(content).removeprefix(_STRUCTURED))
        if _is_summary(message):
            draft.event("compaction", at, text=text(content))
            content = None
        if role == "assistant":
            for name in ("tool_calls", "reasoning_details"):
                message[name] = parsed(message.get(name))
            add_assistant(draft, message | {"content": content}, at, self._model, _make_call)
            draft.ending = "cut_short" if message.get("finish_reason") == "length" else None
        elif role == "tool":
            _complete(draft.call_for_result(text(message.get("tool_call_id")), at), content, at)
        elif role == "user":
            self._user(content, at)
        elif role == "session_meta":
            self._model = text(message.get("model")) or self._model
        elif role != "system":
            draft.unknown(role)

    def _user(self, content: Any, at: float | None) -> None:
        said, files = text_and_files(content)
        if said.startswith(_SKILL):
            skill, _, request = said.partition(_SKILL_REQUEST)
            name = skill.split('"', 2)[1]
            request = request.partition("\n\n[Runtime note:")[0]
            add_prompt(self.draft, f"/{name} {request}", files, at)
            self.draft.event("context", at, f"Skill {name}", skill.strip())
        else:
            add_prompt(self.draft, said, files, at, _INJECTED)

    def _use(self, row: Record) -> None:
        self.draft.session.requests += self._total(row, row.get("last_seen"))

    def _total(self, row: Record, when: Any) -> list[Request]:
        cost = row.get("actual_cost_usd") or row.get("estimated_cost_usd")
        model, step = text(row.get("model")) or self._model, len(self.draft.steps) - 1
        return as_total(_TOKENS.request(row | {"cost": cost}, timestamp(when), model, step))
