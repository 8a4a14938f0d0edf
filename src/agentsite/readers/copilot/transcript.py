"""Reads Copilot CLI's events into a session and its subagents."""

from agentsite.model import Attachment, Event, Prompt, Session, Thinking, ToolCall
from agentsite.readers.common.anthropic import model_id
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record, read_text
from agentsite.readers.common.values import (
    count,
    parsed,
    readable,
    table,
    tables,
    tag_text,
    text,
    timestamp,
)
from agentsite.readers.copilot import LOG, READER, WORKSPACE, identify, is_record
from agentsite.readers.copilot.calls import attached, complete, make_call
from agentsite.readers.copilot.usage import TOKENS, Ledger

# Bookkeeping, the system prompt, and text that another event repeats.
_SILENT = (
    "assistant.turn_", "assistant.fusion_", "hook.start", "permission.", "system.message",
    "skill.invoked", "subagent.", "tool_search.", "human_response.", "external_tool.", "mcp.",
    "session.usage_checkpoint", "session.compaction_start", "session.plan_changed",
    "session.task_complete", "session.completion_receipt", "session.workspace_file_changed",
    "session.fusion_", "session.canvas.", "session.schedule_", "session.model_deselected",
    "session.autopilot_", "session.remote_", "session.session_limits_", "session.request_body_",
    "session.permission_recovery", "session.mode_notice_", "session.truncation",
    "skill.context_delivered_ref",
)  # fmt: skip


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    several = len(family.captures) > 1
    sessions = []
    for capture in sorted(family.captures, key=_forking_order) if several else family.captures:
        log = _Log(capture, family)
        take = owners.own_records(log.main, identify, log.take, log.inherit)
        log.main.read(capture.streams[LOG], is_record, take)
        sessions += [draft.finish() for draft in (log.main, *log.subagents.values())]
    return sessions


def _forking_order(capture: Capture) -> tuple[int, list[float], str]:
    """A fork says that it is one, and keeps the notes that its source has of its own origin."""
    forkings, times = 0, []
    for record in RecordLines(capture.streams[LOG], is_record):
        times.append(timestamp(record.get("timestamp")) or 0)
        if (data := table(record.get("data"))).get("infoType") == "fork":
            forkings += text(data.get("message")).startswith("Forked from")
    return forkings, times, capture.head.id


def _title(workspace: str) -> str | None:
    """The `name`, or the older `summary`, in a flat YAML file."""
    lines = workspace.splitlines()
    for key in ("name:", "summary:"):
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            if line.startswith(key) and (value := line[len(key) :].strip()):
                if value[0] in "|>":
                    return following.strip() or None
                if value[0] == "'":
                    return value[1:].removesuffix("'").replace("''", "'") or None
                return text(parsed(value)) if value[0] == '"' else value
    return None


