"""Reads Grok's log of updates: Agent Client Protocol notifications, and xAI's additions to them."""

from typing import Any

from agentsite.model import Attachment, Prompt, Request, ToolCall
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import (
    count,
    integer,
    readable,
    table,
    tables,
    text,
    timestamp,
)
from agentsite.readers.grok import notification_of, update_of
from agentsite.readers.grok.content import complete, make_call, split_blocks

_TICKS_PER_DOLLAR = 1e10
_TOKENS = TokenNames(
    "inputTokens", "outputTokens", "cachedReadTokens", "cacheCreationTokens", "cost",
    input_includes_cache=True,
)  # fmt: skip
_CHUNKS = ("user_message_chunk", "agent_message_chunk", "agent_thought_chunk")
# Bookkeeping, and text that another update repeats.
_SILENT = (
    "plan", "available_commands_", "session_", "last_turn_summary", "auto_", "memory_",
    "compaction_checkpoint", "subagent_", "task_backgrounded", "scheduled_task_", "response_",
    "reasoning_completed", "pending_interaction", "interaction_resolved", "hooks_changed",
    "plugin", "image_", "workflow_updated", "goal_updated", "feedback_request", "relay_sync_",
    "diff_review", "tool_call_delta_chunk", "config_option_update", "usage_update",
)  # fmt: skip


class Updates:
    def __init__(self, draft: Draft, model: str | None, human: bool) -> None:
        self.draft = draft
        # For each subagent: the call that started it, and the requests that include its usage.
        self.spawns: dict[str, str] = {}
        self.billed_with: dict[str, list[Request]] = {}
        self._model = model
        self._human = human
        # The message whose chunks are being joined.
        self._opening: tuple[Record, float | None] | None = None
        self._texts: list[str] = []
        self._files: list[Attachment] = []
        self._prompts: dict[int, int] = {}
        self._turn_start = 0
        self._billed: set[str] = set()
        self._spawn_calls: dict[str, str] = {}
        # Whether each subagent that this turn started has ended.
        self._turn_subagents: dict[str, bool] = {}

    def take(self, record: Record) -> None:
        update = update_of(record)
        kind, meta = text(update.get("sessionUpdate")), table(notification_of(record).get("_meta"))
        at = timestamp(meta.get("agentTimestampMs")) or timestamp(record.get("timestamp"))
        if kind in _CHUNKS:
            self._chunk(update, at)
        elif kind in ("tool_call", "tool_call_update"):
            self.flush()
            self._tool(update, at)
        elif kind == "turn_completed":
            self.flush()
            self._end_turn(update, at)
        elif kind in ("subagent_spawned", "subagent_finished"):
            self._subagent(update, ended=kind == "subagent_finished")
        else:
            self._notice(kind, update, at)

    def _chunk(self, update: Record, at: float | None) -> None:
        if self._opening and _message_of(self._opening[0]) != _message_of(update):
            self.flush()
        self._opening = self._opening or (update, at)
        said, files = split_blocks(update.get("content"))
        self._texts.append(said)
        self._files += files

    def flush(self) -> None:
        """End the message that chunks have been adding to."""
        if not self._opening:
            return
        (update, at), said, files = self._opening, "".join(self._texts), self._files
        self._opening, self._texts, self._files = None, [], []
        if update["sessionUpdate"] == "agent_message_chunk":
            self.draft.reply(said, at, self._model)
        elif update["sessionUpdate"] == "agent_thought_chunk":
            self.draft.think(said, at)
        else:
            self._user(update, said, files, at)

    def _user(self, update: Record, said: str, files: list[Attachment], at: float | None) -> None:
        draft = self.draft
        meta = table(update.get("_meta")) | table(table(update.get("content")).get("_meta"))
        self._model = text(meta.get("modelId")) or self._model
        if (number := integer(meta.get("promptIndex"))) is not None:
            self._prompts[number] = self._turn_start = len(draft.steps)
        shown = text(meta.get("displayText"))
        if command := text(meta.get("bash_command")):
            draft.event("shell", at, command)
        elif meta.get("hostTurn"):
            draft.event("command", at, shown or said)
        elif meta.get("hideFromScrollback") or meta.get("displayAsCron"):
            draft.event("context", at, "reminder", said)
        else:
            draft.steps.append(Prompt(shown or said, files, human=self._human, at=at))
            if shown and meta.get("displayAsSkill"):
                draft.event("context", at, "skill", said)

    def _tool(self, update: Record, at: float | None) -> None:
        call_id = text(update.get("toolCallId"))
        if update["sessionUpdate"] == "tool_call":
            named = table(table(update.get("_meta")).get("x.ai/tool")).get("name")
            name = text(named or update.get("title"))
            call = make_call(name, update.get("rawInput"), call_id, at, self._model)
            self.draft.add_call(call)
            if call.kind == "subagent":
                self._spawn_calls[call_id] = call.description
        else:
            call = self.draft.call_for_result(call_id, at)
        if update.get("status") in ("completed", "failed"):
            _take_result(call, update)
            call.ended_at = at

    def _subagent(self, update: Record, ended: bool) -> None:
        child_id = text(update.get("child_session_id"))
        if not ended:
            wanted = update.get("description")
            described = (own for own, said in self._spawn_calls.items() if said == wanted)
            self.spawns[child_id] = call_id = next(described, next(iter(self._spawn_calls), ""))
            self._spawn_calls.pop(call_id, None)
        if not ended or child_id in self._turn_subagents:
            self._turn_subagents[child_id] = ended

    def _end_turn(self, update: Record, at: float | None) -> None:
        draft, usage = self.draft, table(update.get("usage"))
        prompt_id = text(update.get("prompt_id"))
        if usage and not (prompt_id and prompt_id in self._billed):
            self._billed.add(prompt_id)
            by_model = table(usage.get("modelUsage")) or {self._model or "": usage}
            requests = [
                request
                for model, counts in by_model.items()
                for request in _request(table(counts), at, model, self._turn_start)
            ]
            draft.session.requests += requests
            ended = (child_id for child_id, ended in self._turn_subagents.items() if ended)
            self.billed_with |= dict.fromkeys(ended, requests)
        self._turn_subagents.clear()
        reason = update.get("stop_reason")
        draft.ending = "cut_short" if reason in ("max_tokens", "refusal") else None
        if reason == "cancelled":
            draft.interrupt(at)
        elif reason in ("error", "rate_limit"):
            draft.event("api_error", at, reason, readable(update.get("agent_result")), failed=True)

    def _notice(self, kind: str, update: Record, at: float | None) -> None:
        if kind.startswith(_SILENT) and kind not in ("session_recap", "auto_compact_completed"):
            return
        self.flush()
        draft = self.draft
        match kind:
            case "rewind_marker":
                target = count(update.get("target_prompt_index"))
                undone = [self._prompts.pop(each) for each in list(self._prompts) if each >= target]
                draft.rewind(min(undone, default=len(draft.steps)))
            case "model_changed" | "model_auto_switched":
                self._model = text(update.get("model_id") or update.get("new_model_id")) or None
            case "current_mode_update":
                draft.event("mode", at, text(update.get("currentModeId")))
            case "auto_compact_completed":
                draft.event("compaction", at, text=text(update.get("summary_preview")))
            case "session_recap":
                draft.event("recap", at, text=text(update.get("summary")))
            case "retry_state":
                reason = readable(update.get("reason") or update.get("message"))
                draft.event("api_error", at, text(update.get("type")), reason, failed=True)
            case "task_completed":
                task = table(update.get("task_snapshot"))
                label, output = text(task.get("command")), text(task.get("output"))
                draft.event("notification", at, label, output, bool(task.get("exit_code")))
            case "monitor_event":
                label, said = text(update.get("description")), text(update.get("event_text"))
                draft.event("notification", at, label, said)
            case "hook_annotation":
                draft.event("hook", at, text=text(update.get("message")))
            case "hook_execution":
                for run in tables(update.get("runs")):
                    error = text(table(run.get("status")).get("error"))
                    if said := error or text(run.get("output")):
                        draft.event("hook", at, text(run.get("name")), said, bool(error))
            case _:
                draft.unknown(kind)


