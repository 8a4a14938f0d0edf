"""Images and documents, as files named by their content."""

import re
from typing import NamedTuple

import xxhash

from agentsite.model import Attachment
from agentsite.output.writer import Writer

# The bytes decide, not the type that the log claims. None of these can run as a page of the site.
_SIGNATURES = {
    "png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "avif": re.compile(rb"....ftypavif", re.DOTALL),
    "pdf": re.compile(rb"%PDF-"),
}


class Media(NamedTuple):
    name: str
    # Inside the site. Empty if the log lacks the bytes, or if they are of no allowed type.
    path: str
    is_image: bool
    size: int
    withheld: bool = False


def write_attachment(attachment: Attachment, writer: Writer) -> Media:
    data = attachment.data
    name = attachment.name or attachment.media_type
    for extension, signature in _SIGNATURES.items():
        if signature.match(data):
            path = f"media/{xxhash.xxh3_128_hexdigest(data)}.{extension}"
            writer.write(path, data)
            return Media(name, path, extension != "pdf", len(data))
    return Media(name, "", False, len(data), attachment.withheld)
