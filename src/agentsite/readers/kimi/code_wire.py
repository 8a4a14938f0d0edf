"""Reads Kimi Code's records."""

import re
from collections.abc import Mapping

from agentsite.model import EventKind, Prompt, Reply, ToolCall
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.usage import TokenNames
from agentsite.readers.common.values import count, readable, table, tag_text, text, timestamp
from agentsite.readers.kimi.content import (
    complete,
    make_call,
    split_parts,
    started_agent,
)

_GIT_CONTEXT = re.compile(r"<git-context(?: [^>]*/>|>(.*?)</git-context>)", re.S)
_TOKENS = TokenNames("inputOther", "output", "inputCacheRead", "inputCacheCreation")
# The kind of event for each origin of a message that nobody typed as a prompt.
_ORIGINS: dict[str, EventKind] = {
    "background_task": "notification",
    "task": "notification",
    "hook_result": "hook",
    "shell_command": "shell",
    "plugin_command": "command",
}
# Bookkeeping, and text that another record repeats.
_SILENT = (
    "metadata", "forked", "llm.", "tools.", "tool_select.", "token_counting.", "file_history.",
    "full_compaction.", "permission.", "prompt.", "subagent.", "plugin.", "runtime.", "mcp.",
    "environment.", "changeNotifier.", "interaction.", "cron.", "task.", "goal.", "plan.",
    "auto_review.", "compaction.", "swarm_mode.", "tower_mode.",
)  # fmt: skip


