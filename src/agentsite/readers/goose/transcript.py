"""Reads a Goose session."""

from bisect import bisect_left
from typing import Any

from agentsite.model import Session, ToolCall
from agentsite.readers.common.calls import ToolTable, checklist, set_exit_code, take_text, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call, complete, text_and_files
from agentsite.readers.common.database import ROWS, first_row, read_rows
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.documents import fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.edits import hunks_of
from agentsite.readers.common.jsonl import first_records
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import parsed, readable, table, tables, text, timestamp
from agentsite.readers.goose import EXPORT, LOG, READER, is_header

_TOOLS: ToolTable = {
    "view": ("read",),
    "insert": ("edit",),
    "tree": ("search",),
    "analyze": ("search",),
    "web_scrape": ("web",),
    "load_skill": ("skill",),
    "delegate": ("subagent", "source"),
}
_TOKENS = TokenNames(
    "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost",
    input_includes_cache=True,
)  # fmt: skip
_UNTITLED = ("", "CLI Session", "New Chat")
_OWN_EXTENSIONS = ("", "developer", "todo", "summon", "skills", "platform", "computercontroller")
_REQUESTS_FOR_APPROVAL = ("toolConfirmationRequest", "actionRequired")
_NOTICES = ("systemNotification", "summarizationRequested", "conversationCompacted")


def read_family(family: Family) -> list[Session]:
    owners, chats = Owners(family), [_Chat(capture, family) for capture in family.captures]
    chats.sort(key=lambda chat: timestamp(chat.about.get("created_at")) or 0)
    return finish_with_subagents([chat.read(owners) for chat in chats])


def _make_call(name: str, given: Any, call_id: str) -> ToolCall:
    extension, _, tool = name.rpartition("__")
    if extension not in _OWN_EXTENSIONS:
        return tool_call(name, given, call_id, {name: ("mcp",)})
    arguments = dict(table(given))
    if tool == "text_editor":
        tool = text(arguments.pop("command", ""))
    elif tool == "edit" and "before" in arguments:
        arguments |= {"old": arguments.pop("before"), "new": arguments.pop("after", "")}
    call = tool_call(tool, arguments or given, call_id, _TOOLS)
    call.name = name
    if call.kind == "plan":
        call.todos, call.text = checklist(take_text(call, "content"))
    elif call.kind == "subagent":
        call.text = call.text or take_text(call, "instructions")
    elif call.edits and (hunks := hunks_of(text(call.arguments.get("diff")))):
        call.edits[0].diff = hunks
        del call.arguments["diff"]
    return call


def _for_model(block: Record) -> bool:
    """A result is often there twice, once for each audience."""
    audience = table(block.get("annotations")).get("audience")
    return type(audience) is not list or "assistant" in audience


