"""Maps the tools of Kiro's CLI and IDE, and their results."""

from typing import Any

from agentsite.model import Todo, ToolCall
from agentsite.readers.common.anthropic import model_id
from agentsite.readers.common.calls import ToolTable, set_exit_code, take_text, todo, tool_call
from agentsite.readers.common.chat import complete
from agentsite.readers.common.values import parsed, readable, table, tables, text

_TOOLS: ToolTable = {
    "execute_bash": ("shell",),
    "execute_cmd": ("shell",),
    "executeBash": ("shell",),
    "executePwsh": ("shell",),
    "fs_read": ("read",),
    "readCode": ("read",),
    "readFiles": ("read",),
    "fs_write": ("write",),
    "fsWrite": ("write",),
    "fileSearch": ("search",),
    "search": ("search",),
    "code": ("search", "symbol_name"),
    "todo_list": ("plan",),
    "use_subagent": ("subagent",),
    "invokeSubAgent": ("subagent", "name"),
}
_IDE_NAMES = {"originalContent": "old", "modifiedContent": "new"}
_DECLINED = ("Tool use was cancelled by the user", "User denied tool execution")


def kiro_model(name: Any) -> str | None:
    """With `auto`, Kiro does not say which model answered."""
    return None if name == "auto" else model_id(name)


def make_call(name: str, given: Any, call_id: str) -> ToolCall:
    arguments, tool = dict(table(parsed(given))), name
    if name in ("write", "fs_write") and arguments.get("command") not in (None, "create"):
        tool = "edit"
        if "content" in arguments:
            arguments["new"] = arguments.pop("content")
    elif name == "create" and "modifiedContent" in arguments:
        arguments["content"] = arguments.pop("modifiedContent")
    arguments = {_IDE_NAMES.get(key, key): value for key, value in arguments.items()}
    call = tool_call(tool, arguments or given, call_id, _TOOLS)
    call.name = name
    call.description = take_text(call, "__tool_use_purpose", "summary") or call.description
    if call.edits:
        take_text(call, "command")
    elif call.kind == "read" and not call.target:
        parts = tables(call.arguments.get("operations") or call.arguments.get("files"))
        call.target = text(parts[0].get("path")) if parts else ""
    elif call.kind == "plan" and (tasks := tables(call.arguments.get("tasks"))):
        call.todos = _todos(tasks)
    return call


def _todos(tasks: list[dict[str, Any]]) -> list[Todo]:
    return [todo(t.get("task_description"), t.get("completed") and "completed") for t in tasks]


def finish_call(call: ToolCall, parts: list[Any], failed: bool, at: float | None) -> None:
    """Each part of a result is text, or an object such as a command's streams and status."""
    ran = next((part for part in tables(parts) if "exit_status" in part), {})
    streams = [readable(ran.get(name)).rstrip("\n") for name in ("stdout", "stderr")]
    complete(call, streams if ran else parts, at, failed)
    set_exit_code(call, str(ran.get("exit_status")).rpartition(" ")[2])
    for part in tables(parts) if call.kind == "plan" else ():
        call.todos = _todos(tables(part.get("tasks"))) or call.todos
    if call.output.startswith(_DECLINED):
        call.status = "declined"
