"""Maps Claude Code's tool calls to the shared kinds."""

from typing import Any

from agentsite.model import FileEdit, Todo, ToolCall, ToolKind
from agentsite.readers.common.tools import (
    Arguments,
    question,
    replacement_diff,
    todo,
    whole_file_diff,
)
from agentsite.readers.common.values import text

# The kind of each tool, and the arguments that may name its target.
_TOOLS: dict[str, tuple[ToolKind, *tuple[str, ...]]] = {
    "Bash": ("shell", "command"),
    "PowerShell": ("shell", "command"),
    "Read": ("read", "file_path"),
    "NotebookRead": ("read", "notebook_path"),
    "Write": ("write", "file_path"),
    "Edit": ("edit", "file_path"),
    "MultiEdit": ("edit", "file_path"),
    "NotebookEdit": ("edit", "notebook_path"),
    "Grep": ("search", "pattern"),
    "Glob": ("search", "pattern"),
    "LS": ("search", "path"),
    "WebFetch": ("web", "url"),
    "WebSearch": ("web", "query"),
    "web_fetch": ("web", "url"),
    "web_search": ("web", "query"),
    "TodoWrite": ("plan",),
    "TodoRead": ("plan",),
    "TaskCreate": ("plan", "subject"),
    "TaskUpdate": ("plan", "subject"),
    "TaskGet": ("plan",),
    "TaskList": ("plan",),
    "EnterPlanMode": ("plan",),
    "ExitPlanMode": ("plan",),
    "exit_plan_mode": ("plan",),
    "AskUserQuestion": ("question",),
    "Skill": ("skill", "skill", "command"),
    "SlashCommand": ("skill", "command"),
    "Task": ("subagent", "subagent_type"),
    "Agent": ("subagent", "subagent_type"),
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
    kind, *target_names = _TOOLS.get(name) or ("mcp" if name.startswith("mcp__") else "other",)
    arguments = Arguments(block.get("input"))
    call = ToolCall(name, kind, text(block.get("id")), polling=name in _POLLING)
    call.target = arguments.text(*target_names)
    if kind != "mcp":
        call.description = arguments.text("description", "summary")
    if kind == "write":
        call.edits = [FileEdit(call.target, "create", whole_file_diff(arguments.text("content")))]
    elif kind == "edit":
        call.edits = [FileEdit(call.target, "update", _edit_diff(arguments))]
    elif kind == "plan":
        call.text = arguments.text("plan")
        call.todos = _todos(call, arguments, tasks)
    elif kind == "question":
        call.questions = [question(asked) for asked in arguments.tables("questions")]
    elif kind in ("subagent", "web") or name == "SendMessage":
        call.text = arguments.text("prompt", "message")
    call.arguments = arguments.rest()
    return call


def _edit_diff(arguments: Arguments) -> str:
    if edits := arguments.tables("edits"):
        pairs = [(text(edit.get("old_string")), text(edit.get("new_string"))) for edit in edits]
    else:
        pairs = [(arguments.text("old_string"), arguments.text("new_string", "new_source"))]
    if not arguments.peek("replace_all"):
        arguments.drop("replace_all")
    return "\n".join(replacement_diff(old, new) for old, new in pairs)


def _todos(call: ToolCall, arguments: Arguments, tasks: dict[str, str]) -> list[Todo]:
    if call.name == "TaskCreate":
        return [Todo(call.target, "pending")]
    call.target = call.target or tasks.get(str(arguments.peek("taskId")), "")
    if call.target and arguments.peek("status") in ("pending", "in_progress", "completed"):
        return [todo(call.target, arguments.text("status"))]
    return [todo(item.get("content"), item.get("status")) for item in arguments.tables("todos")]
