"""Reads a task of Cline's extension or a fork, from the model's history and the panel in step."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import Attachment, Prompt, Request, ToolCall
from agentsite.readers.cline.files import ABOUT, API, METADATA, PANEL
from agentsite.readers.cline.markup import parameters, pieces
from agentsite.readers.cline.panel import REQUEST, Round, add_round, kind_of, request_in, rounds
from agentsite.readers.cline.tools import RESULT_HEADING, finish_call, make_call
from agentsite.readers.common.anthropic import blocks_of
from agentsite.readers.common.chat import add_prompt, add_timed_call, text_and_files
from agentsite.readers.common.documents import read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import parsed, table, tables, tag_text, text, timestamp

# The model speaks through these tools, in this argument. Their result is what the user said next.
_SPEECH = {
    "attempt_completion": "result",
    "plan_mode_respond": "response",
    "plan_mode_response": "response",
    "act_mode_respond": "response",
}
_USER_TAG = re.compile(r"<(task|feedback|answer|user_message)>")
_CUT_OFF = re.compile(r"\n*\[Response interrupted by ([^\]\n]{1,200})\]\s*$")
_TOTALS = TokenNames("tokensIn", "tokensOut", cost="totalCost")
_DETAILS = "<environment_details>"
_ATTACHED = "Files attached by the user:"
_PLACEHOLDERS = ("(tool did not return anything)", "Failure: I did not provide a response.")


class Task:
    def __init__(self, draft: Draft, streams: Mapping[str, Stream]) -> None:
        self._draft, self._streams = draft, streams
        metadata = sidecar_fields(streams, METADATA)
        self._model_changes = tables(metadata.get("model_usage"))
        self._model = text(table(metadata.get("modelInfo")).get("id")) or None
        self._rounds = rounds(draft, streams[PANEL]) if PANEL in streams else iter([Round()])
        self._opening = next(self._rounds)
        self._current: Round | None = None
        self._next = next(self._rounds, None)
        self._position = 0
        self._shown_prompt: str | None = None
        # The latest reply's calls that await a result, with their names. A result may have no id.
        self._awaited: dict[str, str] = {}
        self._speech: set[str] = set()
        self._undone_requests: list[Request] = []

    def read(self) -> None:
        draft = self._draft
        if API in self._streams:
            read_entries(draft, self._streams[API], "", self._take)
        if not self._position:
            self._show(self._opening)
        while self._current or self._next:
            self._advance()
        if not draft.session.requests:
            about = sidecar_fields(self._streams, ABOUT)
            total = _TOTALS.request(about, timestamp(about.get("ts")), self._model, 0)
            draft.session.requests = as_total(total)

    def _advance(self) -> None:
        """Move to the next round. One that no reply claimed failed, or was condensed away."""
        if self._current:
            self._show(self._current)
        self._current, self._next = self._next, next(self._rounds, None)

    def _is_due(self, at: float | None) -> bool:
        if not self._next:
            return False
        if at and self._next.at:
            return self._next.at <= at
        position = self._next.position
        return not self._current if position is None else position <= self._position

    def _take(self, message: Record) -> None:
        draft, at = self._draft, timestamp(message.get("ts"))
        while self._is_due(at):
            self._advance()
        self._position += 1
        first, current = len(draft.steps), self._current or Round()
        if message.get("isSummary") or message.get("isTruncationMarker"):
            draft.event("compaction", at, text=text_and_files(message.get("content"))[0])
        elif message.get("role") == "assistant":
            self._note_model(current)
            self._model = text(message.get("model")) or self._model
            answered = timestamp(current.rows[1].get("ts")) if len(current.rows) > 1 else None
            self._assistant(message, answered or at or current.at)
            self._account(current, first)
            self._current = None
        elif message.get("role") == "user":
            self._user(blocks_of(message.get("content")), at or current.at)
        elif message.get("type") != "reasoning":
            draft.unknown(message.get("role"))
        draft.abandon(range(first, len(draft.steps)) if current.undone else ())

    def _show(self, shown: Round) -> None:
        draft, first = self._draft, len(self._draft.steps)
        self._note_model(shown)
        add_round(draft, shown, self._next if shown is self._current else None, self._model)
        last = draft.last()
        is_new = len(draft.steps) > first
        self._shown_prompt = last.text if is_new and type(last) is Prompt else None
        self._account(shown, first)
        draft.abandon(range(first, len(draft.steps)) if shown.undone else ())

    def _note_model(self, now: Round) -> None:
        for number, change in enumerate(self._model_changes):
            # The change is noted just after the request that first used it.
            if not number or (timestamp(change.get("ts")) or 0) <= (now.at or 0) + 1:
                self._model = text(change.get("model_id")) or self._model
        for row in now.rows[:1]:
            self._model = text(table(row.get("modelInfo")).get("modelId")) or self._model

    def _account(self, done: Round, step: int) -> None:
        """Add a round's usage and errors."""
        draft, session = self._draft, self._draft.session
        for row in done.rows:
            kind, at = kind_of(row), timestamp(row.get("ts"))
            if kind == "api_req_failed":
                draft.event("api_error", at, text=text(row.get("text")), failed=True)
            elif kind == REQUEST:
                made = request_in(row, self._model, step, session.agent)
                session.requests += made
                self._undone_requests += made if done.undone else []
                failure = text(table(parsed(row.get("text"))).get("streamingFailedMessage"))
                if failure and "api_req_failed" not in map(kind_of, done.rows):
                    draft.event("api_error", at, text=failure, failed=True)
            elif kind in ("deleted_api_reqs", "api_req_deleted"):
                total = request_in(row, self._model, step, session.agent)
                session.requests += as_total(total, self._undone_requests)
                self._undone_requests = []
            elif kind in ("subagent_usage", "condense_context"):
                # The cost of condensing comes without tokens, so no model's prices apply to it.
                model = self._model if kind == "subagent_usage" else None
                session.requests += as_total(request_in(row, model, step, session.agent))

    def _assistant(self, message: Record, at: float | None) -> None:
        self._awaited.clear()
        self._shown_prompt = None
        for block in blocks_of(message.get("content")):
            kind = block.get("type")
            if kind == "tool_use":
                self._use(text(block.get("name")), block.get("input"), text(block.get("id")), at)
            elif kind in ("thinking", "reasoning"):
                self._draft.think(block.get("thinking") or block.get("text"), at)
            elif kind == "text":
                self._assistant_text(text(block.get("text")), at)
            elif kind not in ("redacted_thinking", "thoughtSignature"):
                self._draft.unknown(kind)

    def _assistant_text(self, said: str, at: float | None) -> None:
        draft = self._draft
        cut = _CUT_OFF.search(said[-400:])
        for name, inside in pieces(said.removesuffix(cut[0]) if cut else said):
            if not name:
                draft.reply("" if inside in _PLACEHOLDERS else inside, at, self._model)
            elif name in ("thinking", "think"):
                draft.think(inside, at)
            else:
                call_id = f"tag-{len(draft.steps)}-{len(self._awaited)}"
                self._use(name, parameters(inside), call_id, at)
        if cut and cut[1] == "user":
            draft.interrupt(at)

    def _use(self, name: str, given: Any, call_id: str, at: float | None) -> None:
        self._awaited[call_id] = name
        if name in _SPEECH:
            self._speech.add(call_id)
            self._draft.reply(table(given).get(_SPEECH[name]) or given, at, self._model)
        else:
            add_timed_call(self._draft, make_call(name, given, call_id), at, self._model)

    def _user(self, blocks: list[Record], at: float | None) -> None:
        """A heading may be a block of its own, which makes the next block its result."""
        headed: str | None = None
        for block in blocks:
            is_result = block.get("type") == "tool_result"
            said, files = text_and_files(block.get("content") if is_result else [block])
            heading = RESULT_HEADING.match(said)
            said = said[heading.end() :] if heading else said
            if is_result:
                call_id = text(block.get("tool_use_id"))
                self._result(call_id, said, files, at, block.get("is_error") is True)
            elif headed is not None and not heading and not said.startswith(_DETAILS):
                self._result(headed, said, files, at)
                headed = None
            elif heading:
                named = (own for own, name in self._awaited.items() if name == heading[1])
                call_id = next(named, next(iter(self._awaited), ""))
                headed = None if said else call_id
                if call_id or said:
                    self._result(call_id, said, files, at)
            else:
                self._user_text(said, files, at)

    def _result(
        self,
        call_id: str,
        said: str,
        files: list[Attachment],
        at: float | None,
        failed: bool = False,
    ) -> None:
        self._awaited.pop(call_id, None)
        if call_id not in self._speech:
            call = self._draft.call_for_result(call_id, at)
            finish_call(call, said, at, failed)
            call.attachments += files
        elif _USER_TAG.search(said):
            self._user_text(said, files, at)

    def _user_text(self, said: str, files: list[Attachment], at: float | None) -> None:
        draft = self._draft
        if said.startswith("<explicit_instructions"):
            instructions, _, said = said.partition(">")[2].partition("</explicit_instructions>")
            draft.event("context", at, "Instructions", instructions.strip())
            said = said.strip()
        last = draft.last()
        if said.startswith(_DETAILS):
            self._model = tag_text(said, "model").partition("</model>")[0] or self._model
            self._add_context("Environment", tag_text(said, "environment_details"), at)
        elif not said:
            if isinstance(last, Prompt | ToolCall):
                last.attachments += files
            else:
                add_prompt(draft, said, files, at)
        elif opening := _USER_TAG.search(said):
            typed, _, mentioned = said[opening.end() :].partition(f"</{opening[1]}>")
            # The panel gave it already if the round before was condensed away.
            if typed.strip() != self._shown_prompt:
                add_prompt(draft, typed, files, at)
            self._shown_prompt = None
            if mentioned.strip():
                draft.event("context", at, "Mentioned", mentioned.strip())
        elif said.startswith(_ATTACHED) and type(last) is Prompt:
            attached = said.removeprefix(_ATTACHED).strip()
            last.attachments.append(Attachment("text/plain", text=attached))
        elif draft.steps:
            self._add_context("Reminder", said, at)
        else:
            add_prompt(draft, said, files, at)

    def _add_context(self, label: str, said: str, at: float | None) -> None:
        """What comes with every result is a note on its call, and takes no row."""
        if isinstance(last := self._draft.last(), ToolCall):
            last.note = f"{last.note}\n{said}".lstrip()
        else:
            self._draft.event("context", at, label, said)
