"""Reads a VS Code chat session: a list of requests, each with the parts of its response."""

import math
import re
from typing import Any

from agentsite.model import Attachment, FileEdit, Prompt, Reply, Session, ToolCall
from agentsite.readers.common.anthropic import model_id
from agentsite.readers.common.chat import add_timed_call
from agentsite.readers.common.documents import entry_id, fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.edits import replacement_diff
from agentsite.readers.common.folders import path_of_uri
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import (
    attachment,
    count,
    items,
    readable,
    table,
    tables,
    text,
    timestamp,
)
from agentsite.readers.vscode import LOG, READER, REQUEST_ID
from agentsite.readers.vscode.calls import TurnCalls, label_text

_INVOCATION = "toolInvocationSerialized"
_CANCELLED = 2
_EMPTY_BLOCK = re.compile(r"^(`{3,9})\w{0,30}\n\n\1\n", re.M)
_SILENT = (
    "prepareToolInvocation", "undoStop", "mcpServersStarting", "progressMessage", "progressTask",
    "progressTaskSerialized", "command", "treeData", "extensions", "multiDiffData",
    "notebookEditGroup", "workspaceEdit", "clearToPreviousToolInvocation", "disabledClaudeHooks",
)  # fmt: skip
_NOTICES = ("warning", "info", "confirmation", "elicitation", "elicitationSerialized", "hook")


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    fields = {capture.head.key: fields_of(capture.streams[LOG]) for capture in family.captures}

    def created(capture: Capture) -> float:
        return timestamp(fields[capture.head.key].get("creationDate")) or math.inf

    sessions = []
    for capture in sorted(family.captures, key=created):
        chat = _Chat(Draft(capture.head, READER.label, capture.source, family.spool))
        chat.main.session.name = text(fields[capture.head.key].get("customTitle")) or None
        take = owners.own_records(chat.main, lambda each: entry_id(each, REQUEST_ID), chat.take)
        read_entries(chat.main, capture.streams[LOG], REQUEST_ID, take)
        sessions += [draft.finish() for draft in (chat.main, *chat.subagents.values())]
    return sessions


