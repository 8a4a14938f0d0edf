"""Reads a chat from Cursor's database, where each message is a "bubble"."""

from typing import Any

from agentsite.model import Attachment, Status, ToolCall
from agentsite.readers.common.calls import set_exit_code
from agentsite.readers.common.chat import add_prompt, add_timed_call
from agentsite.readers.common.documents import fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import path_of_uri
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import (
    count,
    parsed,
    readable,
    table,
    tables,
    text,
    timestamp,
)
from agentsite.readers.cursor import BUBBLE_ID
from agentsite.readers.cursor.calls import make_call

_USER = 1
_STATUSES: dict[str, Status] = {"completed": "ok", "error": "failed", "cancelled": "interrupted"}


def read_bubbles(draft: Draft, stream: Stream) -> None:
    chat = fields_of(stream)
    draft.session.name = text(chat.get("name")) or None
    draft.session.branch = text(chat.get("createdOnBranch")) or None
    model = _model(chat.get("modelConfig"))

    def take(bubble: Record) -> None:
        nonlocal model
        model = _model(bubble.get("modelInfo")) if bubble.get("modelInfo") else model
        at = timestamp(bubble.get("createdAt"))
        at = at or (None if draft.steps else timestamp(chat.get("createdAt")))
        if bubble.get("type") == _USER:
            add_prompt(draft, readable(bubble.get("text")), _attached(bubble.get("context")), at)
            return
        draft.think(table(bubble.get("thinking")).get("text"), at)
        draft.reply(bubble.get("text"), at, model)
        if name := text((tool := table(bubble.get("toolFormerData"))).get("name")):
            given = table(parsed(tool.get("rawArgs"))) or tool.get("params") or tool.get("rawArgs")
            call = make_call(name, given, text(tool.get("toolCallId")))
            _complete(call, tool)
            add_timed_call(draft, call, at, model)
        if error := table(bubble.get("errorDetails")):
            draft.event("api_error", at, text=readable(error.get("message")), failed=True)

    read_entries(draft, stream, BUBBLE_ID, take)


def _model(setting: Any) -> str | None:
    name = text(table(setting).get("modelName"))
    return None if name in ("", "default") else name


def _attached(context: Any) -> list[Attachment]:
    kinds = ("fileSelections", "selections", "terminalSelections", "selectedImages")
    return [
        Attachment(
            "text/plain" if each.get("text") else "",
            name=path_of_uri(each.get("uri") or each.get("path")),
            text=text(each.get("text")),
        )
        for kind in kinds
        for each in tables(table(context).get(kind))
    ]


def _complete(call: ToolCall, tool: Record) -> None:
    given = parsed(tool.get("result"))
    result, error = table(given), parsed(tool.get("error"))
    call.status = _STATUSES.get(text(tool.get("status")), "pending")
    set_exit_code(call, result.get("exitCodeV2", result.get("exitCode")))
    if tool.get("userDecision") == "rejected" or result.get("rejected") is True:
        call.status = "declined"
    if len(call.edits) == 1 and (hunks := tables(table(result.get("diff")).get("chunks"))):
        call.edits[0].diff, given = "\n".join(map(_hunk, hunks)), None
    said = next((result[name] for name in ("output", "contents") if name in result), given)
    message = table(error).get("clientVisibleErrorMessage") or error
    call.output = "\n".join(readable(part) for part in (said, message) if part)


def _hunk(chunk: Record) -> str:
    """Cursor puts a space between each line's sign and its text."""
    old, old_lines, new, new_lines = (
        count(chunk.get(name)) for name in ("oldStart", "oldLines", "newStart", "newLines")
    )
    lines = (line[:1] + line[2:] for line in text(chunk.get("diffString")).split("\n"))
    return "\n".join([f"@@ -{old},{old_lines} +{new},{new_lines} @@", *lines])
