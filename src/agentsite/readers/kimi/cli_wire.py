"""Reads Kimi CLI's records, which name no model."""

from collections.abc import Container, Iterator

from agentsite.model import Prompt
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.usage import TokenNames
from agentsite.readers.common.values import count, readable, table, text, timestamp
from agentsite.readers.kimi.content import (
    complete,
    make_call,
    split_parts,
    started_agent,
)

_TOKENS = TokenNames("input_other", "output", "input_cache_read", "input_cache_creation")
_SILENT = (
    "TurnEnd", "CompactionBegin", "MCPLoadingBegin", "MCPLoadingEnd", "HookTriggered",
    "HookRequest", "QuestionRequest", "ToolCallRequest", "ApprovalRequest", "ApprovalResponse",
    "ApprovalRequestResolved",
)  # fmt: skip


class CliWire:
    def __init__(self, draft: Draft, with_own_log: Container[str]) -> None:
        """A parent's log repeats its subagents' events. Old releases keep no other copy."""
        # The call that started each subagent.
        self.spawns: dict[str, str] = {}
        self._draft = draft
        self._with_own_log = with_own_log
        self._inline: dict[str, CliWire] = {}
        self._billed: set[str] = set()
        self._step_start = 0
        # The latest call as it was logged, for when more of its arguments follow.
        self._open_call: tuple[str, list[str], str] | None = None

    def inline_subagents(self) -> Iterator[Draft]:
        for wire in self._inline.values():
            yield wire._draft
            yield from wire.inline_subagents()

    def take(self, record: Record) -> None:
        self._message(table(record.get("message")), timestamp(record.get("timestamp")))

    def _message(self, message: Record, at: float | None) -> None:
        draft, kind, payload = self._draft, message.get("type"), table(message.get("payload"))
        match kind:
            case "TurnBegin" | "SteerInput":
                said, files = split_parts(payload.get("user_input"), {})
                human = not draft.session.parent
                draft.steps.append(Prompt(said, files, kind == "SteerInput", human, at=at))
            case "StepBegin":
                self._step_start = len(draft.steps)
            case "ContentPart" if payload.get("type") == "think":
                draft.think(payload.get("think"), at)
            case "ContentPart":
                draft.reply(split_parts([payload], {})[0], at, None)
            case "ToolCall" | "ToolCallPart":
                self._call(payload, kind == "ToolCallPart", at)
            case "ToolResult":
                self._result(payload, at)
            case "StatusUpdate":
                self._status(payload, at)
            case "SubagentEvent":
                self._subagent_event(payload, at)
            case _:
                self._notice(kind, payload, at)

    def _notice(self, kind: object, payload: Record, at: float | None) -> None:
        draft = self._draft
        match kind:
            case "StepInterrupted":
                draft.interrupt(at)
            case "StepRetry":
                draft.event("api_error", at, text(payload.get("error_type")), failed=True)
            case "CompactionEnd":
                draft.event("compaction", at)
            case "HookResolved":
                if payload.get("action") == "block":
                    reason = text(payload.get("reason"))
                    draft.event("hook", at, text(payload.get("event")), reason, failed=True)
            case "Notification":
                draft.event(
                    "notification", at, text(payload.get("title")), text(payload.get("body"))
                )
            case "PlanDisplay":
                draft.event("notice", at, "plan", text(payload.get("content")))
            case "BtwBegin":
                draft.event("command", at, f"/btw {text(payload.get('question'))}")
            case "BtwEnd":
                answer = readable(payload.get("response") or payload.get("error"))
                draft.event("notice", at, "btw", answer, bool(payload.get("error")))
            case _ if kind not in _SILENT:
                draft.unknown(kind)

    def _call(self, payload: Record, is_part: bool, at: float | None) -> None:
        if not is_part:
            function, call_id = table(payload.get("function")), text(payload.get("id"))
            name, given = text(function.get("name")), function.get("arguments")
            self._open_call = (name, [text(given)], call_id)
            self._draft.add_call(make_call(name, given, call_id, at, None))
        elif self._open_call:
            self._open_call[1].append(text(payload.get("arguments_part")))
            name, parts, call_id = self._open_call
            if parts[-1].rstrip().endswith("}") and (call := self._draft.call(call_id)):
                whole = make_call(name, "".join(parts), call_id, call.at, None)
                for field in whole.__struct_fields__:
                    setattr(call, field, getattr(whole, field))

    def _result(self, payload: Record, at: float | None) -> None:
        call = self._draft.call_for_result(text(payload.get("tool_call_id")), at)
        value = table(payload.get("return_value"))
        output, call.attachments = split_parts(value.get("output"), {})
        failed, message = bool(value.get("is_error")), text(value.get("message"))
        if output and not failed:
            call.note = "" if message == output else message
        else:
            output = "\n".join(filter(None, (output.rstrip("\n"), message)))
        complete(call, output, failed, at)
        if agent_id := started_agent(call):
            self.spawns.setdefault(agent_id, call.call_id)

    def _status(self, payload: Record, at: float | None) -> None:
        session, usage = self._draft.session, table(payload.get("token_usage"))
        session.context_window = count(payload.get("max_context_tokens")) or session.context_window
        message_id = text(payload.get("message_id"))
        if usage and not (message_id and message_id in self._billed):
            self._billed.add(message_id)
            session.requests += _TOKENS.request(usage, at, None, self._step_start)

    def _subagent_event(self, payload: Record, at: float | None) -> None:
        call_id = text(payload.get("parent_tool_call_id") or payload.get("task_tool_call_id"))
        agent_id = text(payload.get("agent_id")) or call_id
        if agent_id in self._with_own_log:
            self.spawns.setdefault(agent_id, call_id)
            return
        if agent_id not in self._inline:
            self._inline[agent_id] = CliWire(self._draft.subagent(agent_id, call_id), ())
        self._inline[agent_id]._message(table(payload.get("event")), at)
