"""Reads an Antigravity conversation. Its calls have no ids: results follow in the same order."""

import re
from collections import deque
from typing import Any

from agentsite.model import Session, ToolCall
from agentsite.readers.antigravity import (
    ARTEFACTS,
    FULL,
    PROMPTS,
    READER,
    SHORT,
    is_step,
    subagents_in,
)
from agentsite.readers.common.calls import ToolTable, set_exit_code, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call, complete
from agentsite.readers.common.delegation import finish_with_named_subagents
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record, read_text
from agentsite.readers.common.values import (
    parsed,
    readable,
    table,
    tables,
    tag_text,
    text,
    timestamp,
)

_TOOLS: ToolTable = {
    "run_command": ("shell", "CommandLine"),
    "view_file": ("read", "AbsolutePath"),
    "write_to_file": ("write", "TargetFile"),
    "replace_file_content": ("edit", "TargetFile"),
    "multi_replace_file_content": ("edit", "TargetFile"),
    "grep_search": ("search", "Query"),
    "find_by_name": ("search", "Pattern"),
    "list_dir": ("search", "DirectoryPath"),
    "read_url_content": ("web", "Url"),
    "invoke_subagent": ("subagent",),
}
_USUAL_NAMES = {
    "CodeContent": "content",
    "TargetContent": "old",
    "ReplacementContent": "new",
    "ReplacementChunks": "edits",
}
_TIMES = re.compile(r"Created At: \S+\n(?:Completed At: (\S+)\n)?")
_COMMAND = re.compile(
    r"\s*The command (?:completed successfully\.|failed with exit code: (-?\d+))"
    r"\s*(?:Output:\n\t*)?"
)
_MODEL = re.compile(r"`Model Selection` from [^\n]{1,80}? to ([^\n]{1,80}?)\. No need")


def read_family(family: Family) -> list[Session]:
    chats = [_Chat(capture, family) for capture in family.captures]
    return finish_with_named_subagents({chat.draft: chat.subagents for chat in chats})


def _unwrapped(said: str, tag: str) -> str:
    """The first line of a message from the harness only explains its tag to the model."""
    return tag_text(said.partition("\n")[2], tag) or said


def _renamed(arguments: Record) -> Record:
    return {_USUAL_NAMES.get(name, name): value for name, value in arguments.items()}


def _make_call(name: str, arguments: Record, call_id: str) -> ToolCall:
    arguments = _renamed(arguments)
    if chunks := tables(arguments.get("edits")):
        arguments["edits"] = list(map(_renamed, chunks))
    call = tool_call(name, arguments, call_id, _TOOLS)
    if started := tables(call.arguments.get("Subagents")):
        call.target = ", ".join(dict.fromkeys(text(each.get("TypeName")) for each in started))
        call.description = ", ".join(text(each.get("Role")) for each in started)
        call.text = "\n\n".join(text(each.get("Prompt")) for each in started)
    call.polling = name in ("command_status", "manage_task")
    return call


class _Chat:
    def __init__(self, capture: Capture, family: Family) -> None:
        self.draft = draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self.subagents: dict[str, str] = {}
        self._awaited: deque[str] = deque()
        self._model: str | None = None
        # The same one is sent with every request, and is shown once.
        self._reminder = ""
        streams = capture.streams
        self._is_full = FULL in streams
        if PROMPTS in streams or "antigravity-cli" in capture.source:
            draft.session.resume = ["agy", "--conversation", draft.session.id]
        if transcript := streams.get(FULL) or streams.get(SHORT):
            draft.read(transcript, is_step, self._step)
            return
        if PROMPTS in streams:
            draft.read(streams[PROMPTS], lambda record: "display" in record, self._listed_prompt)
        for name in filter(streams.__contains__, ARTEFACTS):
            written = read_text(streams[name]) or ""
            draft.add_call(ToolCall("artefact", "plan", target=name, text=written, status="ok"))
        draft.event("notice", None, text="Antigravity keeps no readable transcript of this.")
        draft.ending = "empty"

    def _listed_prompt(self, record: Record) -> None:
        add_prompt(self.draft, text(record["display"]), [], timestamp(record.get("timestamp")))

    def _step(self, step: Record) -> None:
        draft, at = self.draft, timestamp(step.get("created_at"))
        kind, said = step["type"], readable(step.get("content"))
        if kind == "USER_INPUT":
            if changed := _MODEL.search(tag_text(said, "USER_SETTINGS_CHANGE")):
                self._model = changed[1]
            add_prompt(draft, tag_text(said, "USER_REQUEST") or said, [], at)
        elif kind == "PLANNER_RESPONSE" or step.get("tool_calls"):
            self._awaited.clear()
            draft.think(step.get("thinking"), at)
            draft.reply(said, at, self._model)
            for asked in tables(step.get("tool_calls")):
                self._call(text(asked.get("name")), asked.get("args"), at)
        elif kind == "ERROR_MESSAGE" and not self._awaited:
            draft.event("api_error", at, text=said or readable(step.get("error")), failed=True)
        elif kind == "SYSTEM_MESSAGE":
            draft.event("notification", at, "Message", _unwrapped(said, kind))
        elif kind == "CHECKPOINT" and said.startswith("# Resuming from a compaction"):
            draft.event("compaction", at, text=said)
        elif self._awaited and (kind == "ERROR_MESSAGE" or step["source"] != "SYSTEM"):
            self._result(step, said or readable(step.get("error")), at)
        elif said and said != self._reminder:
            self._reminder = said if kind == "EPHEMERAL_MESSAGE" else self._reminder
            label = text(kind).replace("_", " ").capitalize()
            draft.event("context", at, label, _unwrapped(said, kind))

    def _call(self, name: str, given: Any, at: float | None) -> None:
        arguments = table(given)
        if not self._is_full:
            arguments = {key: parsed(value) for key, value in arguments.items()}
        self._awaited.append(call_id := f"step-{len(self.draft.steps)}")
        add_timed_call(self.draft, _make_call(name, arguments, call_id), at, self._model)

    def _result(self, step: Record, said: str, at: float | None) -> None:
        call = self.draft.call_for_result(self._awaited.popleft(), at)
        if times := _TIMES.match(said):
            said, at = said[times.end() :], timestamp(times[1]) or at
        ran = _COMMAND.match(said) if call.kind == "shell" else None
        failed = step["type"] == "ERROR_MESSAGE" or step.get("status") == "ERROR"
        complete(call, said[ran.end() if ran else 0 :].rstrip(), at, failed)
        if ran:
            set_exit_code(call, ran[1] or 0)
        if step.get("status") == "CANCELED":
            call.status = "interrupted"
        call.incomplete = bool(step.get("truncated_fields"))
        self.subagents |= dict.fromkeys(subagents_in(step), call.call_id)
