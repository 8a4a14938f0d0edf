"""What both of Kimi's formats share: content parts, tools and their results."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import Attachment, ToolCall
from agentsite.readers.common.calls import ToolTable, take_line_numbers, tool_call
from agentsite.readers.common.reader import Stream
from agentsite.readers.common.values import attachment_at, parsed, readable, table, text
from agentsite.readers.kimi import BLOBS

_TOOLS: ToolTable = {
    "StrReplaceFile": ("edit",),
    "ReadMediaFile": ("read",),
    "SetTodoList": ("plan",),
    "TodoList": ("plan",),
    "AgentSwarm": ("subagent",),
    "Task": ("subagent", "subagent_name"),
    "TaskOutput": ("other", "task_id"),
    "TaskStop": ("other", "task_id"),
}
_EXITED = re.compile(r"\n?Command failed with exit code: (-?\d{1,10})\.?\s*$")
_DECLINED = re.compile(r'The tool call is rejected|Tool "[^"\n]*" was (?:not run|denied)')
_FEEDBACK = re.compile(r"(?:User feedback|Reason): (.*)", re.S)
_AGENT_ID = re.compile(r"agent_id: (\S+)")
_LARGEST_BLOB = 64 * 2**20


def split_parts(content: Any, streams: Mapping[str, Stream]) -> tuple[str, list[Attachment]]:
    if type(content) is not list:
        return readable(content), []
    texts, files = [], []
    for part in content:
        kind = text(table(part).get("type"))
        if kind.endswith("_url"):
            media = table(part.get(kind) or part.get(kind.removesuffix("_url") + "Url"))
            files.append(_media(text(media.get("url")), streams))
        else:
            texts.append(readable(part.get("text") if kind == "text" else part))
    return "\n".join(texts), files


def _media(url: str, streams: Mapping[str, Stream]) -> Attachment:
    """Kimi Code moves large data out of the log, and leaves `blobref:TYPE;HASH`."""
    media_type, _, name = url.removeprefix("blobref:").partition(";")
    if not url.startswith("blobref:") or BLOBS + name not in streams:
        return attachment_at(url)
    with streams[BLOBS + name].open() as file:
        data = file.read(_LARGEST_BLOB)
        return Attachment(media_type, b"" if file.read(1) else data)


def make_call(name: str, given: Any, call_id: str, at: float | None, model: str | None) -> ToolCall:
    given = parsed(given) if type(given) is str else given
    if name == "StrReplaceFile" and "edit" in table(given):
        given = dict(given)
        edit = given.pop("edit")
        given["edits"] = edit if type(edit) is list else [edit]
    call = tool_call(name, given, call_id, _TOOLS)
    call.at, call.model, call.polling = at, model, name in ("TaskOutput", "TaskList")
    if call.kind == "write" and call.edits and call.arguments.get("mode") == "append":
        call.edits[0].action = "update"
    return call


def complete(call: ToolCall, output: str, failed: bool, at: float | None) -> None:
    call.ended_at, call.output = at, output
    if call.status == "declined" or (failed and _DECLINED.match(output)):
        said = _FEEDBACK.search(output)
        call.status, call.feedback = "declined", call.feedback or (said[1] if said else "")
        return
    call.status = "failed" if failed else "ok"
    if call.kind == "shell" and (exited := _EXITED.search(output, max(len(output) - 100, 0))):
        call.exit_code, call.output = int(exited[1]), output[: exited.start()]
    elif call.kind == "shell" and not failed and not call.arguments.get("run_in_background"):
        call.exit_code = 0
    for asked in call.questions:
        asked.answer = text(table(table(parsed(output)).get("answers")).get(asked.text)) or None
    take_line_numbers(call)


def started_agent(call: ToolCall) -> str | None:
    named = _AGENT_ID.search(call.output, 0, 500) if call.kind == "subagent" else None
    return named[1] if named else None
