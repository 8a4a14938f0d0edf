"""Maps Cursor's tool calls, whose names differ between the editor and the agent."""

from typing import Any

from agentsite.model import FileEdit, ToolCall
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.edits import replacement_diff

_TOOLS: ToolTable = {
    "WebSearch": ("web", "search_term"),
    "web_search": ("web", "search_term", "searchTerm"),
    "SemanticSearch": ("search",),
    "codebase_search": ("search",),
    "file_search": ("search",),
    "glob_file_search": ("search", "globPattern"),
    "ripgrep_raw_search": ("search",),
    "rg": ("search",),
    "list_dir": ("search", "relative_workspace_path", "targetDirectory"),
    "read_file": ("read", "targetFile", "relativeWorkspacePath"),
    "edit_file": ("edit", "relativeWorkspacePath"),
    "run_terminal_command": ("shell",),
    "Delete": ("edit",),
    "delete_file": ("edit", "relativeWorkspacePath"),
    "CreatePlan": ("plan", "name"),
    "create_plan": ("plan", "name"),
    "CallMcpTool": ("mcp", "toolName"),
}


def make_call(name: str, given: Any, call_id: str) -> ToolCall:
    call = tool_call(name.removesuffix("_v2"), given, call_id, _TOOLS)
    call.name, call.status = name, "unrecorded"
    if name in ("Delete", "delete_file"):
        call.edits = [FileEdit(call.target, "delete")]
    elif len(call.edits) == 1 and type(call.arguments.get("code_edit")) is str:
        call.edits[0].diff = replacement_diff("", call.arguments.pop("code_edit"))
    return call
