"""Reads a Cortex Code session. Only what the user sent has a time."""

from functools import partial

from agentsite.model import Session
from agentsite.readers.common.anthropic import add_blocks, blocks_of
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt, complete, text_and_files
from agentsite.readers.common.documents import fields_of, is_part
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.values import table, tag_text, text, timestamp
from agentsite.readers.cortex import DOCUMENT, HISTORY, READER

_TOOLS: ToolTable = {"snowflake_sql_execute": ("other", "sql")}
_UNTITLED = "Chat for session:"


def read_family(family: Family) -> list[Session]:
    return [_read(capture, family) for capture in family.captures]


def _read(capture: Capture, family: Family) -> Session:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    session, fields = draft.session, fields_of(capture.streams[DOCUMENT])
    title = text(fields.get("title"))
    session.name = title if title and not title.startswith(_UNTITLED) else None
    session.branch = text(fields.get("git_branch")) or None
    session.resume = ["cortex", "--resume", session.id]
    if history := capture.streams.get(HISTORY):
        draft.read(history, lambda record: "role" in record, partial(_message, draft))
    else:
        # What the list has lost was compacted or moved, not undone.
        draft.read(
            capture.streams[DOCUMENT],
            is_part,
            lambda part: _message(draft, part["item"]) if "item" in part else None,
        )
    if last := draft.last():
        last.at = last.at or timestamp(fields.get("last_updated"))
    return draft.finish()


def _flat(block: Record) -> Record:
    """A block's payload is nested under the name of its type."""
    kind = text(block.get("type"))
    inner = table(block.get(kind))
    flat = {**block, kind: inner.get("text"), **inner} if inner and kind != "image" else block
    return {**flat, "id": flat.get("tool_use_id")} if kind == "tool_use" else flat


def _message(draft: Draft, message: Record) -> None:
    at, blocks = timestamp(message.get("user_sent_time")), blocks_of(message.get("content"))
    if message["role"] == "assistant":
        add_blocks(draft, list(map(_flat, blocks)), at, None, partial(tool_call, tools=_TOOLS))
        return
    said = []
    for block in map(_flat, blocks):
        words = text(block.get("text")).strip()
        if block.get("type") == "tool_result":
            call = draft.call_for_result(text(block.get("tool_use_id")), at)
            complete(call, block.get("content"), at, block.get("status") == "error")
        elif block.get("internalOnly") or words.startswith("<system-reminder>"):
            draft.event("context", at, "Reminder", tag_text(words, "system-reminder") or words)
        else:
            said.append(block)
    add_prompt(draft, *text_and_files(said), at)