class _Chat:
    def __init__(self, main: Draft) -> None:
        self.main = main
        self.subagents: dict[str, Draft] = {}
        self._at: float | None = None
        self._model: str | None = None
        self._prose: list[str] = []
        # The latest call that may account for the edits that the response goes on to show.
        self._editing: ToolCall | None = None

    def take(self, request: Record) -> None:
        draft, result = self.main, table(request.get("result"))
        metadata, self._at = table(result.get("metadata")), timestamp(request.get("timestamp"))
        model = text(metadata.get("resolvedModel") or request.get("modelId")).rpartition("/")[2]
        self._model = None if model == "auto" else model_id(model)
        self._prose, self._editing = [], None
        version = text(table(request.get("agent")).get("extensionVersion"))
        draft.session.agent_version = version or draft.session.agent_version
        self._prompt(request)
        first_step = len(draft.steps)
        self._response(request.get("response"), metadata)
        self._finish_turn(request, result, first_step)

    def _prompt(self, request: Record) -> None:
        message = request.get("message")
        said = readable(table(message).get("text") if type(message) is dict else message)
        if request.get("confirmation") or request.get("isSystemInitiated"):
            self.main.event("notice", self._at, "continued", said)
            return
        variables = tables(table(request.get("variableData")).get("variables"))
        files = [_attached(each) for each in variables if not each.get("automaticallyAdded")]
        self.main.steps.append(Prompt(said, files, at=self._at))

    def _response(self, response: Any, metadata: Record) -> None:
        parts = tables(response) if type(response) is list else [{"value": response}]
        calls = TurnCalls(metadata, [part for part in parts if part.get("kind") == _INVOCATION])
        for part in parts:
            match kind := part.get("kind"):
                case None | "markdownContent" | "markdownVuln":
                    self._prose.append(label_text(part.get("content") or part))
                case "inlineReference":
                    self._prose.append(f"`{_reference_name(part)}`")
                case "codeblockUri":
                    pass
                case "textEditGroup":
                    self._shown_edit(part)
                case "thinking":
                    self._flush()
                    value = part.get("value")
                    self.main.think("".join(map(text, items(value))) or value or "", self._at)
                case "toolInvocationSerialized" if text(part.get("toolId")).endswith("_internal"):
                    pass  # one tool's call to another
                case "toolInvocationSerialized":
                    self._flush()
                    self._add_call(calls.shown(part), text(part.get("subAgentInvocationId")))
                case _ if kind in _NOTICES:
                    self._flush()
                    said = label_text(part.get("content") or part.get("message"))
                    self.main.event("notice", self._at, label_text(part.get("title")), said)
                case _ if kind not in _SILENT:
                    self.main.unknown(kind)
        for call in calls.never_shown():
            self._add_call(call, "")
        self._flush()

    def _flush(self) -> None:
        """An edit is shown inside an empty code block, whose fences say nothing."""
        said = _EMPTY_BLOCK.sub("", "".join(self._prose))
        self._prose = []
        if said.strip("` \n"):
            self.main.reply(said, self._at, self._model)

    def _add_call(self, call: ToolCall, started_by: str) -> None:
        draft = self.main
        if started_by and started_by != call.call_id and (start := draft.call(started_by)):
            if started_by not in self.subagents:
                child = self.subagents[started_by] = draft.subagent(started_by, started_by)
                child.steps.append(Prompt(start.text, human=False, at=self._at))
                child.ending = "finished" if start.status == "ok" else None
            draft = self.subagents[started_by]
        add_timed_call(draft, call, self._at, self._model)
        self._editing = call if call.kind in ("edit", "write") else self._editing

    def _shown_edit(self, part: Record) -> None:
        """Where no call gave a diff, this is all there is: the new text, but not the old."""
        call = self._editing
        if call and any(edit.diff for edit in call.edits) and call.call_id:
            return
        added = [
            text(each.get("text")) for batch in items(part.get("edits")) for each in tables(batch)
        ]
        path = path_of_uri(part.get("uri"))
        edit = FileEdit(path, "update", replacement_diff("", "".join(_as_lines(added))))
        if call and call.call_id and call.target in ("", path):
            call.target, call.edits, self._editing = path, [edit], None
        else:
            self._add_call(ToolCall("edit", "edit", target=path, edits=[edit], status="ok"), "")

    def _finish_turn(self, request: Record, result: Record, first_step: int) -> None:
        draft, state = self.main, table(request.get("modelState"))
        elapsed = count(table(result.get("timings")).get("totalElapsed")) / 1000
        ended = timestamp(state.get("completedAt")) or (self._at and timestamp(self._at + elapsed))
        if len(draft.steps) > first_step and type(last := draft.last()) is Reply:
            last.at = ended
        usage = table(result.get("usage")) | table(result.get("metadata"))
        outputs = (
            usage.get("outputTokens"),
            usage.get("completionTokens"),
            request.get("completionTokens"),
        )
        draft.session.requests += counted_request(
            ended,
            self._model,
            first_step,
            input=usage.get("promptTokens"),
            output=max(map(count, outputs)),
        )
        error = table(result.get("errorDetails"))
        cancelled = request.get("isCanceled") or state.get("value") == _CANCELLED
        if cancelled or error.get("message") == "Canceled":
            draft.interrupt(ended)
        elif error:
            draft.event("api_error", ended, text=readable(error.get("message")), failed=True)


def _as_lines(pieces: list[str]) -> list[str]:
    return [
        piece if piece.startswith("\n") or not n else f"\n{piece}" for n, piece in enumerate(pieces)
    ]


def _reference_name(part: Record) -> str:
    reference = table(part.get("inlineReference"))
    path = path_of_uri(reference.get("uri") or reference)
    return text(part.get("name") or reference.get("name")) or path.replace("\\", "/").split("/")[-1]


def _attached(variable: Record) -> Attachment:
    value, name = variable.get("value"), text(variable.get("name")).removeprefix("file:")
    if variable.get("kind") == "image":
        media_type = text(variable.get("mimeType")) or "image/png"
        numbers = list(table(value).values())
        if numbers and all(type(byte) is int and 0 <= byte < 256 for byte in numbers):
            return Attachment(media_type, bytes(numbers), name)
        return attachment(media_type, text(table(value).get("$base64")), name)
    return Attachment("text/plain", name=name, text=text(variable.get("code")) or text(value))