def _message_of(chunk: Record) -> tuple[Any, ...]:
    meta = table(chunk.get("_meta"))
    return chunk.get("sessionUpdate"), meta.get("promptIndex"), meta.get("hostTurn")


def _take_result(call: ToolCall, update: Record) -> None:
    content, raw = tables(update.get("content")), update.get("rawOutput")
    blocks = [part.get("content") for part in content if part.get("type") == "content"]
    call.output, call.attachments = split_blocks(blocks)
    # Some tools report only as data. Its `type` alone says nothing.
    if not content and (type(raw) is not dict or raw.keys() - {"type"}):
        call.output = _raw_text(raw)
    if call.kind == "shell":
        call.exit_code = integer(table(raw).get("exit_code"))
    complete(call, update.get("status") == "failed")


def _raw_text(raw: Any) -> str:
    """A process's output is logged as a list of bytes."""
    fields = table(raw)
    said = fields.get("output_for_prompt") or fields.get("output", fields.get("stdout", raw))
    if type(said) is list and all(type(byte) is int and 0 <= byte < 256 for byte in said):
        return bytes(said).decode(errors="replace")
    return readable(said)


def _request(usage: Record, at: float | None, model: str | None, step: int) -> list[Request]:
    ticks = 0 if usage.get("costIsPartial") else usage.get("costUsdTicks")
    cost = ticks / _TICKS_PER_DOLLAR if type(ticks) is int else None
    made = _TOKENS.request(usage | {"cost": cost}, at, model, step)
    return made if usage.get("modelCalls") == 1 else as_total(made)
