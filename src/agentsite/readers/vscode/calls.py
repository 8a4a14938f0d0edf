"""Joins the two records that VS Code keeps of a tool call.

The response lists each call as it was shown. The result's metadata has, for finished turns, each
call as the model made it, and its output. In older logs the two have no id in common.
"""

import re
from collections import deque
from typing import Any

from agentsite.model import Attachment, FileEdit, ToolCall
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.edits import replacement_diff, set_edits
from agentsite.readers.common.folders import path_of_uri
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import (
    attachment,
    integer,
    items,
    parsed,
    readable,
    table,
    tables,
    text,
)

_TOOLS: ToolTable = {
    "run_in_terminal": ("shell",),
    "replace_string_in_file": ("edit",),
    "multi_replace_string_in_file": ("edit",),
    "insert_edit_into_file": ("edit",),
    "file_search": ("search",),
    "semantic_search": ("search",),
    "list_code_usages": ("search", "symbolName"),
    "fetch_webpage": ("web", "url"),
    "manage_todo_list": ("plan",),
    "runSubagent": ("subagent", "agentName"),
    "ask_questions": ("question",),
    "vscode_askQuestions": ("question",),
}
# The model's name for each tool that the interface calls something else.
_MODEL_NAMES = {
    "findTextInFiles": "grep_search",
    "findFiles": "file_search",
    "listDirectory": "list_dir",
    "searchCodebase": "semantic_search",
    "replaceString": "replace_string_in_file",
    "multiReplaceString": "multi_replace_string_in_file",
    "insertEdit": "insert_edit_into_file",
    "fetchWebPage": "fetch_webpage",
}
_DENIED, _SKIPPED = 0, 5
_FENCED = re.compile(r"(`{3,9})[\w+#-]{0,30}\n(.*)\n\1", re.S)
_FILE_LINK = re.compile(r"\[[^\]\n]{0,200}\]\(([\w-]{1,30}://[^)#\s]{1,4096})[^)\s]{0,200}\)")


def label_text(label: Any) -> str:
    return text(label) or text(table(label).get("value"))


def _name_of(shown: Record) -> str:
    tool_id = text(shown.get("toolId"))
    if (short := tool_id.removeprefix("copilot_")) == tool_id:
        return tool_id
    return _MODEL_NAMES.get(short) or re.sub("(?=[A-Z])", "_", short).lower()


class TurnCalls:
    def __init__(self, metadata: Record, shown: list[Record]) -> None:
        self._results = table(metadata.get("toolCallResults"))
        rounds = tables(metadata.get("toolCallRounds"))
        self._made = [call for each in rounds for call in tables(each.get("toolCalls"))]
        shown_ids = {text(part.get("toolCallId")) for part in shown}
        self._by_id: dict[str, int] = {}
        self._by_name: dict[str, deque[int]] = {}
        for place, made in enumerate(self._made):
            if (call_id := text(made.get("id")).partition("__vscode-")[0]) in shown_ids:
                self._by_id[call_id] = place
            else:
                self._by_name.setdefault(text(made.get("name")), deque()).append(place)

    def shown(self, part: Record) -> ToolCall:
        call_id, name = text(part.get("toolCallId")), _name_of(part)
        place = self._by_id.pop(call_id, None)
        if place is None and self._by_name.get(name) and not part.get("subAgentInvocationId"):
            place = self._by_name[name].popleft()
        details = table(part.get("resultDetails"))
        made = {"name": name, "arguments": details.get("input")}
        call = self._call(made if place is None else self._made[place])
        call.call_id = call_id
        _add_shown(call, part)
        return call

    def never_shown(self) -> list[ToolCall]:
        places = sorted(place for waiting in self._by_name.values() for place in waiting)
        return [self._call(self._made[place]) for place in places]

    def _call(self, made: Record) -> ToolCall:
        name, call_id = text(made.get("name")), text(made.get("id"))
        given = dict(arguments) if type(arguments := parsed(made.get("arguments"))) is dict else {}
        if name == "manage_todo_list" and "todoList" in given:
            given["todos"] = given.pop("todoList")
        elif name == "fetch_webpage" and "urls" in given:
            given["url"] = " ".join(map(readable, items(given.pop("urls"))))
        call = tool_call(name, given or arguments, call_id, _TOOLS)
        if changes := tables(call.arguments.get("replacements")):
            del call.arguments["replacements"]
            set_edits(call, [_replacement(change) for change in changes])
        if name == "insert_edit_into_file" and len(call.edits) == 1:
            call.edits[0].diff = replacement_diff("", text(call.arguments.pop("code", "")))
        call.polling = name == "get_terminal_output"
        call.status = "ok" if call_id in self._results else "unrecorded"
        call.output = "".join(_texts(table(self._results.get(call_id)).get("content"))).strip("\n")
        if call.output.startswith(("ERROR", "String replacement failed", "Applying patch failed")):
            call.status = "failed"
        elif call.kind == "read" and (fenced := _FENCED.fullmatch(call.output)):
            call.output, call.first_line = fenced[2], integer(given.get("startLine")) or 1
        return call


