"""Maps Copilot CLI's tool calls and their results."""

import re
from typing import Any

from agentsite.model import Attachment, ToolCall
from agentsite.readers.common.calls import (
    ToolTable,
    set_exit_code,
    take_line_numbers,
    take_question,
    tool_call,
)
from agentsite.readers.common.edits import use_diff
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import (
    attachment,
    parsed,
    readable,
    table,
    tables,
    text,
)

_TOOLS: ToolTable = {
    "rg": ("search",),
    "local_shell": ("shell",),
    "exit_plan_mode": ("plan",),
    "update_todo": ("plan",),
    "report_intent": ("other", "intent"),
    "sql": ("other", "query"),
    "read_agent": ("other", "agent_id"),
    "read_bash": ("other", "shellId"),
    "read_powershell": ("other", "shellId"),
}
_CUT_SHORT = "\n[Output truncated"
_POLLING = ("read_agent", "read_bash", "read_powershell", "list_agents", "list_bash")
_EXITED = re.compile(r"\n?<(?:shellId: [^\n>]* completed|exited) with exit code (-?\d{1,10})>\s*$")


def make_call(name: str, given: Any, call_id: str) -> ToolCall:
    # Early releases had one tool for files, with the action as an argument.
    action = text(table(parsed(given)).get("command")) if name == "str_replace_editor" else ""
    call = tool_call(action or name, given, call_id, _TOOLS)
    call.name, call.polling = name, name in _POLLING
    take_question(call, "choices")
    rest = call.arguments
    if call.kind == "plan":
        call.text = call.text or readable(rest.pop("summary", None) or rest.pop("todos", None))
    elif name == "task_complete":
        call.text = readable(rest.pop("summary", None))
    return call


def complete(call: ToolCall, data: Record, assets: dict[str, Attachment]) -> None:
    result, error = table(data.get("result")), table(data.get("error"))
    said = result.get("content") if result else data.get("result")
    message = error.get("message") if error else data.get("error")
    call.output = "\n".join(filter(None, map(readable, (said, message))))
    call.incomplete = call.output.startswith("Output too large to read at once")
    call.attachments = [
        attached(each, assets) for each in tables(result.get("binaryResultsForLlm"))
    ]
    if call.status == "declined" or error.get("code") in ("denied", "rejected"):
        call.status = "declined"
    else:
        call.status = "failed" if data.get("success") is False else "ok"
    if call.kind == "shell":
        _take_exit_code(call, data)
    elif call.questions and call.status == "ok":
        call.questions[0].answer = re.sub(r"^User (?:selected|responded): ", "", call.output)
    elif call.status == "ok":
        use_diff(call, result.get("detailedContent"))
        if call.kind == "read" and (cut := call.output.rfind(_CUT_SHORT)) > 0:
            call.output, call.note = call.output[:cut].rstrip("\n"), call.output[cut:].strip()
        take_line_numbers(call)


def _take_exit_code(call: ToolCall, data: Record) -> None:
    """A command that ran counts as a success in the log, whatever it returned."""
    code = table(data.get("shellExecution")).get("exitCode")
    if exited := _EXITED.search(call.output, max(len(call.output) - 200, 0)):
        code, call.output = exited[1], call.output[: exited.start()]
    set_exit_code(call, code)


def attached(given: Record, assets: dict[str, Attachment]) -> Attachment:
    """`assets` are the files that earlier events stored."""
    fields = ("displayName", "path", "filePath", "title", "url", "description")
    name = next(filter(None, (text(given.get(field)) for field in fields)), "")
    if stored := assets.get(text(given.get("assetId"))):
        return Attachment(stored.media_type, stored.data, name, stored.text)
    if selected := text(given.get("text")):
        return Attachment("text/plain", name=name, text=selected)
    return attachment(text(given.get("mimeType")), text(given.get("data")), name)
