"""Maps the tools of Cline's extension and its forks, and their results."""

import re
from typing import Any

from agentsite.model import FileEdit, ToolCall
from agentsite.readers.cline.markup import inside_all
from agentsite.readers.common.calls import (
    ToolTable,
    checklist,
    set_exit_code,
    take_question,
    take_text,
    tool_call,
)
from agentsite.readers.common.chat import complete
from agentsite.readers.common.edits import hunks_of, replacement_diff, set_edits
from agentsite.readers.common.values import parsed, table, tables, tag_text, text

_TOOLS: ToolTable = {
    "write_to_file": ("write", "absolutePath"),
    "replace_in_file": ("edit", "absolutePath"),
    "apply_diff": ("edit",),
    "insert_content": ("edit",),
    "search_and_replace": ("edit",),
    "delete_file": ("edit",),
    "list_code_definition_names": ("search",),
    "codebase_search": ("search",),
    "read_command_output": ("other", "artifact_id"),
    "run_slash_command": ("skill", "command"),
    "switch_mode": ("other", "mode_slug"),
    "browser_action": ("web",),
    "use_mcp_tool": ("mcp",),
    "access_mcp_resource": ("mcp", "uri"),
    "ask_followup_question": ("question",),
    "update_todo_list": ("plan",),
    "use_skill": ("skill", "skill_name"),
    "new_task": ("subagent", "mode"),
    "use_subagents": ("subagent",),
    # The panel's names for them.
    "editedExistingFile": ("edit",),
    "appliedDiff": ("edit",),
    "newFileCreated": ("write",),
    "listFilesTopLevel": ("search",),
    "listFilesRecursive": ("search",),
}
_SEARCH = re.compile(r"^[-<]{3,} SEARCH>?\r?\n(?::(?:start|end)_line: ?\d+\n)*(?:-{7}\n)?", re.M)
_DIVIDER = re.compile(r"^={3,}\r?$\n?", re.M)
_REPLACE = re.compile(r"^[+>]{3,} REPLACE", re.M)
_EXIT_CODE = re.compile(r"Command [^\n]{0,400}?[Ee]xit code:? (-?\d+)|[^\n]*\nExit code: (-?\d+)")
_PREAMBLE = re.compile(r"(Command .{0,600}?)\nOutput:\s?", re.S)
_LINE_NUMBER = re.compile(r"^( *\d+) \| ?", re.M)
RESULT_HEADING = re.compile(r"\[([a-z]+_\w+|condense|subagents)(?:[ :].*?)?\] Result:\n{0,2}", re.S)
_FAILURES = ("The tool execution failed", "Error executing", "Error:", "<error_details>")
_INTERRUPTIONS = ("Task was interrupted before this tool", "Tool execution was interrupted")


def make_call(name: str, given: Any, call_id: str) -> ToolCall:
    if name in ("search_and_replace", "insert_content"):
        renamed = {"search": "old", "replace": "new", "content": "new"}
        given = {renamed.get(key, key): value for key, value in table(given).items()}
    call = tool_call(name, given, call_id, _TOOLS)
    arguments = call.arguments
    for noise in ("requires_approval", "line_count", "operationIsLocatedInWorkspace"):
        arguments.pop(noise, None)
    if call.kind == "edit":
        _edit(call)
    elif call.kind == "read" and not call.target:
        paths = inside_all(text(arguments.get("args")), "path")
        paths += [text(file.get("path")) for file in tables(arguments.get("files"))]
        call.target = paths[0] if paths else ""
    elif call.kind == "plan":
        call.todos, call.text = checklist(take_text(call, "todos"))
    elif call.kind == "subagent":
        prompts = [take_text(call, key) for key in list(arguments) if key.startswith("prompt_")]
        call.text = take_text(call, "message", "context") or "\n\n".join(prompts)
    elif call.kind == "question":
        for key in arguments.keys() & {"options", "follow_up"}:
            listed = inside_all(text(arguments[key]), "suggest")
            arguments[key] = listed or parsed(arguments[key])
        take_question(call, "options", "follow_up")
    elif name == "use_mcp_tool":
        server = take_text(call, "server_name", "serverName")
        call.name = f"mcp__{server}__{take_text(call, 'tool_name', 'toolName')}"
        call.arguments = table(parsed(arguments.get("arguments"))) or arguments
    return call


def _edit(call: ToolCall) -> None:
    if call.name == "delete_file" and call.target:
        call.edits = [FileEdit(call.target, "delete")]
    elif diff := _hunks(text(call.arguments.get("diff"))):
        set_edits(call, [FileEdit(call.target, "update", diff)])
        del call.arguments["diff"]
    elif _SEARCH.search(shown := text(call.arguments.get("content"))):
        set_edits(call, [FileEdit(call.target, "update", _hunks(shown))])
        del call.arguments["content"]
    elif files := inside_all(text(call.arguments.get("args")), "file"):
        changes = [(tag_text(f, "path"), "\n".join(inside_all(f, "content"))) for f in files]
        edits = [FileEdit(path, "update", _hunks(_uncovered(change))) for path, change in changes]
        set_edits(call, edits)


def _uncovered(content: str) -> str:
    return content.replace("<![CDATA[", "").replace("]]>", "")


def _hunks(diff: str) -> str:
    """From blocks of a passage to search for and its replacement, or from a unified diff."""
    hunks = []
    for block in _SEARCH.split(diff)[1:]:
        old, new, *_ = [*_DIVIDER.split(block, maxsplit=1), ""]
        hunks.append(replacement_diff(old, _REPLACE.split(new, maxsplit=1)[0]))
    return "\n".join(hunks) or hunks_of(diff)


def tabbed_line_numbers(content: str) -> str:
    """In the form that `complete` recognises."""
    return _LINE_NUMBER.sub("\\1\t", content) if _LINE_NUMBER.match(content) else content


def finish_call(call: ToolCall, said: str, at: float | None, failed: bool = False) -> None:
    """The outcome is a sentence, or in newer Roo Code a JSON object with a `status`."""
    report = table(parsed(said)) if said.startswith('{"status":') else {}
    if call.kind == "read" and _LINE_NUMBER.match(said):
        # Every line of the file has a number, so a blank line starts a remark about its length.
        numbered, _, call.note = said.partition("\n\n")
        said = tabbed_line_numbers(numbered)
    elif call.kind == "question":
        said = tag_text(said, "answer") or tag_text(said, "user_message") or said
    if said.startswith("The user denied this operation") or report.get("status") == "denied":
        call.status, call.ended_at = "declined", at
        call.feedback = tag_text(said, "feedback") or text(report.get("feedback"))
        call.output = "" if call.feedback else said
        return
    complete(
        call, said, at, failed or said.startswith(_FAILURES) or report.get("status") == "error"
    )
    if said.startswith(_INTERRUPTIONS):
        call.status = "interrupted"
    elif call.kind == "shell":
        if found := _EXIT_CODE.match(said):
            set_exit_code(call, found[1] or found[2])
        if preamble := _PREAMBLE.match(call.output):
            call.note, call.output = preamble[1], call.output[preamble.end() :]
