"""Reads one ChatGPT conversation, with the branches that edits and retries left."""

from collections.abc import Mapping

from agentsite.model import Session, ToolCall
from agentsite.readers.chatgpt import NODE_ID, READER, role_of
from agentsite.readers.chatgpt.content import split_message
from agentsite.readers.common.branches import read_tree
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call
from agentsite.readers.common.documents import fields_of
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record, Stream
from agentsite.readers.common.values import parsed, table, tables, text, timestamp
from agentsite.readers.common.web_chat import LOG, load_conversation

_TOOLS: ToolTable = {
    "web": ("web",),
    "web.run": ("web",),
    "web.search": ("web",),
    "browser": ("web",),
    "myfiles_browser": ("search",),
    "file_search": ("search",),
    "file_search.msearch": ("search",),
    "canmore.create_textdoc": ("write", "name"),
}
_FENCE = "`" * 8  # longer than any that the code holds
_CONTEXTS = {"user_editable_context": "custom instructions", "model_editable_context": "memory"}


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    several = len(family.captures) > 1
    captures = sorted(family.captures, key=_created) if several else family.captures
    return [_read(capture, family, owners) for capture in captures]


def _created(capture: Capture) -> float:
    return timestamp(fields_of(capture.streams[LOG]).get("create_time")) or 0


def _time(node: Record) -> float | None:
    return timestamp(table(node.get("message")).get("create_time"))


def _read(capture: Capture, family: Family, owners: Owners) -> Session:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    conversation, nodes = load_conversation(draft, capture.streams[LOG], NODE_ID, "update_time")
    draft.session.name = text(conversation.get("title")) or None
    by_time = sorted(nodes, key=lambda own_id: _time(nodes[own_id]) or 0)
    parents = {own_id: text(nodes[own_id].get("parent")) or None for own_id in by_time}
    chat = _Chat(draft, capture.streams, text(conversation.get("default_model_slug")))
    # Nodes that no one wrote, such as the root, may have the same id in any conversation.
    take = owners.own_records(
        draft, lambda node: _time(node) and text(node.get(NODE_ID)), chat.take
    )

    def take_node(own_id: str) -> None:
        take(nodes[own_id])
        family.spool.consumed(chat.attached_bytes)
        chat.attached_bytes = 0

    read_tree(draft, parents, text(conversation.get("current_node")), take_node)
    return draft.finish()


class _Chat:
    def __init__(self, draft: Draft, streams: Mapping[str, Stream], default_model: str) -> None:
        self.attached_bytes = 0
        self._draft = draft
        self._streams = streams
        self._model = None if default_model in ("", "auto") else default_model
        # For a call or a result: the call that a tool's message under that node answers.
        self._calls_by_node: dict[str, str] = {}

    def take(self, node: Record) -> None:
        draft, message, at = self._draft, table(node.get("message")), _time(node)
        content, metadata = table(message.get("content")), table(message.get("metadata"))
        kind = text(content.get("content_type"))
        if kind in _CONTEXTS:
            names = ("user_profile", "user_instructions", "model_set_context")
            if said := "\n\n".join(filter(None, (text(content.get(name)) for name in names))):
                draft.event("context", at, _CONTEXTS[kind], said)
        elif kind == "thoughts":
            thoughts = tables(content.get("thoughts"))
            parts = (text(each.get(name)) for each in thoughts for name in ("summary", "content"))
            draft.think("\n\n".join(filter(None, parts)), at)
        elif message and kind != "reasoning_recap":
            self._model = text(metadata.get("model_slug")) or self._model
            self._message(node, message, role_of(message), at)

    def _message(self, node: Record, message: Record, role: str, at: float | None) -> None:
        draft, metadata = self._draft, table(message.get("metadata"))
        said, files = split_message(message, self._streams)
        self.attached_bytes += sum(len(file.data) + len(file.text) for file in files)
        recipient = text(message.get("recipient"))
        if role == "tool":
            call = self._call_answered_by(node, text(table(message.get("author")).get("name")), at)
            draft.extend(call, "output", said, "\n\n")
            call.attachments += files
            call.status = "failed" if call.status == "failed" or _failed(message) else "ok"
            call.ended_at = at
        elif role == "assistant" and recipient not in ("", "all"):
            self._call(node, recipient, said, at)
        elif role == "system" or metadata.get("is_visually_hidden_from_conversation"):
            if said:
                draft.event("context", at, role, said)
        elif role == "user":
            add_prompt(draft, said, files, at)
        else:
            draft.reply(said, at, self._model)
            if files:  # such as the audio of a spoken reply
                self._call(node, "files", "", at).attachments = files
            ending = table(metadata.get("finish_details")).get("type")
            draft.ending = "cut_short" if ending == "max_tokens" else None
            if ending == "interrupted":
                draft.interrupt(at)

    def _call(self, node: Record, name: str, given: str, at: float | None) -> ToolCall:
        call_id = text(node.get(NODE_ID))
        call = tool_call(name, table(parsed(given)), call_id, _TOOLS)
        if name.startswith("python"):
            call.target, call.text = given.partition("\n")[0], f"{_FENCE}python\n{given}\n{_FENCE}"
        elif type(parsed(given)) is not dict:
            call.target = given
        # Exports leave out the results of some tools.
        call.status = "unrecorded"
        add_timed_call(self._draft, call, at, self._model)
        self._calls_by_node[call_id] = call_id
        return call

    def _call_answered_by(self, node: Record, name: str, at: float | None) -> ToolCall:
        call = self._draft.call(self._calls_by_node.get(text(node.get("parent")), ""))
        call = call or self._call(node, name, "", at)
        self._calls_by_node[text(node.get(NODE_ID))] = call.call_id
        return call


def _failed(message: Record) -> bool:
    ran = table(table(message.get("metadata")).get("aggregate_result"))
    is_error = table(message.get("content")).get("content_type") == "system_error"
    return is_error or text(ran.get("status")).startswith("failed")
