"""Turns Codex's content blocks into text and attachments."""

from typing import Any

from agentsite.model import Attachment
from agentsite.readers.common.values import attachment, attachment_at, readable, table, text

# An encrypted message between agents. Any other value of that field is plain text.
_ENCRYPTED = "gAAAAA"


def split_content(content: Any) -> tuple[list[str], list[Attachment]]:
    """A block of a kind that is not known is kept as JSON."""
    if type(content) is not list:
        return ([readable(content)] if content else []), []
    texts, attachments = [], []
    for item in content:
        block = table(item)
        if "text" in block:
            texts.append(readable(block["text"]))
        elif url := text(block.get("image_url")) or text(block.get("file_data")):
            attachments.append(attachment_at(url, text(block.get("filename"))))
        elif block.get("type") == "image" and "data" in block:
            attachments.append(attachment(text(block.get("mimeType")), text(block["data"])))
        elif block.get("type") == "local_image":
            attachments.append(Attachment("", name=text(block.get("path"))))
        elif "encrypted_content" in block:
            sealed = text(block["encrypted_content"])
            texts.append("(encrypted)" if sealed.startswith(_ENCRYPTED) else sealed)
        else:
            texts.append(readable(item))
    return texts, attachments
