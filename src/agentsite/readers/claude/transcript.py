"""Turns one session's records into steps."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import Event, Prompt, Reply, Request, Session, Thinking
from agentsite.readers.claude import user_text
from agentsite.readers.claude.calls import tool_call
from agentsite.readers.claude.notices import attachment_event, system_event
from agentsite.readers.claude.results import complete
from agentsite.readers.claude.tree import Tree
from agentsite.readers.claude.usage import Ledger
from agentsite.readers.common.anthropic import split_content
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import count, items, readable, table, tables, text, timestamp

_SKIPPED_TYPES = frozenset(
    {
        "agent-color", "agent-name", "agent-setting", "atis-latch", "attribution-snapshot",
        "bridge-session", "content-replacement", "file-history-delta", "file-history-snapshot",
        "frame-link", "last-prompt", "mode", "summary", "tag", "worktree-state",
    }
)  # fmt: skip
_AGENT_ID_LINE = re.compile(r"^agentId: ([\w-]+)", re.M)
_NOISE = frozenset({"Warmup", "/usage"})
# How far back a streamed line may extend a block of its message.
_RECENT_BLOCKS = 16


class Shared:
    """What the transcripts of a family have in common."""

    def __init__(self, sidecars: Mapping[str, Stream]) -> None:
        self.sidecars = sidecars
        self.ledger = Ledger()
        # The session that had each record first, and how many steps it had by then.
        self.owners: dict[str, tuple[Session, int]] = {}
        # The call that started each subagent, by the subagent's id, and each workflow run's call.
        self.spawns: dict[str, str] = {}


class Transcript:
    def __init__(self, draft: Draft, shared: Shared, is_subagent: bool) -> None:
        self.draft = draft
        self.session = draft.session
        self.is_subagent = is_subagent
        # A subagent's instruction, and the call ids of the subagents that this session started.
        self.instruction: str | None = None
        self.spawn_calls: list[str] = []
        self._shared = shared
        self._tree = Tree()
        self._blocks: dict[str, list[int]] = {}
        self._call_requests: dict[str, Request] = {}
        self._tasks: dict[str, str] = {}
        self._titles: dict[str, str] = {}
        self._inputs: set[str] = set()
        self._dequeued: dict[str, int] = {}
        self._mode = ""
        self._cut_short = False
        self._at: float | None = None

    def take(self, record: Record) -> None:
        kind = record.get("type")
        uuid = text(record.get("uuid"))
        steps = self.draft.steps
        if uuid:
            if self._is_repeat(uuid, record):
                return
            parent = text(record.get("parentUuid") or record.get("logicalParentUuid"))
            is_message = kind == "assistant" or (kind == "user" and not record.get("isMeta"))
            self._tree.add(uuid, parent, is_message, len(steps))
        if kind == "progress":
            data = table(record.get("data"))
            if data.get("type") == "agent_progress":
                self._note_spawn(data.get("agentId"), record.get("parentToolUseID"))
        else:
            self._at = timestamp(record.get("timestamp"))
            self._dispatch(kind, record)
        if uuid:
            self._shared.owners[uuid] = owner = (self.session, len(steps))
            if "forkedFrom" in record:
                self._shared.owners.setdefault(_origin(record), owner)

    def finish(self, note: str | None) -> Session:
        session, draft, titles = self.session, self.draft, self._titles
        draft.abandon(self._tree.abandoned_steps(len(draft.steps)))
        given = titles.get("custom") or titles.get("rename") or titles.get("ai")
        session.name = given or session.name or note
        session.automated |= bool(self._inputs) and self._inputs <= _NOISE
        draft.finish()
        if session.ending == "finished" and self._cut_short:
            session.ending = "cut_short"
        return session

    def _is_repeat(self, uuid: str, record: Record) -> bool:
        """Whether this log or an earlier one of the family already has the record."""
        owners = self._shared.owners
        owner = owners.get(uuid) or ("forkedFrom" in record and owners.get(_origin(record)))
        if not owner:
            return False
        is_reply = record.get("type") == "assistant"
        if owner[0] is not self.session:
            owners[uuid] = owner
            if owner[1] and not self.is_subagent:
                self.session.forked_from, self.session.forked_at = owner[0].key, owner[1]
            if is_reply and table(record.get("message")).get("id"):
                # The copy may hold a later snapshot of the usage.
                self._count(record, table(record.get("message")), owner[0], max(owner[1] - 1, 0))
        elif is_reply and table(record.get("message")).get("id"):
            self._assistant(record)
        return True

    def _dispatch(self, kind: Any, record: Record) -> None:
        match kind:
            case "assistant":
                self._assistant(record)
            case "user":
                self._user(record)
            case "attachment":
                self._attachment(table(record.get("attachment")))
            case "system" if record.get("subtype") == "local_command":
                self._say(record.get("content"), injected=True)
            case "system":
                self._add_event(system_event(record))
            case "queue-operation":
                self._queue_operation(record)
            case "custom-title":
                self._titles["custom"] = text(record.get("customTitle"))
            case "ai-title":
                self._titles["ai"] = text(record.get("aiTitle"))
            case "permission-mode":
                self._set_mode(record.get("permissionMode"))
            case "pr-link":
                url = text(record.get("prUrl"))
                if url and url not in self.session.pull_requests:
                    self.session.pull_requests.append(url)
            case _ if text(kind) not in _SKIPPED_TYPES:
                self.draft.unknown(kind)

    def _assistant(self, record: Record) -> None:
        message = table(record.get("message"))
        message_id, model = text(message.get("id")), text(message.get("model")) or None
        content = message.get("content")
        blocks = tables(content) if type(content) is list else [{"type": "text", "text": content}]
        if record.get("isApiErrorMessage") or model == "<synthetic>":
            self._synthetic(record, blocks)
            return
        if self.is_subagent and self._shared.ledger.owner(message_id) not in (None, self.session):
            return
        request = self._count(record, message, self.session, len(self.draft.steps))
        earlier = self._blocks.setdefault(message_id, []) if message_id else []
        for block in blocks:
            match text(block.get("type")):
                case "text":
                    self._add_block(Reply(readable(block.get("text")), model, at=self._at), earlier)
                case "thinking":
                    self._add_block(Thinking(text(block.get("thinking")), at=self._at), earlier)
                case "tool_use" | "server_tool_use" | "mcp_tool_use":
                    self._add_call(block, model, request)
                case kind if kind.endswith("_tool_result"):
                    self._result(block, record)
                case kind if kind != "redacted_thinking":
                    self.draft.event("notice", self._at, kind, readable(block))
        self._cut_short = message.get("stop_reason") in ("max_tokens", "refusal")

    def _count(self, record: Record, message: Record, owner: Session, step: int) -> Request | None:
        if message.get("model") == "<synthetic>":
            return None
        return self._shared.ledger.add(record, message, owner, self._at, step)

    def _synthetic(self, record: Record, blocks: list[dict[str, Any]]) -> None:
        """A message that the harness wrote in the model's place."""
        said = "\n".join(split_content(blocks)[0])
        if record.get("isApiErrorMessage") or record.get("error") or said.startswith("API Error"):
            self.draft.event("api_error", self._at, text=said, failed=True)
        elif said == "No response requested.":
            self.draft.event("notice", self._at, text=said)
        elif said:
            self.draft.steps.append(Reply(said, at=self._at))

    def _add_block(self, step: Reply | Thinking, earlier: list[int]) -> None:
        """Some releases write a message again and again as it grows."""
        if not step.text or step.text.isspace():
            return
        steps = self.draft.steps
        for index in earlier[-_RECENT_BLOCKS:]:
            known = steps.edit(index)
            if isinstance(known, Reply | Thinking) and type(known) is type(step):
                if step.text.startswith(known.text):
                    known.text = step.text
                if known.text.startswith(step.text):
                    return
        earlier.append(steps.append(step))

    def _add_call(self, block: dict[str, Any], model: str | None, request: Request | None) -> None:
        call = tool_call(block, self._tasks)
        call.at, call.model = self._at, model
        known = self.draft.call(call.call_id)
        if known and not known.name:
            known.name, known.kind = call.name, call.kind  # its result was logged first
        elif known and request and request.step > self.draft.calls[call.call_id]:
            known = None  # some models number their calls afresh in each response
        if known and known.name == call.name and (known.status == "pending" or not known.model):
            for field in ("model", "target", "description", "text", "edits", "todos", "questions"):
                setattr(known, field, getattr(call, field))
            known.arguments = call.arguments
        elif not known or (known.name, known.target) != (call.name, call.target):
            self.draft.add_call(call)
        if call.kind == "subagent" and not known:
            self.spawn_calls.append(call.call_id)
        if call.name == "WebSearch" and request:
            self._call_requests[call.call_id] = request

    def _user(self, record: Record) -> None:
        session = self.session
        session.branch = text(record.get("gitBranch")) or session.branch
        session.agent_version = text(record.get("version")) or session.agent_version
        message = record.get("message")
        content = message.get("content") if type(message) is dict else message
        results = [block for block in tables(content) if block.get("type") == "tool_result"]
        for block in results:
            self._result(block, record)
        if results and len(results) == len(items(content)):
            return
        if record.get("isCompactSummary"):
            self._compaction_summary("\n".join(split_content(content)[0]))
            return
        self._set_mode(record.get("permissionMode"))
        source = record.get("promptSource")
        injected = bool(record.get("isMeta")) or source == "system"
        if self._say(content, injected, source == "queued", text(record.get("sourceToolUseID"))):
            self._tree.mark_prompt(text(record.get("uuid")))
            if len(self._inputs) == 1 and not self.is_subagent:
                session.automated |= source == "sdk" or _is_headless(record)

    def _result(self, block: dict[str, Any], record: Record) -> None:
        call_id = text(block.get("tool_use_id"))
        call = self.draft.call_for_result(call_id, self._at)
        complete(call, block, record, self._shared.sidecars)
        call.ended_at = self._at
        details = table(record.get("toolUseResult"))
        if call.kind == "subagent":
            named = _AGENT_ID_LINE.findall(call.output[-1000:])
            self._note_spawn(details.get("agentId") or (named and named[-1]), call_id)
            self._note_spawn(details.get("runId"), call_id)
        elif call.name == "TaskCreate":
            self._tasks[str(table(details.get("task")).get("id"))] = call.target
        elif request := self._call_requests.pop(call_id, None):
            self._shared.ledger.add_searches(request, count(details.get("searchCount")))

    def _say(
        self, content: Any, injected: bool = False, queued: bool = False, skill_call: str = ""
    ) -> bool:
        """Add what stands in the user's place, and return whether it was a prompt."""
        texts, attachments = split_content(content)
        typed = []
        for block in texts:
            for part in user_text.classify(block):
                if isinstance(part, str):
                    typed.append(part)
                else:
                    self._add_event(part)
            if "<task-id>" in block[:200]:
                self._note_notification(block)
        said = "\n\n".join(typed)
        if said.startswith(user_text.COMPACTION_SUMMARY):
            self._compaction_summary(said)
        elif injected and not attachments:
            if call := self.draft.call(skill_call):
                call.note = f"{call.note}\n\n{said}".strip()
            elif said and not said.startswith("Caveat: The messages below"):
                self.draft.event("context", self._at, "Instructions", said)
        elif said or attachments:
            human = not (injected or self.is_subagent)
            self.draft.steps.append(Prompt(said, attachments, queued, human, at=self._at))
            self._note_input(said)
            self._cut_short = False
            return True
        return False

    def _note_input(self, said: str) -> None:
        if self.instruction is None:
            self.instruction = said
        if len(self._inputs) < 3:
            self._inputs.add(said.strip()[:100])

    def _add_event(self, event: Event | None) -> None:
        if event is None:
            return
        event.at = self._at
        if isinstance(event, user_text.Output):
            self._add_output(event)
            return
        if event.kind == "command":
            self._note_input(event.label)
            if event.label.startswith("/rename "):
                self._titles["rename"] = event.label.removeprefix("/rename ")
        elif event.kind == "agent_message" and self.is_subagent and self.instruction is None:
            self._note_input(event.text)
            self.draft.steps.append(Prompt(event.text, human=False, at=self._at))
            return
        self.draft.steps.append(event)

    def _add_output(self, output: Event) -> None:
        steps = self.draft.steps
        # A command such as /compact logs other events before its own output.
        for index in range(len(steps) - 1, max(len(steps) - 5, -1), -1):
            step = steps.edit(index)
            if not isinstance(step, Event):
                break
            if step.kind == output.kind and not step.text:
                step.text, step.failed = output.text, output.failed
                return
        if output.text:
            self.draft.event("notice", self._at, "Command output", output.text, output.failed)

    def _compaction_summary(self, summary: str) -> None:
        """The boundary and its summary are two records, and one compaction."""
        steps = self.draft.steps
        for index in range(len(steps) - 1, max(len(steps) - 10, -1), -1):
            step = steps.edit(index)
            if isinstance(step, Event) and step.kind == "compaction" and not step.text:
                step.text = summary
                return
        self.draft.event("compaction", self._at, text=summary)

    def _attachment(self, attachment: dict[str, Any]) -> None:
        if attachment.get("type") != "queued_command":
            self._add_event(attachment_event(attachment))
        elif table(attachment.get("origin")).get("kind") == "peer":
            said = "\n\n".join(split_content(attachment.get("prompt"))[0])
            self.draft.event("agent_message", self._at, text=said)
        else:
            self._queued(attachment.get("prompt"), "attachment")

    def _queue_operation(self, record: Record) -> None:
        content = record.get("content")
        if record.get("operation") == "remove" and content:
            self._queued(content, "queue")
        elif "<task-id>" in text(content)[:200]:
            self._note_notification(text(content))

    def _queued(self, content: Any, logged_as: str) -> None:
        """A queued prompt is logged as an attachment, as a queue operation, or as both."""
        said = "\n".join(split_content(content)[0])
        balance = self._dequeued.get(said, 0)
        change = 1 if logged_as == "queue" else -1
        self._dequeued[said] = balance + change
        if balance * change >= 0:
            self._say(content, queued=True)

    def _note_notification(self, notification: str) -> None:
        fields = user_text.notification_fields(notification)
        self._note_spawn(fields.get("task-id"), fields.get("tool-use-id"))

    def _note_spawn(self, agent_id: Any, call_id: Any) -> None:
        if text(agent_id) and text(call_id) in self.draft.calls:
            self._shared.spawns.setdefault(agent_id, call_id)

    def _set_mode(self, mode: Any) -> None:
        if text(mode) and mode != self._mode:
            if self._mode or mode != "default":
                self.draft.event("mode", self._at, mode)
            self._mode = mode


def _origin(record: Record) -> str:
    return text(table(record.get("forkedFrom")).get("messageUuid")) or text(record.get("uuid"))


def _is_headless(record: Record) -> bool:
    # A session that was sent to the background was still started by a person.
    typed = record.get("promptSource") in ("typed", "queued")
    launched = text(record.get("entrypoint")).startswith("sdk") or record.get("sessionKind") == "bg"
    return launched and not typed
