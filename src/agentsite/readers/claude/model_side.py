"""The model's side of a transcript: replies, thinking, calls and their results."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import Reply, Request, Session, Thinking
from agentsite.readers.claude.calls import tool_call
from agentsite.readers.claude.results import take_result
from agentsite.readers.claude.usage import Ledger
from agentsite.readers.common.anthropic import split_content
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import count, readable, table, tables, text, timestamp

_AGENT_ID_LINE = re.compile(r"^agentId: ([\w-]+)", re.M)
# The model of a message that the harness wrote in the model's place.
_SYNTHETIC = "<synthetic>"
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


class ModelSide:
    def __init__(self, draft: Draft, shared: Shared, is_subagent: bool) -> None:
        # The ids of the calls that started subagents.
        self.spawn_calls: list[str] = []
        # The latest reply hit the output limit, or refused.
        self.cut_short = False
        self._draft = draft
        self._shared = shared
        self._is_subagent = is_subagent
        self._blocks_by_message: dict[str, list[int]] = {}
        self._requests_by_search: dict[str, Request] = {}
        self._task_subjects: dict[str, str] = {}

    def reply(self, record: Record) -> None:
        draft, ledger = self._draft, self._shared.ledger
        message, at = table(record.get("message")), timestamp(record.get("timestamp"))
        message_id, model = text(message.get("id")), text(message.get("model")) or None
        content = message.get("content")
        blocks = tables(content) if type(content) is list else [{"type": "text", "text": content}]
        if model == _SYNTHETIC or record.get("isApiErrorMessage"):
            self._synthetic(record, blocks, at)
            return
        if self._is_subagent and ledger.owner(message_id) not in (None, draft.session):
            return
        request = ledger.add(record, message, draft.session, at, len(draft.steps))
        for block in blocks:
            match text(block.get("type")):
                case "tool_use" | "server_tool_use" | "mcp_tool_use":
                    self._add_call(block, at, model, request)
                case "text":
                    self._add_block(Reply(readable(block.get("text")), model, at=at), message_id)
                case "thinking":
                    self._add_block(Thinking(text(block.get("thinking")), at=at), message_id)
                case kind if kind.endswith("_tool_result"):
                    self.result(block, record, at)
                case kind if kind != "redacted_thinking":
                    draft.event("notice", at, kind, readable(block))
        self.cut_short = message.get("stop_reason") in ("max_tokens", "refusal")

    def copied_reply(self, record: Record, owner: Session, step: int) -> None:
        """A copy of another session's reply may hold a later count of its tokens."""
        if (message := record["message"]).get("model") != _SYNTHETIC:
            at = timestamp(record.get("timestamp"))
            self._shared.ledger.add(record, message, owner, at, step)

    def result(self, block: Record, record: Record, at: float | None) -> None:
        call_id = text(block.get("tool_use_id"))
        call = self._draft.call_for_result(call_id, at)
        call.ended_at = at
        details = table(record.get("toolUseResult"))
        output = take_result(call, block, record, details, self._shared.sidecars)
        self._draft.extend(call, "output", output)
        if call.kind == "subagent":
            named = _AGENT_ID_LINE.findall(output[-1000:])
            self.note_spawn(details.get("agentId") or (named and named[-1]), call_id)
            self.note_spawn(details.get("runId"), call_id)
        elif call.name == "TaskCreate":
            self._task_subjects[str(table(details.get("task")).get("id"))] = call.target
        elif request := self._requests_by_search.pop(call_id, None):
            self._shared.ledger.add_searches(request, count(details.get("searchCount")))

    def note_spawn(self, agent_id: Any, call_id: Any) -> None:
        if text(agent_id) and text(call_id) in self._draft.calls:
            self._shared.spawns.setdefault(agent_id, call_id)

    def _synthetic(self, record: Record, blocks: list[Record], at: float | None) -> None:
        said = "\n".join(split_content(blocks)[0])
        if record.get("isApiErrorMessage") or record.get("error") or said.startswith("API Error"):
            self._draft.event("api_error", at, text=said, failed=True)
        elif said == "No response requested.":
            self._draft.event("notice", at, text=said)
        elif said:
            self._draft.steps.append(Reply(said, at=at))

    def _add_block(self, step: Reply | Thinking, message_id: str) -> None:
        """Some releases write a message again and again as it grows."""
        if not step.text or step.text.isspace():
            return
        steps = self._draft.steps
        earlier = self._blocks_by_message.setdefault(message_id, []) if message_id else []
        for index in earlier[-_RECENT_BLOCKS:]:
            known = steps.edit(index)
            if isinstance(known, Reply | Thinking) and type(known) is type(step):
                if step.text.startswith(known.text):
                    known.text = step.text
                if known.text.startswith(step.text):
                    return
        earlier.append(steps.append(step))

    def _add_call(
        self, block: Record, at: float | None, model: str | None, request: Request | None
    ) -> None:
        draft = self._draft
        call = tool_call(block, self._task_subjects)
        call.at, call.model = at, model
        known = draft.call(call.call_id)
        if known and not known.name:
            known.name, known.kind = call.name, call.kind  # its result was logged first
        elif known and request and request.step > draft.calls[call.call_id]:
            known = None  # some models number their calls afresh in each response
        if known and known.name == call.name and (known.status == "pending" or not known.model):
            for field in ("model", "target", "description", "text", "edits", "todos", "questions"):
                setattr(known, field, getattr(call, field))
            known.arguments = call.arguments
        elif not known or (known.name, known.target) != (call.name, call.target):
            draft.add_call(call)
        if call.kind == "subagent" and not known:
            self.spawn_calls.append(call.call_id)
        if call.name == "WebSearch" and request:
            self._requests_by_search[call.call_id] = request
