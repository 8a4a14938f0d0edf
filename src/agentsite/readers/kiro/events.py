"""Reads the log of events that Kiro's IDE and the third engine of its CLI write."""

from collections.abc import Mapping

from agentsite.model import ToolCall
from agentsite.readers.common.chat import add_prompt, add_timed_call, text_and_files
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import items, readable, text, timestamp
from agentsite.readers.kiro import ABOUT, EVENTS, is_event
from agentsite.readers.kiro.tools import finish_call, kiro_model, make_call

_BOOKKEEPING = (
    "turn_start", "usage_summary", "session_metadata", "session_start", "session_event",
    "pending_interaction", "interaction_resolved", "sub_agent_progress", "tool_revert",
    "steering_inclusion", "legacy_reasoning_replay",
)  # fmt: skip


def read_events(draft: Draft, streams: Mapping[str, Stream], owners: Owners) -> dict[str, str]:
    """Returns the id of the call that started each subagent."""
    about = sidecar_fields(streams, ABOUT)
    # A subagent in its parent's folder has its parent's description.
    if about.get("createdReason") == "subagent" or not draft.session.parent:
        draft.session.name = text(about.get("title")) or None
    events = _Events(draft, kiro_model(about.get("modelId")))
    take = owners.own_records(draft, lambda record: hash(repr(record)), events.take)
    draft.read(streams[EVENTS], is_event, take)
    return events.subagents


class _Events:
    def __init__(self, draft: Draft, model: str | None) -> None:
        self.subagents: dict[str, str] = {}
        self._draft, self._model = draft, model
        self._first_steps: dict[str, int] = {}

    def take(self, record: Record) -> None:
        draft, at, event = self._draft, timestamp(record.get("timestamp")), record["payload"]
        self._first_steps.setdefault(own_id := text(record.get("id")), len(draft.steps))
        said, files = text_and_files(event.get("content"))
        files += text_and_files(items(event.get("images")))[1]
        match event.get("type"), event.get("operationType") or event.get("source"):
            case "user", "hook":
                draft.event("hook", at, text=said)
            case "user", _:
                add_prompt(draft, said, files, at)
                draft.ending = None
            case "assistant", "Reasoning":
                draft.think(said, at)
            case "assistant", "Summary":
                draft.event("compaction", at, text=said)
            case "assistant", _:
                draft.reply(said, at, self._model)
            case "tool_call", _:
                self._call(event, at)
            case "tool_result", _:
                call = draft.call_for_result(text(event.get("toolCallId")), at)
                _finish(call, event.get("content"), event.get("success") is False, at)
                call.attachments = files
            case "sub_agent_start", _:
                self._subagent(event, own_id.removesuffix("-sub-agent-start"), at)
            case "sub_agent_complete", _:
                call_id = self.subagents.get(text(event.get("subSessionId")), "")
                failed = event.get("status") == "error"
                answer = [event.get("response"), event.get("errorMessage")]
                _finish(draft.call_for_result(call_id, at), answer, failed, at)
            case "system" | "agent_note", _:
                draft.event("context", at, "System", said)
            case _:
                self._notice(event, at)

    def _call(self, event: Record, at: float | None) -> None:
        """A call is written again when its status changes."""
        call_id = text(event.get("toolCallId"))
        if not (call := self._draft.call(call_id)):
            name = text(event.get("toolName") or event.get("name"))
            call = make_call(name, event.get("args"), call_id)
            add_timed_call(self._draft, call, at, self._model)
        if event.get("status") == "denied":
            call.status = "declined"

    def _subagent(self, event: Record, call_id: str, at: float | None) -> None:
        self.subagents[text(event.get("subSessionId"))] = call_id
        if not (call := self._draft.call(call_id)):
            call = ToolCall("invoke_subagent", "subagent", call_id)
            add_timed_call(self._draft, call, at, self._model)
        call.kind, call.target = "subagent", text(event.get("subAgentName"))
        call.text, call.description = text(event.get("prompt")), text(event.get("explanation"))

    def _notice(self, event: Record, at: float | None) -> None:
        draft = self._draft
        match kind := event.get("type"):
            case "turn_end":
                if event.get("stopReason") == "cancelled":
                    draft.interrupt(at)
                draft.ending = "errored" if event.get("stopReason") == "error" else None
            case "error":
                draft.event("api_error", at, text=readable(event.get("message")), failed=True)
            case "tombstone":
                first = self._first_steps.get(text(event.get("effectiveFromMessageId")))
                if event.get("kind") == "checkpoint_revert" and first is not None:
                    draft.rewind(first)
            case "mode_change":
                draft.event("mode", at, text(event.get("toMode")))
            case "model_route":
                self._model = kiro_model(event.get("toModel"))
            case "ContextualHookInvoked":
                if output := text(event.get("output")):
                    failed = event.get("status") == "failed"
                    draft.event("hook", at, text(event.get("name")), output, failed)
            case _ if kind not in _BOOKKEEPING:
                draft.unknown(kind)


def _finish(call: ToolCall, content: object, failed: bool, at: float | None) -> None:
    declined = call.status == "declined"
    finish_call(call, items(content) or [content], failed, at)
    call.status = "declined" if declined else call.status
