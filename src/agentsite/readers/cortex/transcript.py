"""Reads a Cortex Code session. Only some messages have a time, and tokens are totals."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from agentsite.model import Session
from agentsite.readers.common.anthropic import add_blocks, blocks_of
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt, complete, text_and_files
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.documents import entry_id, fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record, Stream
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import table, tag_text, text, timestamp
from agentsite.readers.cortex import DOCUMENT, HISTORY, READER

_TOOLS: ToolTable = {
    "snowflake_sql_execute": ("other", "sql"),
    "sql_execute": ("other", "sql"),
    "snowflake_object_search": ("search",),
    "snowflake_product_docs": ("web",),
    "system_todo_write": ("plan",),
}
_TOKENS = TokenNames(
    "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", input_includes_cache=True
)
_UNTITLED = "Chat for session:"


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    described = [(fields_of(capture.streams[DOCUMENT]), capture) for capture in family.captures]
    described.sort(key=lambda pair: timestamp(pair[0].get("created_at")) or 0)
    return finish_with_subagents(_read(*pair, family, owners) for pair in described)


def _read(fields: Record, capture: Capture, family: Family, owners: Owners) -> Draft:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    session, title = draft.session, text(fields.get("title"))
    session.name = title if title and not title.startswith(_UNTITLED) else None
    session.branch = text(fields.get("git_branch")) or None
    session.resume = ["cortex", "--resume", session.parent_id or session.id]
    take = owners.own_records(draft, lambda each: entry_id(each, "id"), partial(_message, draft))
    if history := capture.streams.get(HISTORY):
        _read_history(draft, history, take)
    else:
        read_entries(draft, capture.streams[DOCUMENT], "", take)
    ended = timestamp(fields.get("last_updated"))
    if last := draft.last():
        last.at = last.at or ended
    for model, usage in table(fields.get("token_usage")).items():
        session.requests += as_total(_TOKENS.request(usage, ended, model, len(draft.steps) - 1))
    return draft


def _is_message(record: Record) -> bool:
    return "role" in record


def _read_history(draft: Draft, history: Stream, take: Callable[[Record], None]) -> None:
    """A message that changes is written again, and only its last version counts."""
    versions = Counter(entry_id(each, "id") for each in RecordLines(history, _is_message))

    def take_last(message: Record) -> None:
        versions[own_id := entry_id(message, "id")] -= 1
        # A message may also come as a line for each block, which names it by `message_id`.
        if not own_id or not versions[own_id] or "message_id" in message:
            take(message)

    draft.read(history, _is_message, take_last)


def _flat(block: Record) -> Record:
    """A block's payload is nested under the name of its type."""
    kind = text(block.get("type"))
    inner = table(block.get(kind))
    flat = {**block, kind: inner.get("text"), **inner} if inner and kind != "image" else block
    return {**flat, "id": flat.get("tool_use_id")} if kind == "tool_use" else flat


def _message(draft: Draft, message: Record) -> None:
    at = timestamp(message.get("assistant_sent_time") or message.get("user_sent_time"))
    blocks, model = map(_flat, blocks_of(message.get("content"))), text(message.get("model"))
    if message["role"] == "assistant":
        add_blocks(draft, list(blocks), at, model or None, partial(tool_call, tools=_TOOLS))
        return
    said, added = [], []
    for block in blocks:
        words = text(block.get("text")).strip()
        is_injected = block.get("internalOnly") or block.get("is_user_prompt") is False
        if block.get("type") == "tool_result":
            call = draft.call_for_result(text(block.get("tool_use_id")), at)
            complete(call, block.get("content"), at, block.get("status") == "error")
        elif is_injected or words.startswith("<system-reminder>"):
            added.append(("Reminder", tag_text(words, "system-reminder") or words))
        elif (typed := text(block.get("displayText")).strip()) and typed != words:
            added.append(("Expanded prompt", words))
            said.append({"type": "text", "text": typed})
        else:
            said.append(block)
    add_prompt(draft, *text_and_files(said), at)
    for label, words in added:
        draft.event("context", at, label, words)