class _Chat:
    def __init__(self, capture: Capture, family: Family) -> None:
        self._streams = streams = capture.streams
        self._draft = Draft(capture.head, READER.label, capture.source, family.spool)
        if ROWS in streams:
            self.about = first_row(streams[ROWS], "sessions")
        elif EXPORT in streams:
            self.about = fields_of(streams[EXPORT])
        else:
            self.about = next(first_records(streams[LOG], is_header), {})
        config = table(parsed(self.about.get("model_config_json", self.about.get("model_config"))))
        self._model = text(config.get("model_name")) or None
        self._replies: list[tuple[float, int]] = []
        self._last_at: float | None = None

    def read(self, owners: Owners) -> Draft:
        draft, about, session = self._draft, self.about, self._draft.session
        name = text(about.get("name") or about.get("description"))
        session.name = None if name in _UNTITLED else name
        session.automated = about.get("session_type") in ("scheduled", "hidden")
        goose_id = text(about.get("id")) or session.id
        session.resume = ["goose", "session", "--resume", "--session-id", goose_id]
        if ROWS in self._streams:
            take = owners.own_records(draft, _copy_identity, self._row)
            read_rows(draft, self._streams[ROWS], messages=take, usage_ledger=self._ledger)
        elif EXPORT in self._streams:
            read_entries(draft, self._streams[EXPORT], "id", self._message)
        else:
            draft.read(self._streams[LOG], lambda record: "role" in record, self._message)
        if not session.requests:
            total = {n.removeprefix("accumulated_"): about[n] for n in about if "accumulated_" in n}
            whole = _TOKENS.request(total, self._last_at, self._model, len(draft.steps) - 1)
            session.requests = as_total(whole)
        return draft

    def _row(self, row: Record) -> None:
        content, metadata = parsed(row["content_json"]), parsed(row.get("metadata_json"))
        created = row.get("created_timestamp")
        self._message({**row, "created": created, "content": content, "metadata": metadata})

    def _message(self, message: Record) -> None:
        if is_header(message):
            return
        draft, at = self._draft, timestamp(message.get("created"))
        self._last_at = at or self._last_at
        metadata, content = table(message.get("metadata")), message["content"]
        # Compaction leaves what it summarised visible to the user, and adds what is not.
        if metadata.get("userVisible") is False:
            draft.event("context", at, "For the model only", text_and_files(content)[0])
            return
        is_reply = message["role"] == "assistant"
        if is_reply:
            self._replies.append((at or 0, len(draft.steps)))
        blocks = tables(content) or [{"type": "text", "text": content or ""}]
        said = [block for block in blocks if not self._take_block(block, at, is_reply)]
        add_prompt(draft, *text_and_files(said), at)

    def _take_block(self, block: Record, at: float | None, is_reply: bool) -> bool:
        draft, kind = self._draft, block.get("type")
        if kind in ("toolRequest", "frontendToolRequest"):
            self._call(block, at)
        elif kind == "toolResponse":
            self._result(block, at)
        elif kind in ("thinking", "reasoning", "redactedThinking"):
            draft.think(block.get("thinking") or block.get("text"), at)
        elif kind == "contextLengthExceeded":
            draft.event("api_error", at, text=readable(block.get("msg")), failed=True)
        elif kind in _NOTICES:
            said = readable(block.get("msg"))
            compacted = kind != "systemNotification" or said.startswith("Compaction complete")
            draft.event("compaction" if compacted else "notice", at, text=said)
        elif kind not in _REQUESTS_FOR_APPROVAL:
            if is_reply:
                draft.reply(text_and_files([block])[0], at, self._model)
            return is_reply
        return True

    def _call(self, block: Record, at: float | None) -> None:
        wrapped = table(block.get("toolCall"))
        asked = table(wrapped.get("value")) or wrapped
        call_id = text(block.get("id") or asked.get("id"))
        call = _make_call(text(asked.get("name")), asked.get("arguments"), call_id)
        if "error" in wrapped:
            complete(call, wrapped["error"], at, failed=True)
        add_timed_call(self._draft, call, at, self._model)

    def _result(self, block: Record, at: float | None) -> None:
        call = self._draft.call_for_result(text(block.get("id") or block.get("toolCallId")), at)
        wrapped = table(block.get("toolResult"))
        value = wrapped.get("value", wrapped)
        details = table(value)
        content = details.get("content", value)
        content = wrapped.get("error") or list(filter(_for_model, tables(content))) or content
        complete(call, content, at, "error" in wrapped or details.get("isError") is True)
        set_exit_code(call, table(details.get("structuredContent")).get("exit_code"))
        if call.output.startswith("The user has declined to run this tool"):
            call.status = "declined"
        elif call.status == "failed" and "Interrupted by the user" in call.output[:80]:
            call.status = "interrupted"

    def _ledger(self, row: Record) -> None:
        at = timestamp(row.get("created_timestamp"))
        before = bisect_left(self._replies, ((at or 0) + 1, 0))
        step = self._replies[before - 1][1] if before else 0
        made = _TOKENS.request(row, at, text(row.get("model")) or self._model, step)
        carried = row.get("cost_source") == "carried_forward"
        self._draft.session.requests += as_total(made) if carried else made


def _copy_identity(row: Record) -> int | None:
    return hash(repr((row["message_id"], row["content_json"]))) if row.get("message_id") else None
