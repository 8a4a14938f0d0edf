"""Claude.ai's data export: `conversations.json`, or the zip that holds it.

Anthropic publishes no schema. Checked in January 2027 against one published export of June 2025.
"""

from collections.abc import Iterator
from functools import partial

from agentsite.readers.common.reader import Capture, Head, Reader, Record, Source, reading_in
from agentsite.readers.common.values import tables, text
from agentsite.readers.common.web_chat import LOG, first_conversation, message_identity

MESSAGE_ID = "uuid"
_MESSAGES = "chat_messages"


def _is_blank(message: Record) -> bool:
    blocks = tables(message.get("content"))
    has_block = any(block.get("text") or block.get("type") != "text" for block in blocks)
    return not (has_block or message.get("text") or tables(message.get("attachments")))


def _capture(source: Source) -> Iterator[Capture]:
    from agentsite.readers.common.exports import conversations

    for each in conversations(source.path, _MESSAGES):
        # A deleted conversation is exported with its text blanked, which must not replace a copy.
        if not all(map(_is_blank, tables(each.outline.get(_MESSAGES)))):
            head = Head(agent=READER.id, id=text(each.outline.get("uuid")) or each.stamp)
            yield Capture(head, source.path, {LOG: each.lines}, each.stamp)


READER = Reader(
    id="claude-ai",
    label="Claude.ai",
    roots=lambda home, env: [],
    is_log=lambda path: False,
    sniff=lambda sample: _MESSAGES in first_conversation(sample),
    capture=_capture,
    identify=partial(message_identity, id_name=MESSAGE_ID),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".json", ".zip"),
)
