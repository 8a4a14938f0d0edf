"""Turns Anthropic content blocks into text and attachments."""

from typing import Any

from agentsite.model import Attachment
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


def _attachment(block: dict[str, Any]) -> Attachment:
    source = table(block.get("source"))
    media_type, name = text(source.get("media_type")), text(block.get("title"))
    if source.get("type") == "text":
        return Attachment(media_type or "text/plain", name=name, text=text(source.get("data")))
    if source.get("type") == "content":
        texts, _ = split_content(source.get("content"))
        return Attachment("text/plain", name=name, text="\n".join(texts))
    name = name or text(source.get("url")) or text(source.get("file_id"))
    return attachment(media_type, text(source.get("data")), name)
