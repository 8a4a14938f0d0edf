"""Turns Pi's entries into steps. A fork's log begins with a copy of its source's."""

import re
from collections.abc import Hashable
from typing import Any

from agentsite.model import Attachment, Prompt, Session, session_key
from agentsite.readers.common.branches import Branches
from agentsite.readers.common.calls import tool_call
from agentsite.readers.common.chat import text_and_files
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Family, Record, Stream
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import count, readable, table, tables, text, timestamp
from agentsite.readers.pi import LOG, READER, header_of, is_record, source_id
from agentsite.readers.pi.results import complete

# Settings, and state that extensions keep. Replies name their own model.
_NOT_SHOWN = ("session", "model_change", "thinking_level_change", "custom", "context_edit")
_SKILL = re.compile(r'<skill name="([^"\n]+)"[^>\n]*>\n(.*)\n</skill>(?:\n\n(.*))?', re.S)
_FILE = re.compile(r'<file name="([^"\n]+)">\n?(.*?)\n?</file>\n?', re.S)


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    headed = [(header_of(capture.streams[LOG]), capture) for capture in family.captures]
    sessions = []
    for header, capture in sorted(
        headed, key=lambda pair: timestamp(pair[0].get("timestamp")) or 0
    ):
        draft = Draft(capture.head, READER.label, capture.source, family.spool)
        draft.session.resume = ["pi", "--session", capture.head.id]
        if source := source_id(header):
            draft.session.forked_from = session_key(READER.id, source)
        sessions.append(_Transcript(draft).read(capture.streams[LOG], owners))
    return sessions


def _shared_identity(entry: Record) -> Hashable | None:
    """Copies made before version 2 were given ids of their own, so the content must tell."""
    message = table(entry.get("message"))
    if entry.get("type") in (*_NOT_SHOWN, "session_info") or message.get("role") == "system":
        return None
    content = message.get("content") or entry.get("summary") or entry.get("usage")
    return text(entry.get("type")), text(entry.get("timestamp")), hash(repr(content))


class _Transcript:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._model: str | None = None
        # The agent is in the middle of a turn.
        self._busy = False

    def read(self, log: Stream, owners: Owners) -> Session:
        draft, branches = self._draft, Branches("id", "parentId")
        take = owners.own_records(draft, _shared_identity, self._take)

        def place_and_take(entry: Record) -> None:
            branches.add(entry, len(draft.steps))
            take(entry)

        draft.read(log, is_record, place_and_take)
        draft.abandon(branches.abandoned_steps())
        return draft.finish()

    def _take(self, entry: Record) -> None:
        draft, kind, at = self._draft, entry.get("type"), timestamp(entry.get("timestamp"))
        if kind == "message":
            self._message(entry["message"], at)
        elif kind == "compaction":
            draft.event("compaction", at, text=text(entry.get("summary")))
        elif kind == "branch_summary":
            draft.event("context", at, "branch summary", text(entry.get("summary")))
        elif kind == "custom_message":
            self._custom(entry, at)
        elif kind == "label" and text(entry.get("label")):
            draft.event("notice", at, "Label", entry["label"])
        elif kind == "session_info":
            draft.session.name = text(entry.get("name")) or None
        elif kind in _NOT_SHOWN:
            self._model = text(entry.get("modelId")) or self._model
        elif kind not in ("usage", "label"):
            draft.unknown(kind)
        self._count_aside(entry, at)

    def _message(self, message: Record, at: float | None) -> None:
        draft = self._draft
        match message.get("role"):
            case "user":
                self._user(message, at)
            case "assistant":
                self._assistant(message, at)
            case "toolResult":
                call = draft.call_for_result(text(message.get("toolCallId")), at)
                call.name, call.ended_at = call.name or text(message.get("toolName")), at
                complete(call, message)
                self._count_aside(message, at)
            case "bashExecution":
                command, output = text(message.get("command")), text(message.get("output"))
                draft.event("shell", at, command, output, failed=bool(message.get("exitCode")))
            case "custom" | "hookMessage":
                self._custom(message, at)
            case "system":
                pass
            case other:
                draft.unknown(f"message/{text(other)}")

    def _user(self, message: Record, at: float | None) -> None:
        said, attachments = text_and_files(message.get("content"))
        position = 0
        while file := _FILE.match(said, position):
            position = file.end()
            if file[2]:
                attachments.append(Attachment("text/plain", name=file[1], text=file[2]))
        said = said[position:]
        if skill := _SKILL.fullmatch(said):
            said = f"/skill:{skill[1]} {skill[3] or ''}".rstrip()
        self._draft.steps.append(Prompt(said, attachments, queued=self._busy, at=at))
        if skill:
            self._draft.event("context", at, f"skill {skill[1]}", skill[2])
        self._draft.ending = None

    def _assistant(self, message: Record, at: float | None) -> None:
        draft, first_step = self._draft, len(self._draft.steps)
        self._model = model = text(message.get("model")) or self._model
        stop, content = message.get("stopReason"), message.get("content")
        for block in tables(content) or [{"type": "text", "text": content or ""}]:
            if block.get("type") == "toolCall":
                name, call_id = text(block.get("name")), text(block.get("id"))
                call = tool_call(name, block.get("arguments"), call_id)
                call.at, call.model = at, model
                # The calls of a reply that broke off are never run.
                call.status = "interrupted" if stop in ("aborted", "error") else "pending"
                draft.add_call(call)
            elif block.get("type") == "thinking":
                draft.think(block.get("thinking"), at)
            else:
                draft.reply(block.get("text", block), at, model)
        if stop == "aborted":
            draft.event("interruption", at)
        elif stop == "error":
            draft.event("api_error", at, text=readable(message.get("errorMessage")), failed=True)
        draft.ending = "cut_short" if stop == "length" else None
        self._busy = stop == "toolUse"
        self._count(message.get("usage"), at, model, min(first_step, len(draft.steps) - 1))

    def _custom(self, message: Record, at: float | None) -> None:
        said, _ = text_and_files(message.get("content"))
        label = text(message.get("customType"))
        self._draft.event("notice" if message.get("display") else "context", at, label, said)

    def _count_aside(self, holder: Record, at: float | None) -> None:
        """Usage beside the conversation: a summary, a warmed cache, or a tool's own requests."""
        if "usage" in holder:
            requests = self._draft.session.requests
            known, model = len(requests), text(holder.get("model")) or self._model
            self._count(holder["usage"], at, model, len(self._draft.steps) - 1)
            for request in requests[known:]:
                request.context = None

    def _count(self, logged: Any, at: float | None, model: str | None, step: int) -> None:
        usage = table(logged)
        for request in counted_request(
            at,
            model,
            step,
            input=usage.get("input"),
            output=usage.get("output"),
            cache_read=usage.get("cacheRead"),
            cache_write=usage.get("cacheWrite"),
            cost=table(usage.get("cost")).get("total"),
        ):
            request.cache_write_1h = min(count(usage.get("cacheWrite1h")), request.cache_write)
            self._draft.session.requests.append(request)