def _replacement(change: Record) -> FileEdit:
    diff = replacement_diff(text(change.get("oldString")), text(change.get("newString")))
    return FileEdit(text(change.get("filePath")), "update", diff)


def _texts(content: Any) -> list[str]:
    """A result is text, or a tree of prompt elements with the text in its leaves."""
    texts: list[str] = []
    pending = [part.get("value") for part in reversed(tables(content))]
    new_line = False
    while pending:
        node = pending.pop()
        fields = table(node)
        new_line = new_line or "text" not in fields or fields.get("lineBreakBefore") is True
        if said := text(node) or text(fields.get("text")):
            needs_break = new_line and texts and not texts[-1].endswith("\n") and said[0] != "\n"
            texts.append(f"\n{said}" if needs_break else said)
            new_line = False
        elif fields:
            pending += reversed(items(fields.get("children")) or [fields.get("node")])
    return texts


def _add_shown(call: ToolCall, part: Record) -> None:
    specific, details = table(part.get("toolSpecificData")), part.get("resultDetails")
    message = label_text(part.get("pastTenseMessage") or part.get("invocationMessage"))
    if not call.target and call.kind in ("read", "write", "edit", "search"):
        linked = _FILE_LINK.search(message)
        call.target = path_of_uri(linked[1]) if linked else ""
    if not (call.target or call.description or call.arguments):
        call.description = _FILE_LINK.sub(lambda link: path_of_uri(link[1]), message)
    if specific.get("kind") == "terminal":
        line = table(specific.get("commandLine"))
        edited = line.get("userEdited") or line.get("toolEdited") or line.get("original")
        call.kind, call.target = "shell", text(edited or specific.get("command")) or call.target
        call.exit_code = integer(table(specific.get("terminalCommandState")).get("exitCode"))
        call.output = call.output or text(table(specific.get("terminalCommandOutput")).get("text"))
    elif specific.get("kind") == "subagent":
        call.kind, call.text = "subagent", call.text or text(specific.get("prompt"))
        call.description = text(specific.get("description")) or call.description
        call.output = call.output or text(specific.get("result"))
    elif specific.get("kind") == "todoList" and not call.todos:
        call.todos = tool_call("todo_write", {"todos": specific.get("todoList")}).todos
    if table(part.get("source")).get("type") == "mcp":
        call.kind = "mcp"
    _add_details(call, details)
    confirmed = part.get("isConfirmed")
    if confirmed is False or table(confirmed).get("type") in (_DENIED, _SKIPPED):
        call.status = "declined"
    elif call.exit_code or table(details).get("isError") or part.get("resultError"):
        call.status = "failed"
    elif call.status != "failed":
        call.status = "pending" if part.get("isComplete") is False else "ok"


def _add_details(call: ToolCall, details: Any) -> None:
    output = table(details).get("output")
    images: list[Attachment] = []
    lines = [path_of_uri(place.get("uri") or place) for place in tables(details)]
    for part in tables(output):
        if text(part.get("mimeType")).startswith("image/"):
            images.append(attachment(part["mimeType"], text(part.get("value"))))
        else:
            lines.append(text(part.get("value")))
    call.output = call.output or text(output) or "\n".join(lines)
    call.attachments = images
