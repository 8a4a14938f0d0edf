"""Turns one thread's records into steps."""

from bisect import bisect_left
from typing import Any

from agentsite.model import Event, Reply, Session, Thinking
from agentsite.readers.codex import calls
from agentsite.readers.codex.content import split_content
from agentsite.readers.codex.files import is_old_header, is_record
from agentsite.readers.codex.inheritance import Inheritance
from agentsite.readers.codex.messages import LoggedAs, Messages
from agentsite.readers.codex.tool_steps import ToolSteps
from agentsite.readers.codex.usage import Usage
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import count, integer, items, readable, table, text, timestamp

_SKIPPED = frozenset(
    {
        "compaction", "context_compaction", "ghost_snapshot", "inter_agent_communication_metadata",
        "realtime_item", "security_risk_score", "world_state",
    }
)  # fmt: skip
_CALLS = frozenset({"function_call", "custom_tool_call", "local_shell_call", "tool_search_call"})
_OUTPUTS = frozenset({"function_call_output", "custom_tool_call_output", "tool_search_output"})
# A subagent's copy of its parent's history ends with this, in place of the spawning call's output.
_HANDOVER = "You are the newly spawned agent"


class Rollout:
    """Where one of a thread's files lies among its steps."""

    def __init__(self, first_step: int) -> None:
        self.steps = range(first_step, first_step)
        self.ordinals: list[int] = []

    def steps_before(self, ordinal: int | None) -> range:
        kept = len(self.steps) if ordinal is None else bisect_left(self.ordinals, ordinal)
        return self.steps[:kept]