class _Log:
    def __init__(self, capture: Capture, family: Family) -> None:
        self.main = Draft(capture.head, READER.label, capture.source, family.spool)
        # By the id of the call that started each.
        self.subagents: dict[str, Draft] = {}
        self._callers: dict[str, Draft] = {}
        self._calls_by_agent: dict[str, str] = {}
        self._models: dict[str, str | None] = {}
        self._assets: dict[str, Attachment] = {}
        self._user_commands: dict[str, int] = {}
        self._steps_until: dict[str, int] = {}
        self._ledger = Ledger(self.main.session)
        self.main.session.resume = ["copilot", f"--resume={capture.head.id}"]
        if WORKSPACE in capture.streams:
            self.main.session.name = _title(read_text(capture.streams[WORKSPACE]) or "")

    def inherit(self, record: Record) -> None:
        kind, data = record.get("type"), table(record.get("data"))
        if kind == "session.shutdown":
            self._ledger.total(table(data.get("modelMetrics")), None, inherited=True)
        elif kind in ("session.start", "session.model_change", "session.binary_asset"):
            self.take(record)

    def take(self, record: Record) -> None:
        kind, data = text(record.get("type")), table(record.get("data"))
        at = timestamp(record.get("timestamp"))
        agent_id = text(record.get("agentId"))
        # A rewind cuts the log. The archive keeps what was cut, between this event and its parent.
        if data.get("infoType") == "rewind":
            self.main.rewind(
                self._steps_until.get(text(record.get("parentId")), len(self.main.steps))
            )
        self._route(kind, data, agent_id, at)
        self._steps_until[text(record.get("id"))] = len(self.main.steps)

    def _route(self, kind: str, data: Record, agent_id: str, at: float | None) -> None:
        if kind == "subagent.started":
            self._start_subagent(agent_id, data)
        started_by = self._calls_by_agent.get(agent_id) or text(data.get("parentToolCallId"))
        draft = self.subagents.get(started_by, self.main)
        match kind:
            case "user.message":
                self._user(draft, data, at)
            case "assistant.message":
                self._assistant(draft, data, at)
            case "assistant.reasoning":
                self._think(draft, text(data.get("content")), at)
            case "tool.execution_start" | "tool.execution_complete" | "tool.user_requested":
                self._tool(draft, kind, data, at)
            case "permission.completed":
                answer = table(data.get("result"))
                call = draft.call(text(data.get("toolCallId")))
                if call and text(answer.get("kind")).startswith("denied"):
                    call.status, call.feedback = "declined", text(answer.get("feedback"))
            case "subagent.failed":
                draft.event("api_error", at, text=readable(data.get("error")), failed=True)
            case _ if not (self._setting(draft, kind, data, at) or _notice(draft, kind, data, at)):
                if not kind.startswith(_SILENT):
                    draft.unknown(kind)

    def _setting(self, draft: Draft, kind: str, data: Record, at: float | None) -> bool:
        session = draft.session
        match kind:
            case "session.start" | "session.resume" | "session.context_changed":
                context = table(data.get("context")) or data
                session.branch = text(context.get("branch")) or session.branch
                session.agent_version = text(data.get("copilotVersion")) or session.agent_version
                self._model(draft, data.get("selectedModel"))
            case "session.model_change" | "session.auto_mode_resolved":
                self._model(draft, data.get("newModel") or data.get("chosenModel"))
            case "session.binary_asset":
                self._assets[text(data.get("assetId"))] = attached(data, {})
            case "session.usage_record":
                self._ledger.itemised = True
                usage = table(data.get("usage"))
                model = model_id(usage.get("model"))
                session.requests += TOKENS.request(usage, at, model, len(draft.steps))
                session.context_window = count(usage.get("maxPromptTokens")) or None
            case "session.shutdown":
                self._ledger.total(table(data.get("modelMetrics")), at)
            case "session.compaction_complete":
                self._compaction(draft, data, at)
            case _:
                return False
        return True

    def _model(self, draft: Draft, named: object = None) -> str | None:
        """The model in use, which `named` may change."""
        if named and named != "auto":
            self._models[draft.session.key] = model_id(named)
        return self._models.get(draft.session.key)

    def _start_subagent(self, agent_id: str, data: Record) -> None:
        call_id = text(data.get("toolCallId"))
        self._calls_by_agent[agent_id or call_id] = call_id
        if call_id in self.subagents:
            return
        parent = self._callers.get(call_id, self.main)
        self.subagents[call_id] = child = parent.subagent(agent_id or call_id, call_id)
        child.session.role = text(data.get("agentName")) or None
        self._model(child, data.get("model"))

    def _user(self, draft: Draft, data: Record, at: float | None) -> None:
        said, source = readable(data.get("content")), text(data.get("source"))
        if data.get("isAutopilotContinuation"):
            draft.event("context", at, "autopilot", said or text(data.get("transformedContent")))
        elif source.startswith("skill") or said.startswith("<skill-context"):
            body = (
                said.partition(">\n")[2].removesuffix("</skill-context>") if "<" in said[:1] else ""
            )
            draft.event("context", at, "skill", (body or said).strip())
        elif source not in ("", "user") and not draft.session.parent:
            draft.event("context", at, source.partition("-")[0], said)
        else:
            files = [attached(each, self._assets) for each in tables(data.get("attachments"))]
            queued = data.get("delivery") in ("steering", "queued")
            draft.steps.append(Prompt(said, files, queued, not draft.session.parent, at=at))

    def _think(self, draft: Draft, thought: str, at: float | None) -> None:
        """Some releases log a thought both as an event and in its reply."""
        recent = (draft.steps[index] for index in range(len(draft.steps))[-8:])
        if not any(type(step) is Thinking and step.text == thought.strip() for step in recent):
            draft.think(thought, at)

    def _assistant(self, draft: Draft, data: Record, at: float | None) -> None:
        model = self._model(draft, data.get("model"))
        if not self._ledger.itemised and not count(data.get("chunkIndex")):
            self._ledger.reply(count(data.get("outputTokens")), at, model)
        if thought := text(data.get("reasoningText")):
            self._think(draft, thought, at)
        draft.reply(data.get("content"), at, model)
        for asked in tables(data.get("toolRequests")):
            self._add_call(draft, text(asked.get("name")), asked, at)

    def _add_call(self, draft: Draft, name: str, asked: Record, at: float | None) -> ToolCall:
        call = make_call(name, asked.get("arguments"), text(asked.get("toolCallId")))
        call.at, call.model = at, self._model(draft)
        draft.add_call(call)
        self._callers[call.call_id] = draft
        return call

    def _tool(self, draft: Draft, kind: str, data: Record, at: float | None) -> None:
        call_id = text(data.get("toolCallId"))
        if kind == "tool.user_requested":
            command = make_call(text(data.get("toolName")), data.get("arguments"), call_id)
            index = self.main.event("shell", at, command.target or command.name)
            self._user_commands[call_id] = index
        elif call_id in self._user_commands:
            event = self.main.steps.edit(self._user_commands[call_id])
            if kind == "tool.execution_complete" and isinstance(event, Event):
                complete(ran := make_call("bash", {}, call_id), data, self._assets)
                event.text, event.failed = ran.output, ran.status != "ok"
        elif kind == "tool.execution_complete":
            complete(finished := draft.call_for_result(call_id, at), data, self._assets)
            finished.ended_at = at
        else:
            name = text(data.get("toolName"))
            call = draft.call(call_id) or self._add_call(draft, name, data, at)
            call.kind = "mcp" if data.get("mcpServerName") else call.kind

    def _compaction(self, draft: Draft, data: Record, at: float | None) -> None:
        usage = table(data.get("compactionTokensUsed"))
        if usage and not self._ledger.itemised:
            model = model_id(usage.get("model")) or self._model(draft)
            draft.session.requests += TOKENS.request(usage, at, model, len(draft.steps))
        if data.get("success") is False:
            draft.event("notice", at, "compaction", readable(data.get("error")), failed=True)
        else:
            draft.event(
                "compaction", at, text(data.get("trigger")), text(data.get("summaryContent"))
            )


