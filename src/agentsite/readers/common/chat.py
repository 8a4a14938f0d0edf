"""Adds prompts, results and OpenAI-style messages to a draft."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from agentsite.model import Attachment, EventKind, Prompt, ToolCall
from agentsite.readers.common.anthropic import split_content
from agentsite.readers.common.calls import take_line_numbers
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import (
    attachment,
    attachment_at,
    readable,
    table,
    tables,
    text,
)

# Takes a tool's name, its input and the call's id.
MakeCall = Callable[[str, Any, str], ToolCall]
# How text starts that a harness wrote in the user's name, and the kind and label of its event.
Injected = Mapping[str, tuple[EventKind, str]]


def text_and_files(content: Any) -> tuple[str, list[Attachment]]:
    """Of content in Anthropic's, OpenAI's or MCP's blocks. Any other block is kept as JSON."""
    texts, files = [], []
    for part in content if type(content) is list else [content]:
        block = table(part)
        media_type = text(block.get("mimeType") or block.get("mediaType"))
        address = block.get("image_url") or block.get("image")
        resource = table(block.get("resource"))
        if url := text(table(address).get("url") or address):
            files.append(attachment_at(url))
        elif media_type and "data" in block:
            files.append(attachment(media_type, text(block["data"])))
        elif path := text(table(block.get("source")).get("path")):
            files.append(Attachment(text(block["source"].get("media_type")), name=path))
        elif "text" in resource:
            texts.append(readable(resource["text"]))
        else:
            said, shown = split_content([part])
            texts += said
            files += shown
    return "\n".join(filter(None, texts)), files


def add_prompt(
    draft: Draft,
    said: str,
    files: Sequence[Attachment],
    at: float | None,
    injected: Injected | None = None,
) -> None:
    said = said.strip()
    for opening, (kind, label) in (injected or {}).items():
        if said.startswith(opening):
            draft.event(kind, at, label, said)
            return
    if said or files:
        draft.steps.append(Prompt(said, list(files), human=not draft.session.parent, at=at))


def add_timed_call(draft: Draft, call: ToolCall, at: float | None, model: str | None) -> None:
    call.at, call.model = at, model
    draft.add_call(call)


def add_assistant(
    draft: Draft, message: Record, at: float | None, model: str | None, make_call: MakeCall
) -> None:
    """A message with `content` and `tool_calls`, and reasoning under any of its usual names."""
    thought = next(
        filter(None, map(message.get, ("reasoning", "reasoning_content", "thinking"))), ""
    )
    details = "\n".join(text(each.get("text")) for each in tables(message.get("reasoning_details")))
    draft.think(table(thought).get("thinking", thought) or details, at)
    draft.reply(text_and_files(message.get("content"))[0], at, model)
    for asked in tables(message.get("tool_calls")):
        function = table(asked.get("function")) or asked
        call_id = text(asked.get("id") or asked.get("call_id"))
        call = make_call(text(function.get("name")), function.get("arguments"), call_id)
        add_timed_call(draft, call, at, model)


def complete(call: ToolCall, content: Any, at: float | None, failed: bool = False) -> None:
    call.output, call.attachments = text_and_files(content)
    call.status, call.ended_at = "failed" if failed else "ok", at
    if len(call.questions) == 1 and not failed:
        call.questions[0].answer, call.output = call.output, ""
    take_line_numbers(call)
