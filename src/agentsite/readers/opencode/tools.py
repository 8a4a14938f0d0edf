"""Turns OpenCode's tool parts, which hold a call and its result, into calls."""

import re
from typing import Literal

from agentsite.model import Attachment, FileEdit, ToolCall
from agentsite.readers.common.calls import ToolTable, take_line_numbers, tool_call
from agentsite.readers.common.edits import hunks_of, set_edits, use_diff
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import (
    attachment_at,
    integer,
    items,
    readable,
    table,
    tables,
    tag_text,
    text,
    timestamp,
)

_TOOLS: ToolTable = {
    "codesearch": ("web",),
    "codebase_search": ("search",),
    "semantic_search": ("search",),
    "plan_enter": ("plan",),
    "plan_exit": ("plan",),
    "invalid": ("other", "tool"),
    "lsp": ("other", "operation"),
}
_DECLINED = ("The user rejected ", "The user has specified a rule ", "The user dismissed ")
_ACTIONS: dict[str, Literal["create", "update", "delete"]] = {"add": "create", "delete": "delete"}
_FILE = re.compile(r"(?:<path>[^\n]*\n<type>file</type>\n<content>|<file>)\n?")
_FILE_END = re.compile(r"\n\n?(?:\(([^\n]*)\)\n)?</(?:content|file)>(?=\n|$)")


def file_attachment(file: Record) -> Attachment:
    name = text(file.get("filename")) or text(file.get("name"))
    found = attachment_at(text(file.get("url")) or text(file.get("uri")), name)
    found.media_type = found.media_type or text(file.get("mime"))
    return found


def call_of(part: Record, at: float | None, model: str | None) -> ToolCall:
    state = table(part.get("state"))
    name = text(part.get("tool")) or text(part.get("name"))
    call = tool_call(name, state.get("input"), text(part.get("callID") or part.get("id")), _TOOLS)
    times = table(state.get("time") or part.get("time"))
    call.at, call.model = timestamp(times.get("start") or times.get("ran")) or at, model
    call.ended_at = timestamp(times.get("end") or times.get("completed"))
    details = details_of(part)
    content = tables(state.get("content"))
    output = state.get("output") or "\n".join(text(block.get("text")) for block in content)
    files = tables(state.get("attachments")) + [block for block in content if "uri" in block]
    call.attachments = [file_attachment(file) for file in files]
    if state.get("status") == "completed":
        call.status, call.output = "failed" if name == "invalid" else "ok", readable(output)
        _use_details(call, details)
        return call
    error = readable(table(state.get("error")).get("message") or state.get("error"))
    call.output = "\n".join(filter(None, (readable(output or details.get("output")), error)))
    if details.get("interrupted") or error == "Tool execution aborted":
        call.status = "interrupted"
    elif error.removeprefix("Error: ").startswith(_DECLINED):
        call.status, call.feedback = "declined", error.partition("following feedback: ")[2]
    elif state.get("status") == "error":
        call.status = "failed"
    return call


def details_of(part: Record) -> Record:
    state = table(part.get("state"))
    return table(state.get("metadata") or state.get("structured"))


def _use_details(call: ToolCall, details: Record) -> None:
    if call.kind == "shell":
        _shell(call, details)
    elif call.kind == "read":
        _read(call)
    elif files := [file for file in tables(details.get("files")) if call.edits]:
        if all(text(file.get("patch") or file.get("diff")) for file in files):
            set_edits(call, [_patched(file) for file in files])
    elif call.edits:
        use_diff(call, details.get("diff"))
        if details.get("exists"):
            call.edits[0].action = "update"
    elif call.questions:
        for asked, answer in zip(call.questions, items(details.get("answers")), strict=False):
            asked.answer = ", ".join(map(readable, items(answer))) or None
    elif call.kind == "subagent" and call.output.rstrip().endswith(("</task>", "</task_result>")):
        call.output = tag_text(call.output, "task_result") or call.output


def _patched(file: Record) -> FileEdit:
    action = _ACTIONS.get(text(file.get("type")), "update")
    diff = hunks_of(text(file.get("patch") or file.get("diff")))
    return FileEdit(text(file.get("filePath")), action, diff, text(file.get("movePath")))


def _shell(call: ToolCall, details: Record) -> None:
    for tag in ("shell_metadata", "bash_metadata"):
        if call.output.endswith(f"</{tag}>"):
            output, _, note = call.output.removesuffix(f"</{tag}>").rpartition(f"<{tag}>")
            call.output, call.note = output.rstrip("\n"), note.strip()
    call.exit_code = integer(details.get("exit"))
    call.incomplete = bool(details.get("truncated"))
    if "User aborted the command" in call.note:
        call.status = "interrupted"
    elif call.exit_code or "exceeding timeout" in call.note:
        call.status = "failed"


def _read(call: ToolCall) -> None:
    opening = _FILE.match(call.output)
    # Every line of the file is numbered, so none can look like its end.
    if opening and (end := _FILE_END.search(call.output)):
        after = call.output[end.end() :].strip()
        call.note = "\n\n".join(filter(None, (end[1], tag_text(after, "system-reminder") or after)))
        # The oldest releases put a space after `00001|`.
        call.output = re.sub(r"(?m)^(\d{5}\|) ", r"\1", call.output[opening.end() : end.start()])
        take_line_numbers(call)
