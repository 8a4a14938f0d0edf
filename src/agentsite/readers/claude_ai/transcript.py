"""Reads one Claude.ai conversation, with the branches that edits and retries left."""

from typing import Any

from agentsite.model import Attachment, Session, ToolCall, ToolKind
from agentsite.readers.claude_ai import MESSAGE_ID, READER
from agentsite.readers.common.anthropic import add_blocks, split_content
from agentsite.readers.common.branches import read_tree
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.values import (
    integer,
    parsed,
    readable,
    table,
    tables,
    text,
    timestamp,
)
from agentsite.readers.common.web_chat import LOG, load_conversation

_TOOLS: ToolTable = {"bash_tool": ("shell",), "conversation_search": ("search",)}


def read_family(family: Family) -> list[Session]:
    return [_read(capture, family) for capture in family.captures]


def _read(capture: Capture, family: Family) -> Session:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    conversation, messages = load_conversation(
        draft, capture.streams[LOG], MESSAGE_ID, "updated_at"
    )
    draft.session.name = text(conversation.get("name")) or None
    # Older exports name no parents: each message follows the one before.
    parents: dict[str, str | None] = {}
    previous = None
    for own_id, message in messages.items():
        parents[own_id] = text(message.get("parent_message_uuid")) or previous
        previous = own_id
    latest = max(reversed(messages), key=lambda own_id: _time(messages[own_id]) or 0, default=None)
    leaf = text(conversation.get("current_leaf_message_uuid")) or latest
    branched = any(message.get("parent_message_uuid") for message in messages.values())
    model = text(conversation.get("model")) or None
    read_tree(
        draft, parents, leaf if branched else None, lambda node: _take(draft, messages[node], model)
    )
    return draft.finish()


def _time(message: Record) -> float | None:
    return timestamp(message.get("created_at"))


def _take(draft: Draft, message: Record, model: str | None) -> None:
    at = _time(message)
    blocks = tables(message.get("content")) or [{"type": "text", "text": message.get("text")}]
    if message.get("sender") == "human":
        texts, files = split_content([_spoken(block) for block in blocks])
        add_prompt(draft, "\n\n".join(texts), files + _attached(message), at)
        return
    # Calls in older exports have no ids, and each is followed by its result.
    unanswered: list[str] = []

    def make_call(name: str, given: Any, call_id: str) -> ToolCall:
        unanswered.append(call_id or f"call-{len(draft.steps)}")
        return _call(name, given, unanswered[-1])

    for block in blocks:
        started = timestamp(block.get("start_timestamp")) or at
        if block.get("type") == "tool_result":
            call_id = text(block.get("tool_use_id")) or (unanswered.pop() if unanswered else "")
            _complete(draft.call_for_result(call_id, started), block)
        elif block.get("type") not in ("token_budget", "flag"):
            add_blocks(draft, [_with_sources(block)], started, model, make_call)


def _spoken(block: Record) -> Record:
    return block | {"type": "text"} if block.get("type") == "voice_note" else block


def _with_sources(block: Record) -> Record:
    urls = (table(each.get("details")).get("url") for each in tables(block.get("citations")))
    if block.get("type") == "text" and (cited := dict.fromkeys(filter(None, map(text, urls)))):
        sources = ", ".join(f"<{url}>" for url in cited)
        return block | {"text": f"{readable(block.get('text'))}\n\n{sources}"}
    return block


def _attached(message: Record) -> list[Attachment]:
    """The export has a document's text, and only the name of any other file."""
    documents = [
        Attachment(
            "text/plain", name=text(each.get("file_name")), text=text(each.get("extracted_content"))
        )
        for each in tables(message.get("attachments"))
    ]
    names = dict.fromkeys(text(each.get("file_name")) for each in tables(message.get("files")))
    known = {document.name for document in documents}
    return documents + [Attachment("", name=name) for name in names if name not in known]


def _call(name: str, given: Any, call_id: str) -> ToolCall:
    if name != "artifacts":
        return tool_call(name, given, call_id, _TOOLS)
    arguments = dict(table(given))
    kind: ToolKind = "edit" if arguments.get("command") == "update" else "write"
    arguments["description"] = arguments.pop("title", "")
    return tool_call(name, arguments, call_id, {name: (kind, "id")})


def _complete(call: ToolCall, block: Record) -> None:
    content = block.get("content")
    if type(content) is list:
        content = [
            _page(each) if table(each).get("type") == "knowledge" else each for each in content
        ]
    texts, call.attachments = split_content(content)
    call.output, call.ended_at = "\n\n".join(texts), timestamp(block.get("stop_timestamp"))
    if call.kind == "shell" and "returncode" in (ran := table(parsed(call.output))):
        call.exit_code = integer(ran["returncode"])
        call.output = readable(ran.get("stdout")) + readable(ran.get("stderr"))
    call.status = "failed" if block.get("is_error") or call.exit_code else "ok"


def _page(block: Record) -> str:
    return "\n".join(filter(None, (text(block.get(name)) for name in ("title", "url", "text"))))