class CodeWire:
    def __init__(self, draft: Draft, streams: Mapping[str, Stream]) -> None:
        # The call that started each subagent.
        self.spawns: dict[str, str] = {}
        self._draft = draft
        self._streams = streams
        self._model: str | None = None
        self._step_start = self._step_requests = 0
        # Inputs that are shown, and that the log will repeat when they reach the model.
        self._announced: list[str] = []
        # Where each prompt that has not been undone stands.
        self._prompts: list[int] = []

    def take(self, record: Record) -> None:
        draft, kind, at = self._draft, text(record.get("type")), timestamp(record.get("time"))
        match kind:
            case "turn.prompt" | "turn.steer":
                said = self._input(record.get("input"), record, at, queued=kind == "turn.steer")
                self._announced = [*self._announced[-20:], said]
            case "context.append_message":
                self._message(table(record.get("message")), at)
            case "context.append_loop_event":
                self._loop_event(table(record.get("event")), at)
            case "llm.request":
                self._model = text(record.get("model")) or self._model
            case "config.update" | "profile.bind":
                self._model = _model_of(record.get("modelAlias")) or self._model
                if draft.session.parent:
                    draft.session.role = text(record.get("profileName")) or draft.session.role
            case "usage.record":
                model = self._model or _model_of(record.get("model"))
                usage = record.get("usage")
                draft.session.requests += _TOKENS.request(usage, at, model, self._step_start)
            case "subagent.spawned":
                call_id = text(record.get("parentToolCallId"))
                self.spawns.setdefault(text(record.get("subagentId")), call_id)
            case "permission.record_approval_result":
                answer = table(record.get("result"))
                call = draft.call(text(record.get("toolCallId")))
                if call and answer.get("decision") == "rejected":
                    call.status, call.feedback = "declined", text(answer.get("feedback"))
            case "context.undo":
                self._undo(count(record.get("count")))
            case _:
                self._notice(kind, record, at)

    def _notice(self, kind: str, record: Record, at: float | None) -> None:
        draft = self._draft
        match kind:
            case "turn.cancel":
                draft.interrupt(at)
            case "turn.ended":
                if record.get("reason") == "failed":
                    error = table(record.get("error")).get("message") or record.get("error")
                    draft.event("api_error", at, text=readable(error), failed=True)
            case "context.apply_compaction":
                draft.event("compaction", at, text=readable(record.get("summary")))
            case "context.clear":
                draft.event("command", at, "/clear")
            case "permission.set_mode":
                draft.event("mode", at, text(record.get("mode")))
            case "plan_mode.enter" | "plan_mode.exit" | "plan_mode.cancel":
                draft.event("mode", at, "plan" if kind == "plan_mode.enter" else "default")
            case _ if not kind.startswith(_SILENT):
                draft.unknown(kind)

    def _input(self, content: object, holder: Record, at: float | None, queued: bool) -> str:
        draft, origin = self._draft, table(holder.get("origin"))
        said, files = split_parts(content, self._streams)
        source = text(origin.get("kind")) or "user"
        if source == "user" or (source == "system_trigger" and origin.get("name") == "subagent"):
            instruction = said
            if found := _GIT_CONTEXT.match(said):
                instruction = said[found.end() :]
                if found[1]:
                    draft.event("context", at, "git", found[1].strip())
            human = source == "user" and not draft.session.parent
            prompt = Prompt(instruction.strip("\n"), files, queued, human, at=at)
            self._prompts.append(draft.steps.append(prompt))
        elif source != "compaction_summary":
            label = text(origin.get("variant") or origin.get("skillName")) or source
            body = (
                tag_text(said, "system-reminder") if said.startswith("<system-reminder>") else said
            )
            draft.event(_ORIGINS.get(source, "context"), at, label.replace("_", " "), body)
        return said

    def _message(self, message: Record, at: float | None) -> None:
        """Sessions that were brought over from Kimi CLI hold their history as plain messages."""
        draft, role, content = self._draft, message.get("role"), message.get("content")
        said, files = split_parts(content, self._streams)
        if role == "tool":
            call = draft.call_for_result(text(message.get("toolCallId")), at)
            call.attachments = files
            complete(call, said, bool(message.get("isError")), at)
        elif role == "assistant":
            for part in content if type(content) is list else [{"type": "text", "text": said}]:
                self._part(table(part), at)
            for asked in map(table, message.get("toolCalls") or ()):
                function = table(asked.get("function")) or asked
                name, given = text(function.get("name")), function.get("arguments")
                draft.add_call(make_call(name, given, text(asked.get("id")), at, self._model))
        elif said in self._announced:
            self._announced.remove(said)
        else:
            self._input(content, message, at, queued=False)

    def _loop_event(self, event: Record, at: float | None) -> None:
        draft, call_id = self._draft, text(event.get("toolCallId"))
        match event.get("type"):
            case "step.begin":
                self._step_start = len(draft.steps)
                self._step_requests = len(draft.session.requests)
            case "step.end":
                self._name_model(text(event.get("model")))
                draft.ending = "cut_short" if event.get("finishReason") == "max_tokens" else None
            case "content.part":
                self._part(table(event.get("part")), at)
            case "tool.call":
                name = text(event.get("name"))
                call = make_call(name, event.get("args"), call_id, at, self._model)
                call.text = call.text or text(table(event.get("display")).get("plan"))
                draft.add_call(call)
            case "tool.result":
                call, result = draft.call_for_result(call_id, at), table(event.get("result"))
                output, call.attachments = split_parts(result.get("output"), self._streams)
                note = text(result.get("note"))
                call.note = tag_text(note, "system") or note
                complete(call, output, bool(result.get("isError")), at)
                if agent_id := started_agent(call):
                    self.spawns.setdefault(agent_id, call_id)
            case other:
                draft.unknown(other)

    def _name_model(self, model: str) -> None:
        """New releases name the model only when a step ends. Until then there is just an alias."""
        if not model or model == self._model:
            return
        self._model, draft = model, self._draft
        for request in draft.session.requests[self._step_requests :]:
            request.model = model
        for index in range(self._step_start, len(draft.steps)):
            if isinstance(step := draft.steps.edit(index), Reply | ToolCall):
                step.model = model

    def _part(self, part: Record, at: float | None) -> None:
        if part.get("type") == "think":
            self._draft.think(part.get("think"), at)
        else:
            self._draft.reply(split_parts([part], self._streams)[0], at, self._model)

    def _undo(self, prompts: int) -> None:
        if prompts and self._prompts:
            self._draft.rewind(self._prompts[-prompts:][0])
            del self._prompts[-prompts:]


def _model_of(alias: object) -> str | None:
    """An alias is `provider/model`, or a placeholder for the model that the environment names."""
    return None if text(alias).startswith("__") else text(alias).rpartition("/")[2] or None
