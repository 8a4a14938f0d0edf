"""Maps Codex's tool calls to the shared kinds."""

import re
import shlex
from typing import Any

from agentsite.model import ToolCall
from agentsite.readers.common import calls
from agentsite.readers.common.calls import Arguments
from agentsite.readers.common.edits import patch_edits, set_edits
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import items, parsed, readable, table, text

_TOOLS: calls.ToolTable = {
    "shell_command": ("shell",),
    "local_shell": ("shell",),
    "container.exec": ("shell",),
    "exec_command": ("shell",),
    "write_stdin": ("shell",),
    "view_image": ("read",),
    "grep_files": ("search",),
    "request_user_input": ("question",),
    "spawn_agent": ("subagent", "agent_type", "task_name"),
    "send_input": ("other", "target", "id"),
    "send_message": ("other", "target"),
    "followup_task": ("other", "target"),
    "close_agent": ("other", "target", "id"),
    "tool_search": ("other", "query"),
}
_POLLING = frozenset({"write_stdin", "wait", "wait_agent", "list_agents"})
_MESSAGING = frozenset({"spawn_agent", "send_input", "send_message", "followup_task"})
# How long to wait and how much to print say nothing about what was done.
_TUNING = ("yield_time_ms", "max_output_tokens", "max_tokens")
_SHELL_FLAGS = ("-c", "-lc", "-command", "/c")
_SCRIPT_CALL = re.compile(r"\btools\.(\w+)\(")
_SCRIPT_COMMAND = re.compile(r"""\bcmd["']?\s*:\s*("(?:[^"\\\n]|\\.)*+")\s*[,}]""")


def command_line(command: Any) -> str:
    """What was typed at the shell, given that or the arguments of the process."""
    if type(command) is not list:
        return readable(command)
    words = [readable(word) for word in command]
    if len(words) >= 3 and words[-2].lower() in _SHELL_FLAGS and "sh" in words[0].lower():
        return words[-1]
    return shlex.join(words)


def tool_call(item: Record) -> ToolCall:
    """From a `function_call`, `custom_tool_call`, `local_shell_call` or `tool_search_call`."""
    name = text(item.get("name")) or text(item.get("type")).removesuffix("_call")
    namespace = text(item.get("namespace"))
    if namespace.startswith("mcp__"):
        name = f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    call_id = text(item.get("call_id") or item.get("id"))
    if name == "exec" and "input" in item:
        return _script(ToolCall(name, "other", call_id), readable(item["input"]))
    given = item.get("input") or item.get("arguments") or item.get("action")
    call = calls.tool_call(name, given, call_id, {name: ("mcp",)} if "__" in name else _TOOLS)
    call.polling = name in _POLLING
    rest = Arguments(call.arguments)
    rest.drop(*_TUNING)
    if call.kind == "shell":
        _shell(call, rest)
    elif call.kind == "plan":
        call.text, call.description = call.description, ""
    elif name in _MESSAGING:
        call.text = rest.text("message")
    call.arguments = rest.rest()
    return call


def _shell(call: ToolCall, arguments: Arguments) -> None:
    command = call.target or arguments.peek("cmd") or arguments.peek("command")
    arguments.drop("cmd", "command")
    call.target = command_line(command)
    call.description = arguments.text("justification") or call.description
    if not arguments.peek("chars"):
        arguments.drop("chars")
    # Older releases ran the patch tool as a command.
    if call.target.startswith(("apply_patch", "applypatch")):
        patch = items(command)[-1] if len(items(command)) == 2 else call.target
        set_edits(call, patch_edits(text(patch).partition("*** End Patch")[0]))


def _script(call: ToolCall, script: str) -> ToolCall:
    """In code mode the model writes JavaScript that calls tools. Most scripts make one call."""
    call.arguments = {"script": script}
    tools = _SCRIPT_CALL.findall(script)
    call.target = ", ".join(dict.fromkeys(tools))
    call.polling = tools == ["write_stdin"]
    if tools == ["exec_command"] and (quoted := _SCRIPT_COMMAND.search(script)):
        call.kind, call.target = "shell", text(parsed(quoted[1]))
    return call


def makes_one_call(call: ToolCall) -> bool:
    return len(_SCRIPT_CALL.findall(text(call.arguments.get("script")))) == 1


def web_call(item: Record) -> ToolCall:
    """A search runs on the server, so no result is logged and none is awaited."""
    action = Arguments(table(item.get("action")))
    call = ToolCall("web_search", "web", text(item.get("call_id") or item.get("id")))
    call.target = action.text("query", "url") or text(item.get("query"))
    action.drop("type")
    call.arguments = action.rest()
    call.status = "failed" if item.get("status") == "failed" else "unrecorded"
    return call
