"""Reads the sessions of Kiro's CLI: its JSON Lines, and the turns in its older database."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from agentsite.model import Attachment
from agentsite.readers.common.chat import add_prompt, add_timed_call
from agentsite.readers.common.documents import fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import (
    attachment,
    count,
    items,
    readable,
    table,
    tables,
    text,
    timestamp,
)
from agentsite.readers.kiro import ABOUT, LOG, TURNS, is_entry
from agentsite.readers.kiro.tools import finish_call, kiro_model, make_call

_INTERRUPTED = ("Response was interrupted by the user", "Tool uses were interrupted")


def _describe(draft: Draft, model_info: Record) -> str | None:
    draft.session.resume = ["kiro-cli", "chat", "--resume-id", draft.session.id]
    draft.session.context_window = count(model_info.get("context_window_tokens")) or None
    return kiro_model(model_info.get("model_id"))


def _reply(draft: Draft, said: Any, at: float | None, model: str | None) -> None:
    if text(said).startswith(_INTERRUPTED):
        draft.interrupt(at)
    else:
        draft.reply(said, at, model)


def _image(image: Record) -> Attachment:
    source = table(image.get("source"))
    data, media_type = source.get("data", source.get("Bytes")), f"image/{image.get('format')}"
    if type(data) is list:
        return Attachment(media_type.lower(), bytes(data))
    return attachment(media_type.lower(), text(data))


def read_log(draft: Draft, streams: Mapping[str, Stream]) -> None:
    about = sidecar_fields(streams, ABOUT)
    state = table(about.get("session_state"))
    model = _describe(draft, table(table(state.get("rts_model_state")).get("model_info")))
    draft.session.name = text(about.get("title")) or None
    # Replies have no times, but each turn's end has.
    ends = {
        text(last): timestamp(turn.get("end_timestamp"))
        for turn in tables(table(state.get("conversation_metadata")).get("user_turn_metadatas"))
        for last in items(turn.get("message_ids"))[-1:]
    }

    def take(record: Record) -> None:
        kind, data = record["kind"], table(record.get("data"))
        at = timestamp(table(data.get("meta")).get("timestamp"))
        at, blocks = at or ends.get(text(data.get("message_id"))), tables(data.get("content"))
        if kind in ("Prompt", "AssistantMessage", "ToolResults"):
            _blocks(draft, blocks, at, model, is_reply=kind == "AssistantMessage")
        elif kind == "Compaction":
            draft.event("compaction", at, text=readable(data.get("summary")))
        elif kind == "Clear":
            draft.event("command", at, "/clear")
        else:
            draft.unknown(kind)

    draft.read(streams[LOG], is_entry, take)


def _blocks(
    draft: Draft, blocks: list[Record], at: float | None, model: str | None, is_reply: bool
) -> None:
    texts, files = [], []
    for block in blocks:
        data = block.get("data")
        inner = table(data)
        call_id = text(inner.get("toolUseId"))
        match block.get("kind"):
            case "toolUse":
                call = make_call(text(inner.get("name")), inner.get("input"), call_id)
                add_timed_call(draft, call, at, model)
            case "toolResult":
                call, parts = draft.call_for_result(call_id, at), tables(inner.get("content"))
                said = [part.get("data") for part in parts if part.get("kind") != "image"]
                finish_call(call, said, inner.get("status") == "error", at)
                call.attachments += [_image(p["data"]) for p in parts if p.get("kind") == "image"]
            case "thinking":
                draft.think(inner.get("text", data), at)
            case "image":
                files.append(_image(inner))
            case _ if is_reply:
                _reply(draft, data, at, model)
            case _:
                texts.append(readable(data))
    add_prompt(draft, "\n".join(texts), files, at)


def read_turns(draft: Draft, streams: Mapping[str, Stream]) -> None:
    fields = fields_of(streams[TURNS])
    model = _describe(draft, table(fields.get("model_info")))
    # Compaction takes the turns that it summarises out of the history.
    summary = fields.get("latest_summary")
    if summary := text(summary[0] if type(summary) is list and summary else summary):
        draft.event("compaction", None, text=summary)
    read_entries(draft, streams[TURNS], "", partial(_turn, draft, model))


def _turn(draft: Draft, usual_model: str | None, turn: Any) -> None:
    """Early releases wrote a turn as a pair."""
    if type(turn) is list:
        turn = dict(zip(("user", "assistant"), turn, strict=False))
    user, request = table(turn.get("user")), table(turn.get("request_metadata"))
    at = timestamp(user.get("timestamp") or request.get("request_start_timestamp_ms"))
    for kind, content in table(user.get("content")).items():
        for result in tables(content.get("tool_use_results")):
            call = draft.call_for_result(text(result.get("tool_use_id")), at)
            parts = [value for part in tables(result.get("content")) for value in part.values()]
            finish_call(call, parts, result.get("status") == "Error", at)
            if kind == "CancelledToolUses":
                call.status = "declined"
        images = [_image(each) for each in tables(user.get("images")) if kind == "Prompt"]
        add_prompt(draft, text(content.get("prompt")), images, at)
    assistant = table(turn.get("assistant"))
    at = timestamp(request.get("stream_end_timestamp_ms") or assistant.get("timestamp"))
    model = kiro_model(request["model_id"]) if request.get("model_id") else usual_model
    answer = table(assistant.get("Response") or assistant.get("ToolUse"))
    _reply(draft, answer.get("content"), at, model)
    for used in tables(answer.get("tool_uses")):
        call = make_call(text(used.get("name")), used.get("args"), text(used.get("id")))
        add_timed_call(draft, call, at, model)
