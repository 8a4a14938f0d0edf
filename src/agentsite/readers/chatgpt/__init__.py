"""ChatGPT's data export: `conversations.json` with the files beside it, or the zip of them.

OpenAI publishes no schema. Checked in January 2027 against one published export of June 2025.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from agentsite.readers.common.documents import entries_of
from agentsite.readers.common.reader import (
    Capture,
    Head,
    Links,
    Reader,
    Record,
    Source,
    Stream,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import table, text
from agentsite.readers.common.web_chat import LOG, first_conversation, message_identity

NODE_ID = "id"
FILES = "files/"
# Patterns are compiled on first use, as most builds never need them.
FILE_ID = r"file[-_][A-Za-z0-9]{8,64}"


def _sniff(sample: Sample) -> bool:
    fields = first_conversation(sample)
    return "mapping" in fields and ("create_time" in fields or "current_node" in fields)


def _capture(source: Source) -> Iterator[Capture]:
    from agentsite.readers.common.exports import conversations, export_files

    @cache
    def files_by_id() -> dict[str, Stream]:
        named = (
            (re.match(FILE_ID, name), file) for name, file in export_files(source.path).items()
        )
        return {found[0]: file for found, file in named if found}

    for each in conversations(source.path, "mapping"):
        own_id = text(each.outline.get("conversation_id") or each.outline.get("id")) or each.stamp
        mentioned = sorted({found.decode() for found in re.findall(FILE_ID.encode(), each.raw)})
        files = {FILES + name: files_by_id()[name] for name in mentioned if name in files_by_id()}
        stamp = f"{each.stamp}+{len(files)}"
        head = Head(agent=READER.id, id=own_id)
        yield Capture(head, source.path, {LOG: each.lines, **files}, stamp)


def role_of(message: Record) -> str:
    return text(table(message.get("author")).get("role"))


def _link(capture: Capture) -> Links:
    """Branching into a new chat copies messages with their ids."""
    prompts = [
        text(node.get(NODE_ID))
        for node in entries_of(capture.streams[LOG])
        if role_of(table(node.get("message"))) == "user"
    ]
    return tied_by(capture.head.key, *prompts)


READER = Reader(
    id="chatgpt",
    label="ChatGPT",
    roots=lambda home, env: [],
    is_log=lambda path: False,
    sniff=_sniff,
    capture=_capture,
    link=_link,
    identify=partial(message_identity, id_name=NODE_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json", ".zip"),
)
