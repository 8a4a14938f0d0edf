"""Routes one session's records to the user's side or the model's, and passes over copies."""

from typing import Any

from agentsite.model import Session
from agentsite.readers.claude.model_side import ModelSide, Shared
from agentsite.readers.claude.notices import attachment_event, system_event
from agentsite.readers.claude.tree import Tree
from agentsite.readers.claude.user_side import UserSide
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import table, text, timestamp

_SKIPPED_TYPES = frozenset(
    {
        "agent-color", "agent-name", "agent-setting", "atis-latch", "attribution-snapshot",
        "bridge-session", "content-replacement", "file-history-delta", "file-history-snapshot",
        "frame-link", "last-prompt", "mode", "summary", "tag", "worktree-state",
    }
)  # fmt: skip


class Transcript:
    def __init__(self, draft: Draft, shared: Shared, is_subagent: bool) -> None:
        self.draft = draft
        self.session = draft.session
        self.is_subagent = is_subagent
        self.model = ModelSide(draft, shared, is_subagent)
        self.user = UserSide(draft, self.model, is_subagent)
        self._owners = shared.owners
        self._tree = Tree()
        self._titles: dict[str, str] = {}
        self._pull_requests: dict[str, None] = {}

    def take(self, record: Record) -> None:
        kind, uuid = record.get("type"), record.get("uuid")
        if not uuid or type(uuid) is not str:
            self._dispatch(kind, record)
            return
        owners, steps = self._owners, self.draft.steps
        origin = "forkedFrom" in record and text(table(record["forkedFrom"]).get("messageUuid"))
        if known := owners.get(uuid) or (origin and owners.get(origin)):
            owners[uuid] = known
            self._repeat(record, *known)
            return
        parent = text(record.get("parentUuid") or record.get("logicalParentUuid"))
        is_message = kind == "assistant" or (kind == "user" and not record.get("isMeta"))
        self._tree.add(uuid, parent, is_message, len(steps))
        self._dispatch(kind, record)
        owners[uuid] = place = (self.session, len(steps))
        if origin:
            owners.setdefault(origin, place)

    def finish(self, note: str | None) -> Session:
        session, draft, titles = self.session, self.draft, self._titles
        draft.abandon(self._tree.abandoned_steps(len(draft.steps)))
        given = titles.get("custom") or self.user.renamed_to or titles.get("ai")
        session.name = given or session.name or note
        session.pull_requests = list(filter(None, self._pull_requests))
        session.automated |= self.user.is_noise()
        draft.finish()
        if session.ending == "finished" and self.model.cut_short:
            session.ending = "cut_short"
        return session

    def _repeat(self, record: Record, owner: Session, step_count: int) -> None:
        """This log or an earlier one of the family has the record, but maybe an earlier state."""
        is_copy = owner is not self.session
        if is_copy and step_count and not self.is_subagent:
            self.session.forked_from, self.session.forked_at = owner.key, step_count
        if record.get("type") == "assistant" and table(record.get("message")).get("id"):
            if is_copy:
                self.model.copied_reply(record, owner, max(step_count - 1, 0))
            else:
                self.model.reply(record)

    def _dispatch(self, kind: Any, record: Record) -> None:
        match kind:
            case "assistant":
                self.model.reply(record)
            case "user":
                if self.user.message(record):
                    self._tree.mark_prompt(text(record.get("uuid")))
            case "progress":
                data = table(record.get("data"))
                if data.get("type") == "agent_progress":
                    self.model.note_spawn(data.get("agentId"), record.get("parentToolUseID"))
            case "attachment":
                attachment = table(record.get("attachment"))
                if attachment.get("type") == "queued_command":
                    self.user.queued_command(attachment, _time(record))
                elif event := attachment_event(attachment):
                    self.user.add_event(event, _time(record))
            case "system" if record.get("subtype") == "local_command":
                self.user.say(record.get("content"), _time(record), injected=True)
            case "system":
                if event := system_event(record):
                    self.user.add_event(event, _time(record))
            case "queue-operation":
                self.user.queue_operation(record, _time(record))
            case _:
                self._describe(kind, record)

    def _describe(self, kind: Any, record: Record) -> None:
        match kind:
            case "custom-title":
                self._titles["custom"] = text(record.get("customTitle"))
            case "ai-title":
                self._titles["ai"] = text(record.get("aiTitle"))
            case "permission-mode":
                self.user.set_mode(record.get("permissionMode"), _time(record))
            case "pr-link":
                self._pull_requests[text(record.get("prUrl"))] = None
            case _ if text(kind) not in _SKIPPED_TYPES:
                self.draft.unknown(kind)


def _time(record: Record) -> float | None:
    return timestamp(record.get("timestamp"))
