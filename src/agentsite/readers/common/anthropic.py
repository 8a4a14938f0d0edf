"""Turns Anthropic content blocks into text and attachments."""

from collections.abc import Callable
from typing import Any

from agentsite.model import Attachment, ToolCall
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.values import attachment, readable, table, text


def split_content(content: Any) -> tuple[list[str], list[Attachment]]:
    """A block of a kind that is not known is kept as JSON."""
    if type(content) is not list:
        return ([readable(content)] if content else []), []
    texts, attachments = [], []
    for block in content:
        kind = table(block).get("type")
        if kind == "text":
            texts.append(readable(block.get("text")))
        elif kind in ("image", "document"):
            attachments.append(_attachment(block))
        elif kind == "tool_reference":
            texts.append(text(block.get("tool_name")))
        elif kind == "web_search_result":
            texts.append(f"{text(block.get('title'))}\n{text(block.get('url'))}")
        elif kind != "tool_result":
            texts.append(readable(block))
    return texts, attachments


def blocks_of(content: Any) -> list[dict[str, Any]]:
    """Content as blocks, though it or a part of it may be plain text."""
    parts = content if type(content) is list else [content]
    return [table(part) or {"type": "text", "text": readable(part)} for part in parts]


def add_blocks(
    draft: Draft,
    content: Any,
    at: float | None,
    model: str | None,
    make_call: Callable[[str, Any, str], ToolCall],
) -> None:
    """Add an assistant's blocks. `make_call` takes a tool's name, its input and the call's id."""
    for block in blocks_of(content):
        kind = block.get("type")
        if kind in ("tool_use", "server_tool_use"):
            call = make_call(text(block.get("name")), block.get("input"), text(block.get("id")))
            call.at, call.model = at, model
            draft.add_call(call)
        elif kind == "thinking":
            draft.think(block.get("thinking"), at)
        elif kind == "text":
            draft.reply(block.get("text"), at, model)
        elif kind != "redacted_thinking":
            draft.unknown(kind)


def _attachment(block: dict[str, Any]) -> Attachment:
    source = table(block.get("source"))
    media_type = text(source.get("media_type") or source.get("mediaType"))
    name = text(block.get("title"))
    if source.get("type") == "text":
        return Attachment(media_type or "text/plain", name=name, text=text(source.get("data")))
    if source.get("type") == "content":
        texts, _ = split_content(source.get("content"))
        return Attachment("text/plain", name=name, text="\n".join(texts))
    name = name or text(source.get("url")) or text(source.get("file_id"))
    return attachment(media_type, text(source.get("data")), name)


def model_id(name: Any) -> str | None:
    """Claude's ids as Anthropic spells them, for agents that write `claude-sonnet-4.6`."""
    model = text(name)
    return (model.replace(".", "-") if model.startswith("claude-") else model) or None
