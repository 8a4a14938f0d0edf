"""Sorts the parts of a message in Google's content format."""

from typing import Any, NamedTuple

from agentsite.model import Attachment
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import attachment, readable, table, text


class Parts(NamedTuple):
    texts: list[str]
    thoughts: list[str]
    attachments: list[Attachment]
    calls: list[Record]
    responses: list[Record]


def split_parts(content: Any) -> Parts:
    """`content` is text, a part or a list of both. A part of an unknown kind is kept as JSON."""
    found = Parts([], [], [], [], [])
    for item in content if type(content) is list else [content]:
        part = table(item)
        if "functionCall" in part:
            found.calls.append(table(part["functionCall"]))
        elif "functionResponse" in part:
            found.responses.append(table(part["functionResponse"]))
        elif "text" in part:
            (found.thoughts if part.get("thought") else found.texts).append(readable(part["text"]))
        elif file := table(part.get("inlineData") or part.get("fileData")):
            name = text(file.get("displayName")) or text(file.get("fileUri"))
            media_type, data = text(file.get("mimeType")), text(file.get("data"))
            found.attachments.append(attachment(media_type, data, name))
        elif item and not (part and part.keys() <= {"thought", "thoughtSignature"}):
            found.texts.append(readable(item))
    return found
