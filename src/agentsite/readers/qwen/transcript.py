"""Turns the records of one Qwen Code log into steps."""

from agentsite.model import Event, EventKind, Prompt
from agentsite.readers.common.branches import Branches
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import integer, table, tables, tag_text, text, timestamp
from agentsite.readers.gemini.parts import Parts, split_parts
from agentsite.readers.gemini.tools import call_of, complete
from agentsite.readers.gemini.user_text import user_steps
from agentsite.readers.qwen.files import is_record
from agentsite.readers.qwen.usage import Ledger

# Messages in the user's place that the user did not type, by subtype.
_NOT_PROMPTS: dict[str, EventKind] = {
    "notification": "notification",
    "cron": "notification",
    "agent_message": "agent_message",
    "agent_mention": "agent_message",
    "goal_runtime": "context",
}
# State that the client keeps for itself, by how the subtype begins.
_BOOKKEEPING = (
    "agent_", "at_command", "attribution_", "background_task_", "branch_", "file_history_", "goal_",
    "managed_", "omni_", "parent_session", "rewind", "session_", "turn_result", "user_text_",
)  # fmt: skip


class Transcript:
    def __init__(self, draft: Draft, ledger: Ledger) -> None:
        self._draft = draft
        self._ledger = ledger
        self._branches = Branches("uuid", "parentUuid")

    def read(self, log: Stream, owners: Owners) -> None:
        draft = self._draft
        take = owners.own_records(draft, lambda each: text(each.get("uuid")), self._take)

        def place_and_take(record: Record) -> None:
            moves_on = record.get("type") != "system" or record.get("subtype") == "rewind"
            self._branches.add(record, len(draft.steps), may_be_leaf=moves_on)
            take(record)

        draft.read(log, is_record, place_and_take)
        draft.abandon(self._branches.abandoned_steps())

    def _take(self, record: Record) -> None:
        session, at = self._draft.session, timestamp(record.get("timestamp"))
        session.branch = text(record.get("gitBranch")) or session.branch
        session.agent_version = text(record.get("version")) or session.agent_version
        if session.parent:
            session.role = text(record.get("agentName")) or session.role
        parts = split_parts(table(record.get("message")).get("parts"))
        payload = table(record.get("systemPayload"))
        match record.get("type"):
            case "user":
                self._user(record, parts, text(payload.get("displayText")), at)
            case "assistant":
                self._assistant(record, parts, at)
            case "tool_result":
                self._results(parts, table(record.get("toolCallResult")), at)
            case "system":
                self._system(text(record.get("subtype")), payload, at)
            case other:
                self._draft.unknown(other)

    def _user(self, record: Record, parts: Parts, shown: str, at: float | None) -> None:
        draft, subtype = self._draft, text(record.get("subtype"))
        self._results(parts._replace(texts=[], attachments=[]), {}, at)
        if subtype in _NOT_PROMPTS or record.get("provenance") == "system":
            said = "\n".join(parts.texts)
            kind = _NOT_PROMPTS.get(subtype, "context")
            draft.event(kind, at, shown or subtype.replace("_", " "), "" if said == shown else said)
            return
        for step in user_steps(parts, shown, at, human=not draft.session.parent):
            if isinstance(step, Prompt):
                step.queued = subtype == "mid_turn_user_message"
            draft.steps.append(step)

    def _assistant(self, record: Record, parts: Parts, at: float | None) -> None:
        draft, model = self._draft, text(record.get("model")) or None
        session, first_step = draft.session, len(draft.steps)
        draft.think("".join(parts.thoughts), at)
        draft.reply("".join(parts.texts), at, model)
        for given in parts.calls:
            draft.add_call(call_of(given, at, model))
        if table(record.get("usageMetadata")):
            self._ledger.reply(session, record, at, first_step)
        session.context_window = integer(record.get("contextWindowSize")) or session.context_window

    def _results(self, parts: Parts, outcome: Record, at: float | None) -> None:
        for response in parts.responses or ([{}] if outcome else []):
            call_id = text(response.get("id")) or text(outcome.get("callId"))
            call = self._draft.call_for_result(call_id, at)
            call.name, call.ended_at = call.name or text(response.get("name")), at
            known = outcome if outcome.get("callId", call_id) == call_id else {}
            result = parts._replace(responses=[response])
            complete(call, result, known.get("status"), known.get("resultDisplay"))

    def _system(self, subtype: str, payload: Record, at: float | None) -> None:
        draft = self._draft
        if subtype == "ui_telemetry":
            self._telemetry(table(payload.get("uiEvent")), at)
        elif subtype == "custom_title":
            draft.session.name = text(payload.get("customTitle")) or None
        elif subtype == "chat_compression":
            history = tables(payload.get("compressedHistory"))
            said = "\n".join(split_parts(history[0].get("parts")).texts) if history else ""
            trigger = text(table(payload.get("info")).get("triggerReason"))
            draft.event("compaction", at, trigger, tag_text(said, "state_snapshot") or said)
        elif subtype == "slash_command":
            self._command(payload, at)
        elif not subtype.startswith(_BOOKKEEPING):
            draft.unknown(f"system/{subtype}")

    def _telemetry(self, event: Record, at: float | None) -> None:
        name = text(event.get("event.name"))
        if name.endswith("api_response"):
            self._ledger.telemetry(self._draft.session, event, at)
        elif name.endswith("api_error") and not event.get("subagent_name"):
            said = text(event.get("error_message")) or text(event.get("error"))
            self._draft.event("api_error", at, text=said, failed=True)

    def _command(self, payload: Record, at: float | None) -> None:
        """A command is logged when it is typed, and again with what it printed."""
        command, last = text(payload.get("rawCommand")), self._draft.last()
        shown = (text(item.get("text")) for item in tables(payload.get("outputHistoryItems")))
        output = "\n".join(filter(None, shown))
        is_result = payload.get("phase") == "result"
        if is_result and isinstance(last, Event) and last.label == command and not last.text:
            last.text = output
        else:
            self._draft.event("command", at, command, output)