def _notice(draft: Draft, kind: str, data: Record, at: float | None) -> bool:
    match kind:
        case "abort":
            draft.interrupt(at)
        case "session.error":
            message = readable(data.get("message"))
            draft.event("api_error", at, text(data.get("errorType")), message, failed=True)
        case "session.info" | "session.warning":
            label = text(data.get("infoType") or data.get("warningType"))
            if label not in ("mcp", "authentication"):
                draft.event("notice", at, label, readable(data.get("message")))
        case "session.handoff" | "session.context_cleared":
            draft.event("notice", at, kind[8:].replace("_", " "), text(data.get("summary")))
        case "session.mode_changed" | "session.permissions_changed":
            old_style = "allow all" if data.get("allowAllPermissions") else "default"
            draft.event("mode", at, text(data.get("newMode") or data.get("mode")) or old_style)
        case "skill.context_delivered":
            draft.event("context", at, "skill", text(data.get("content")))
        case "system.notification":
            content = text(data.get("content"))
            label = text(table(data.get("kind")).get("description"))
            draft.event(
                "notification", at, label, tag_text(content, "system_notification") or content
            )
        case "hook.end":
            output, error = table(data.get("output")), table(data.get("error"))
            said = error.get("message") or output.get("additionalContext") or output or None
            failed = data.get("success") is False
            if said or failed:
                draft.event("hook", at, text(data.get("hookType")), readable(said), failed)
        case _:
            return False
    return True
