"""Maps a tool's name and arguments to a call of a shared kind. Most agents name them alike."""

from collections.abc import Mapping
from typing import Any

from agentsite.model import FileEdit, Todo, ToolCall, ToolKind
from agentsite.readers.common.tools import (
    Arguments,
    patch_edits,
    question,
    replacement_diff,
    todo,
    whole_file_diff,
)
from agentsite.readers.common.values import parsed, readable, tables, text

# The kind of each tool, then any arguments that name its target better than the usual ones.
ToolTable = Mapping[str, tuple[ToolKind, *tuple[str, ...]]]

# In lower case and without separators, so `read_file` and `ReadFile` are one name.
_USUAL_NAMES: dict[ToolKind, str] = {
    "shell": "bash shell powershell runshellcommand runcommand executecommand runterminalcmd",
    "read": "read readfile view viewfile",
    "write": "write writefile writetofile create createfile",
    "edit": "edit editfile multiedit replace strreplace searchreplace applypatch patch",
    "search": "grep glob find ls list listdir listdirectory listfiles grepsearch searchfiles",
    "web": "webfetch websearch fetch fetchurl searchweb",
    "plan": "todowrite todoread writetodos updateplan enterplanmode exitplanmode",
    "question": "question askuser askuserquestion askquestion",
    "skill": "skill activateskill",
    "subagent": "task agent subagent",
}
_USUAL_KINDS = {name: kind for kind, names in _USUAL_NAMES.items() for name in names.split()}
_PATH = ("file_path", "filePath", "path", "absolute_path", "target_file", "file")
_USUAL_TARGETS: dict[ToolKind, tuple[str, ...]] = {
    "shell": ("command", "cmd"),
    "read": _PATH,
    "write": _PATH,
    "edit": _PATH,
    "search": ("pattern", "query", "regex", "glob_pattern", "path", "dir_path", "target_directory"),
    "web": ("url", "query"),
    "skill": ("skill", "name"),
    "subagent": ("subagent_type", "agent_type", "agent_name", "agent"),
}
_OLD = ("old_string", "oldString", "old_str", "oldStr", "oldText", "old_text", "old")
_NEW = ("new_string", "newString", "new_str", "newStr", "newText", "new_text", "new")
_CONTENT = ("content", "contents", "file_text", "text")
_PATCH = ("patchText", "patch", "input")


def tool_call(name: str, given: Any, call_id: str = "", tools: ToolTable | None = None) -> ToolCall:
    """`given` is the arguments, or their JSON. `tools` adds to the usual names, and overrules them.

    Whatever no field of the call holds stays in its `arguments`, for the reader to take further.
    """
    kind, *target_names = (tools and tools.get(name)) or (_usual_kind(name),)
    arguments = Arguments(parsed(given) if type(given) is str else given)
    call = ToolCall(name, kind, call_id)
    call.target = arguments.text(*target_names, *_USUAL_TARGETS.get(kind, ()))
    if kind != "mcp":
        call.description = arguments.text("description", "explanation", "instruction")
    if kind == "write":
        content = arguments.text(*_CONTENT)
        call.edits = [FileEdit(call.target, "create", whole_file_diff(content))]
    elif kind == "edit":
        _edit(call, arguments)
    elif kind == "plan":
        call.text = arguments.text("plan")
        call.todos = [_todo(item) for item in arguments.tables("todos") or arguments.tables("plan")]
    elif kind == "question":
        call.questions = [question(asked) for asked in arguments.tables("questions")]
    elif kind in ("subagent", "web"):
        call.text = arguments.text("prompt", "task")
    call.arguments = arguments.rest()
    if not call.target:
        call.edits = [edit for edit in call.edits if edit.path or edit.diff]
    return call


def _usual_kind(name: str) -> ToolKind:
    if name.startswith(("mcp_", "mcp-")):
        return "mcp"
    return _USUAL_KINDS.get(name.lower().replace("_", "").replace("-", ""), "other")


def _edit(call: ToolCall, arguments: Arguments) -> None:
    for name in _PATCH:
        if edits := patch_edits(text(arguments.peek(name))):
            arguments.drop(name)
            set_edits(call, edits)
            return
    changes = [arguments]
    listed = tables(arguments.peek("edits"))
    if listed and all(change.keys() & _NEW for change in listed):
        changes = [Arguments(change) for change in arguments.tables("edits")]
    pairs = [(change.text(*_OLD), change.text(*_NEW)) for change in changes]
    diff = "\n".join(replacement_diff(old, new) for old, new in pairs if old or new)
    call.edits = [FileEdit(call.target, "update", diff)]
    arguments.drop(*(name for name in ("replace_all", "replaceAll") if not arguments.peek(name)))


def set_edits(call: ToolCall, edits: list[FileEdit]) -> None:
    """Make the call one that changes these files, if there are any."""
    if edits:
        call.edits, call.target = edits, edits[0].path
        call.kind = "write" if all(edit.action == "create" for edit in edits) else "edit"


def _todo(item: dict[str, Any]) -> Todo:
    content = Arguments(item).text("content", "description", "title", "step", "text")
    status = text(item.get("status")).lower().replace("-", "_")
    return todo(content or readable(item), "completed" if status == "done" else status)


def hunks_of(unified_diff: str) -> str:
    """One file's diff without the header lines before its first hunk."""
    _, found, hunks = f"\n{unified_diff}".partition("\n@@")
    return f"@@{hunks}".rstrip("\n") if found else ""


def use_diff(call: ToolCall, unified_diff: Any) -> None:
    """Prefer the numbered diff that the tool reported to the one made from its arguments."""
    if len(call.edits) == 1 and (hunks := hunks_of(text(unified_diff))):
        call.edits[0].diff = hunks
