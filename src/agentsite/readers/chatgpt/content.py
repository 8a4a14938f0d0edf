"""Turns the content of a ChatGPT message into text and attachments."""

import re
from collections.abc import Mapping

from agentsite.model import Attachment
from agentsite.readers.chatgpt import FILE_ID, FILES, role_of
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import (
    attachment_of,
    items,
    parsed,
    readable,
    table,
    tables,
    text,
)

# Citations and widgets stand between private-use characters, with their parts divided by a third.
_MARKED = re.compile("\ue200([^\ue200\ue201]*)\ue201")
_PRIVATE = re.compile("[\ue200-\ue206]")
_TEXT_FIELDS = ("title", "url", "text", "result", "summary", "content")
_SIGNATURES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"WEBP": "image/webp",
    b"WAVE": "audio/wav",
    b"%PDF": "application/pdf",
}


def split_message(message: Record, streams: Mapping[str, Stream]) -> tuple[str, list[Attachment]]:
    content, metadata = table(message.get("content")), table(message.get("metadata"))
    listed = {text(each.get("id")): each for each in tables(metadata.get("attachments"))}
    texts = []
    for part in items(content.get("parts")):
        fields = table(part)
        pointer = (table(fields.get("audio_asset_pointer")) or fields).get("asset_pointer")
        if found := re.search(FILE_ID, text(pointer)):
            listed.setdefault(found[0], {})
        else:
            texts.append(text(fields.get("text")) or readable(part))
    if "parts" not in content:
        known = [readable(content[name]) for name in _TEXT_FIELDS if name in content]
        texts = known or [readable(message.get("content") or None)]
    for shown in tables(table(metadata.get("aggregate_result")).get("messages")):
        if found := re.search(FILE_ID, text(shown.get("image_url"))):
            listed.setdefault(found[0], {})
    for group in tables(metadata.get("search_result_groups")) if role_of(message) == "tool" else ():
        for entry in tables(group.get("entries")):
            texts.append("\n".join(text(entry.get(name)) for name in ("title", "url", "snippet")))
    said = _with_citations("\n\n".join(filter(None, texts)), metadata)
    return said, [_file(file_id, about, streams) for file_id, about in listed.items()]


def _with_citations(said: str, metadata: Record) -> str:
    if not _PRIVATE.search(said):
        return said
    references = tables(metadata.get("content_references"))
    plain = {text(each.get("matched_text")): text(each.get("alt")) for each in references}

    def unmarked(found: re.Match[str]) -> str:
        kind, _, argument = found[1].partition("\ue202")
        named = items(parsed(argument))[1:2] if kind == "entity" else []
        return plain.get(found[0]) or "".join(map(text, named))

    return _PRIVATE.sub("", _MARKED.sub(unmarked, said))


def _file(file_id: str, about: Record, streams: Mapping[str, Stream]) -> Attachment:
    data = b""
    if stored := streams.get(FILES + file_id):
        with stored.open() as file:
            data = file.read()
    marked = (
        kind for mark, kind in _SIGNATURES.items() if data.startswith(mark) or data[8:12] == mark
    )
    media_type = next(marked, text(about.get("mime_type") or about.get("mimeType")))
    return attachment_of(media_type, data, text(about.get("name")) or file_id)
