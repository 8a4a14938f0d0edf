"""Maps Claude Code's tool calls to the shared kinds."""

from typing import Any

from agentsite.model import ToolCall
from agentsite.readers.common import calls
from agentsite.readers.common.calls import Arguments, todo
from agentsite.readers.common.edits import replacement_diff
from agentsite.readers.common.values import text

_TOOLS: calls.ToolTable = {
    "NotebookRead": ("read", "notebook_path"),
    "NotebookEdit": ("edit", "notebook_path"),
    "TaskCreate": ("plan", "subject"),
    "TaskUpdate": ("plan", "subject"),
    "TaskGet": ("plan",),
    "TaskList": ("plan",),
    "SlashCommand": ("skill", "command"),
    "Skill": ("skill", "skill", "command"),
    "Workflow": ("subagent", "name"),
    "SendMessage": ("other", "to", "recipient"),
    "ToolSearch": ("other", "query"),
    "Monitor": ("other", "command"),
    "BashOutput": ("other", "bash_id"),
    "TaskOutput": ("other", "task_id"),
    "TaskStop": ("other", "task_id"),
    "KillShell": ("other", "shell_id"),
}
_POLLING = frozenset({"BashOutput", "TaskOutput", "TaskList", "TaskGet"})


def tool_call(block: dict[str, Any], tasks: dict[str, str]) -> ToolCall:
    """`tasks` gives the subjects of the tasks created so far, by number."""
    name = text(block.get("name"))
    call = calls.tool_call(name, block.get("input"), text(block.get("id")), _TOOLS)
    call.polling = name in _POLLING
    if name in _TOOLS:
        rest = Arguments(call.arguments)
        _take_own_arguments(call, rest, tasks)
        call.arguments = rest.rest()
    return call


def _take_own_arguments(call: ToolCall, rest: Arguments, tasks: dict[str, str]) -> None:
    match call.name:
        case "NotebookEdit" if call.edits:
            call.edits[0].diff = replacement_diff("", rest.text("new_source"))
        case "SendMessage":
            call.description, call.text = rest.text("summary"), rest.text("message")
        case "TaskCreate":
            call.todos = [todo(call.target, "pending")]
        case "TaskUpdate" | "TaskGet":
            call.target = call.target or tasks.get(str(rest.peek("taskId")), "")
            if call.target and rest.peek("status") in ("pending", "in_progress", "completed"):
                call.todos = [todo(call.target, rest.text("status"))]