class Thread:
    def __init__(self, draft: Draft, responses: set[tuple[str, str]]) -> None:
        self.draft = draft
        self.messages = Messages(draft)
        self._tools = ToolSteps(draft)
        self._usage = Usage(draft, responses)
        self._turn_id = ""
        self._turn_start = 0
        self._mode = ""
        self._at: float | None = None

    def read(self, stream: Stream, meta: Record, inheritance: Inheritance) -> Rollout:
        steps = self.draft.steps
        rollout = Rollout(len(steps))
        is_old = is_old_header(meta)
        self._usage.continues = bool(meta.get("history_base"))

        def take(record: Record) -> None:
            if is_record(record):
                outer, payload = text(record["type"]), table(record["payload"])
                self._at = timestamp(record.get("timestamp"))
            elif "type" in record:
                outer, payload = "response_item", record
                self._at = None if steps else timestamp(meta.get("timestamp"))
            else:
                return
            if outer == "session_meta":
                inheritance.copied |= payload.get("id") != meta.get("id")
                return
            kind = text(payload.get("type")) if outer in ("event_msg", "response_item") else outer
            inherited = inheritance.is_inherited(record, kind, payload)
            if not self._track(kind, payload, inherited) and not inherited:
                (self._event if outer == "event_msg" else self._item)(kind, payload)
            if inherited and text(payload.get("output")).startswith(_HANDOVER):
                self.draft.event("context", self._at, "Instructions", payload["output"])
            if not inherited:
                inheritance.note_progress()
                added = len(steps) - rollout.steps.start - len(rollout.ordinals)
                rollout.ordinals += [count(record.get("ordinal"))] * added

        self.draft.read(stream, _is_old_record if is_old else is_record, take)
        rollout.steps = range(rollout.steps.start, len(steps))
        return rollout

    def finish(self) -> Session:
        self._usage.end_turn()
        return self.draft.finish()

    def _track(self, kind: str, payload: Record, inherited: bool) -> bool:
        """Follow settings and usage, which inherited records change too. False for all else."""
        match kind:
            case "token_count":
                self._usage.token_count(payload, self._at, inherited)
            case "token_usage_record":
                self._usage.usage_record(payload, self._at, inherited)
            case "turn_context":
                self._settings(payload, inherited)
            case "thread_settings_applied":
                settings = table(payload.get("thread_settings"))
                self._settings(settings, inherited)
                self._usage.fast = settings.get("service_tier") in ("priority", "fast")
            case "task_started" | "turn_started":
                self._turn_id = text(payload.get("turn_id"))
                self._usage.end_turn()
                self.messages.new_turn()
                self._turn_start = len(self.draft.steps)
                self.draft.ending = None if inherited else "pending"
                session = self.draft.session
                window = count(payload.get("model_context_window"))
                session.context_window = window or session.context_window
            case _:
                return False
        return True

    def _settings(self, settings: Record, inherited: bool) -> None:
        self._usage.model = self._tools.model = text(settings.get("model")) or self._usage.model
        turn_id = text(settings.get("turn_id"))
        if turn_id and turn_id != self._turn_id:
            self._turn_id = turn_id
            self._usage.end_turn()
        mode = text(table(settings.get("collaboration_mode")).get("mode"))
        mode = mode if mode == "plan" else text(settings.get("approval_policy"))
        if mode and mode != self._mode:
            if not inherited and (self._mode or mode == "plan"):
                self.draft.event("mode", self._at, mode)
            self._mode = mode

    def _item(self, kind: str, item: Record) -> None:
        at = self._at
        if kind == "message":
            if item.get("role") == "user":
                self.messages.user_item(item, at)
            elif item.get("role") == "assistant":
                self._reply(item.get("content"), "item")
                # A copy of the log may have been taken before the event that ends the turn.
                if item.get("phase") == "final_answer":
                    self.draft.ending = None
            elif item.get("role") == "developer":
                self.messages.developer_item(item, at)
        elif kind == "reasoning":
            self._thinking(items(item.get("summary")) + items(item.get("content")), "item")
        elif kind in _CALLS:
            self._usage.produced(len(self.draft.steps))
            self.messages.in_turn = bool(self._turn_id)
            self._tools.add(calls.tool_call(item), at)
        elif kind in _OUTPUTS:
            self._tools.output(item, at)
        elif kind == "web_search_call":
            self._tools.searched(item, at, "item")
        elif kind == "image_generation_call":
            self._tools.image_generated(item, at)
        elif kind in ("agent_message", "inter_agent_communication"):
            self.messages.agent_message(item, at)
        elif kind == "compacted":
            self.draft.event("compaction", at, text=text(item.get("message")))
        elif kind not in _SKIPPED:
            self.draft.unknown(kind)

    def _event(self, kind: str, event: Record) -> None:
        """Events that are not named here repeat an item, or concern only the interface."""
        if kind == "item_completed":
            event = table(event.get("item"))
            kind = text(event.get("type"))
        if not (self._message_event(kind, event) or self._tool_event(kind, event)):
            self._lifecycle_event(kind, event)

    def _message_event(self, kind: str, event: Record) -> bool:
        match kind:
            case "user_message" | "UserMessage":
                self.messages.user_event(event.get("message") or event.get("content"), self._at)
            case "agent_message" | "AgentMessage":
                self._reply(event.get("message") or event.get("content"), "event")
            case "agent_reasoning" | "agent_reasoning_raw_content":
                self._thinking([event.get("text")], "event")
            case "Reasoning":
                self._thinking(items(event.get("summary_text")), "event")
            case _:
                return False
        return True

    def _tool_event(self, kind: str, event: Record) -> bool:
        tools, at = self._tools, self._at
        match kind:
            case "exec_command_end" | "CommandExecution":
                tools.command_ended(event, at)
            case "patch_apply_end" | "FileChange":
                tools.patch_ended(event, at)
            case "mcp_tool_call_end" | "McpToolCall":
                tools.mcp_ended(event, at)
            case "web_search_end" | "WebSearch":
                tools.searched(event, at, "event")
            case "image_generation_end" | "ImageGeneration":
                tools.image_generated(event, at)
            case "DynamicToolCall" | "ImageView":
                tools.other_ended(event, at)
            case "collab_agent_spawn_end":
                tools.link(event.get("call_id"), event.get("new_thread_id"))
            case "sub_agent_activity" | "SubAgentActivity":
                tools.link(event.get("event_id") or event.get("id"), event.get("agent_thread_id"))
            case "CollabAgentToolCall":
                for thread_id in items(event.get("receiver_thread_ids")):
                    tools.link(event.get("id"), thread_id)
            case _:
                return False
        return True

    def _lifecycle_event(self, kind: str, event: Record) -> None:
        draft, at = self.draft, self._at
        match kind:
            case "task_complete" | "turn_complete":
                self.messages.in_turn = False
                if event.get("error"):
                    self._error(event["error"])
                last = draft.last()
                failed = isinstance(last, Event) and last.kind == "api_error"
                # Errors were long not logged: a turn that ends without a reply is the only sign.
                draft.ending = None if failed or not event.get("last_agent_message") else "finished"
            case "turn_aborted":
                self.messages.in_turn = self.messages.reviewing = False
                draft.stop_calls(self._turn_start)
                self._turn_start = len(draft.steps)
                if event.get("reason") != "review_ended":
                    self.messages.interrupted(at)
                draft.ending = None
            case "error":
                self._error(event)
            case "thread_rolled_back":
                self._roll_back(integer(event.get("num_turns")) or 0)
            case "thread_name_updated":
                draft.session.name = text(event.get("thread_name")) or draft.session.name
            case "exited_review_mode" | "ExitedReviewMode":
                self.messages.reviewing = False
            case "entered_review_mode" | "EnteredReviewMode":
                self.messages.reviewing = True
                draft.event("command", at, f"/review {text(event.get('user_facing_hint'))}".strip())

    def _reply(self, content: Any, logged_as: LoggedAs) -> None:
        said = "\n\n".join(split_content(content)[0])
        self._model_text(Reply(said, self._usage.model, at=self._at), logged_as)

    def _thinking(self, parts: list[Any], logged_as: LoggedAs) -> None:
        for part in split_content(parts)[0]:
            self._model_text(Thinking(part, at=self._at), logged_as)

    def _model_text(self, step: Reply | Thinking, logged_as: LoggedAs) -> None:
        if (index := self.messages.model_text(step, logged_as)) is not None:
            self._usage.produced(index)
            # Without turn events, nothing tells a prompt in mid-turn from the next turn's.
            self.messages.in_turn = bool(self._turn_id)

    def _error(self, error: Any) -> None:
        message = text(table(error).get("message")) or readable(error)
        last = self.draft.last()
        if not (isinstance(last, Event) and last.text == message):
            self.draft.event("api_error", self._at, text=message, failed=True)

    def _roll_back(self, turns: int) -> None:
        starts = self.messages.turns
        if turns > 0 and starts:
            self.draft.rewind(starts[-turns:][0])
            del starts[-turns:]


def _is_old_record(record: Record) -> bool:
    named = text(record.get("type"))
    is_item = named in _CALLS | _OUTPUTS | {"message", "reasoning"}
    return is_item or "record_type" in record or is_old_header(record) or is_record(record)
