"""What both of Grok's logs share: its tools, and the text that it wraps around prompts."""

import re
from typing import Any

from agentsite.model import Attachment, ToolCall
from agentsite.readers.common.calls import ToolTable, take_line_numbers, tool_call
from agentsite.readers.common.values import attachment, attachment_at, readable, table, text

_TOOLS: ToolTable = {
    "run_terminal_command": ("shell",),
    "spawn_subagent": ("subagent",),
    "hashline_read": ("read",),
    "hashline_grep": ("search",),
    "grep_files": ("search",),
    "use_tool": ("mcp", "tool_name"),
    "search_tool": ("other", "query"),
    "monitor": ("other", "command"),
}
_POLLING = ("get_task_output", "get_terminal_command_output", "wait_tasks")
_DECLINED = re.compile(
    r"User rejected|The user elected to avoid|Hook denied"
    r"|Tool execution cancelled due to earlier permission"
)
_CANCELLED = ("User cancelled the execution", "Tool execution cancelled")


def make_call(name: str, given: Any, call_id: str, at: float | None, model: str | None) -> ToolCall:
    call = tool_call(name, given, call_id, _TOOLS)
    call.at, call.model, call.polling = at, model, name in _POLLING
    return call


def complete(call: ToolCall, failed: bool) -> None:
    if _DECLINED.match(call.output):
        call.status = "declined"
    elif call.output.startswith(_CANCELLED):
        call.status = "interrupted"
    else:
        call.status = "failed" if failed or call.exit_code else "ok"
    take_line_numbers(call)


def split_blocks(content: Any) -> tuple[str, list[Attachment]]:
    texts, files = [], []
    for block in content if type(content) is list else [content]:
        fields = table(block)
        resource = table(fields.get("resource")) or fields
        match fields.get("type"):
            case "text":
                texts.append(readable(fields.get("text")))
            case "image" | "audio" if "data" in fields:
                files.append(attachment(text(fields.get("mimeType")), text(fields.get("data"))))
            case "image" | "image_url":
                files.append(
                    attachment_at(text((table(fields.get("image_url")) or fields).get("url")))
                )
            case "resource" | "resource_link":
                name, body = text(resource.get("uri")), text(resource.get("text"))
                files.append(Attachment("text/plain", name=name, text=body))
            case _:
                texts.append(readable(block))
    return "\n".join(texts), files
