"""Maps a tool's name and arguments to a call of a shared kind. Most agents name them alike."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from agentsite.model import FileEdit, Question, Todo, ToolCall, ToolKind
from agentsite.readers.common.edits import (
    lines_of,
    patch_edits,
    replacement_diff,
    set_edits,
    whole_file_diff,
)
from agentsite.readers.common.values import (
    integer,
    items,
    parsed,
    readable,
    shallow,
    table,
    tables,
    text,
)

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
_LINE_NUMBER = re.compile(r" *(\d{1,9})(?:[→\t|]|[.:](?: |$))")
_CHECKLIST_ITEM = re.compile(r"\s*(?:[-*] +)?`?\[([ xX/~-])\]`? +(.*)")
_CHECKLIST_STATES = {" ": "pending", "x": "completed", "X": "completed"}


class Arguments:
    """A call's input. What is not taken stays in `rest`, so that nothing is lost."""

    def __init__(self, value: Any) -> None:
        self._left = dict(value) if type(value) is dict else {"input": value} if value else {}

    def text(self, *names: str) -> str:
        """Take the first of these that is text."""
        for name in names:
            if type(self._left.get(name)) is str:
                return text(self._left.pop(name))
        return ""

    def tables(self, name: str) -> list[dict[str, Any]]:
        found = tables(self._left.get(name))
        if found and len(found) == len(self._left[name]):
            del self._left[name]
        return found

    def peek(self, name: str) -> Any:
        return self._left.get(name)

    def drop(self, *names: str) -> None:
        for name in names:
            self._left.pop(name, None)

    def rest(self) -> dict[str, Any]:
        return table(shallow(self._left)) if self._left else {}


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


@lru_cache(maxsize=256)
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


def _todo(item: dict[str, Any]) -> Todo:
    content = Arguments(item).text("content", "description", "title", "step", "text")
    status = text(item.get("status")).lower().replace("-", "_")
    return todo(content or readable(item), "completed" if status == "done" else status)


def todo(content: Any, status: Any) -> Todo:
    if status in ("completed", "in_progress"):
        return Todo(text(content), status)
    return Todo(text(content), "pending")


def checklist(markdown: str) -> tuple[list[Todo], str]:
    """The items of a plan in Markdown, and the lines that are none."""
    todos, rest = [], []
    for line in markdown.splitlines():
        if item := _CHECKLIST_ITEM.match(line):
            todos.append(todo(item[2], _CHECKLIST_STATES.get(item[1], "in_progress")))
        else:
            rest.append(line)
    return todos, "\n".join(rest).strip()


def question(asked: dict[str, Any]) -> Question:
    options = [
        text(option) or ": ".join(filter(None, map(text, _label_and_description(option))))
        for option in items(asked.get("options"))
    ]
    return Question(text(asked.get("question")), options)


def _label_and_description(option: Any) -> tuple[Any, Any]:
    return table(option).get("label"), table(option).get("description")


def take_text(call: ToolCall, *names: str) -> str:
    """Remove the first of these arguments that is text, and return it."""
    name = next((name for name in names if type(call.arguments.get(name)) is str), "")
    return text(call.arguments.pop(name)) if name else ""


def take_question(call: ToolCall, *option_names: str) -> None:
    """For a tool that asks one question, with a list of choices under one of these names."""
    if call.kind == "question" and (asked := take_text(call, "question")):
        call.questions = [Question(asked)]
        for name in option_names:
            if type(call.arguments.get(name)) is list:
                choices = call.arguments.pop(name)
                call.questions[0].options += [readable(table(c).get("text", c)) for c in choices]


def set_exit_code(call: ToolCall, code: Any) -> None:
    call.exit_code = integer(code)
    if call.exit_code and call.status == "ok":
        call.status = "failed"


def take_line_numbers(call: ToolCall) -> None:
    """Show a read's output as a file, if its lines are numbered in a row: all, or each tenth."""
    lines = lines_of(call.output) if call.kind == "read" and call.status == "ok" else []
    if not lines or not (first := _LINE_NUMBER.match(lines[0])):
        return
    start = int(first[1])
    for offset, line in enumerate(lines):
        found = _LINE_NUMBER.match(line)
        if found and int(found[1]) == start + offset:
            lines[offset] = line[found.end() :]
        elif not first[0].endswith("→") or (start + offset) % 10 == 0:
            return
    call.output, call.first_line = "\n".join(lines), start
