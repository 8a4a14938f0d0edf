"""Gemini CLI's tool calls and results. Qwen Code's are nearly the same."""

import re
from typing import Any

from agentsite.model import Status, ToolCall
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.edits import use_diff
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import integer, items, parsed, readable, table, tables, text
from agentsite.readers.gemini.parts import Parts, split_parts

_TOOLS: ToolTable = {
    "search_file_content": ("search",),
    "read_many_files": ("read",),
    "google_web_search": ("web",),
    "invoke_agent": ("subagent",),
    "delegate_to_agent": ("subagent",),
    "codebase_investigator": ("subagent",),
    "notebook_edit": ("edit", "notebook_path"),
    "update_topic": ("other", "title"),
    "save_memory": ("other", "fact"),
    "tool_search": ("other", "query"),
    "task_create": ("plan", "subject"),
    "task_update": ("plan", "subject"),
    "task_list": ("plan",),
}
_WRAPPED = re.compile(r"<untrusted_context[^>\n]*>\n(.*)\n</untrusted_context>", re.S)
_SHELL_OPENING = re.compile(r"(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ", re.S)
# What follows a command's output, from the end backwards.
_SHELL_TRAILER = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error", "Stderr")
_NOTHING = ("(none)", "(empty)")
_DECLINED = re.compile(
    r"User (?:denied|did not allow)|denied by policy|permission was declined|requires user approval"
)
_READ_FROM = re.compile(r"Showing lines (\d{1,9})-\d+ of ")
_READ_STARTS = ("\n--- FILE CONTENT (truncated) ---\n", "\n\n---\n\n")


def call_of(given: Record, at: float | None, model: str | None) -> ToolCall:
    call = tool_call(text(given.get("name")), given.get("args"), text(given.get("id")), _TOOLS)
    call.at, call.model = at, model
    if call.name == "read_many_files":
        paths = call.arguments.get("include") or call.arguments.get("paths")
        call.target = ", ".join(map(readable, items(paths)))
    elif call.kind == "web" and not call.target and (url := re.search(r"https?://\S+", call.text)):
        call.target = url[0]
    elif call.kind == "other" and "__" in call.name:
        call.kind = "mcp"
    return call


def complete(call: ToolCall, result: Parts, status: Any, display: Any) -> None:
    """`display` is what the interface showed of the result: text, or details."""
    # After a resume, a call may hold the results of its parallel neighbours too.
    own = [each for each in result.responses if each.get("id") == call.call_id] or result.responses
    answers = [table(each.get("response")) for each in own]
    said = "\n".join(filter(None, [*map(_response_text, answers), *result.texts])) or text(display)
    call.output = wrapped[1] if (wrapped := _WRAPPED.fullmatch(said)) else said
    call.attachments = result.attachments + [
        each for response in own for each in split_parts(response.get("parts")).attachments
    ]
    call.status = _status(status, any(answer.get("error") for answer in answers), call.output)
    details = table(display)
    if call.kind == "shell":
        _unwrap_shell(call)
    elif call.status == "ok" and call.edits:
        use_diff(call, details.get("fileDiff"))
        if "originalContent" in details:
            is_new = details.get("isNewFile", not details["originalContent"])
            call.edits[0].action = "create" if is_new else "update"
    elif call.status == "ok" and call.questions:
        _take_answers(call, details)
    elif call.status == "ok" and call.name == "read_file" and not call.attachments:
        _unwrap_file(call)


def _response_text(response: Record) -> str:
    known = [response[name] for name in ("output", "content", "error") if name in response]
    return "\n".join(filter(None, map(readable, known or [response or None])))


def _status(logged: Any, has_error: bool, output: str) -> Status:
    cancelled = logged == "cancelled" or output.startswith("[Operation Cancelled]")
    if not (cancelled or has_error or logged == "error"):
        return "interrupted" if output.startswith("Command was cancelled by user") else "ok"
    if _DECLINED.search(output[:300].partition("\n")[0]) and not _SHELL_OPENING.match(output):
        return "declined"
    return "interrupted" if cancelled else "failed"


def _unwrap_shell(call: ToolCall) -> None:
    if not (opening := _SHELL_OPENING.match(call.output)):
        return
    output = call.output[opening.end() :]
    fields = {}
    for name in _SHELL_TRAILER:
        before, found, value = output.rpartition(f"\n{name}: ")
        # A line of the output itself may begin with "Error: ".
        is_own = name not in ("Error", "Stderr") or value in _NOTHING
        if found and is_own and "\n" not in value:
            output, fields[name] = before, value
    notes = [
        f"{name}: {fields[name]}"
        for name in ("Signal", "Background PIDs")
        if fields.get(name, _NOTHING[0]) not in _NOTHING
    ]
    call.output, call.note = "" if output in _NOTHING else output, "\n".join(notes)
    killed = fields.get("Signal", _NOTHING[0]) not in _NOTHING
    # Recent releases mention the exit code only if it is not 0.
    call.exit_code = integer(fields.get("Exit Code", None if killed or call.status != "ok" else 0))
    if call.status == "ok" and (call.exit_code or killed):
        call.status = "failed"


def _unwrap_file(call: ToolCall) -> None:
    if not (shown := _READ_FROM.search(call.output, 0, 120)):
        call.first_line = 1
        return
    for mark in _READ_STARTS:
        if mark in call.output[:1000]:
            note, _, call.output = call.output.partition(mark)
            call.note, call.first_line = note.strip(), int(shown[1])
            return


def _take_answers(call: ToolCall, details: Record) -> None:
    by_number = table(table(parsed(call.output)).get("answers"))
    by_text = {text(each.get("question")): each for each in tables(details.get("answers"))}
    for number, asked in enumerate(call.questions):
        answer = by_number.get(str(number)) or by_text.get(asked.text, {}).get("answer")
        asked.answer = readable(answer) or None
