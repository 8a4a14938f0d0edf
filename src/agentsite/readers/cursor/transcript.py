"""Reads a Cursor chat, from the fullest form that was captured."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from agentsite.model import Session, ToolCall
from agentsite.readers.common.anthropic import add_blocks, blocks_of
from agentsite.readers.common.chat import add_prompt, complete, text_and_files
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Family, Record
from agentsite.readers.common.values import readable, table, tag_text, text, timestamp
from agentsite.readers.cursor import BUBBLES, LOG, READER, TEXT, is_record
from agentsite.readers.cursor.bubbles import read_bubbles
from agentsite.readers.cursor.calls import make_call
from agentsite.readers.cursor.plain_text import text_records

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SENT = re.compile(
    r"<timestamp>\w+, (\w{3})\w* (\d\d?), (\d{4}), (\d\d?):(\d\d)\s([AP])M"
    r" \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)</timestamp>"
)
# Stands in for reasoning that is withheld.
_WITHHELD = "[REDACTED]"


def read_family(family: Family) -> list[Session]:
    drafts = []
    for capture in family.captures:
        drafts.append(draft := Draft(capture.head, READER.label, capture.source, family.spool))
        streams, session = capture.streams, draft.session
        if BUBBLES in streams:
            read_bubbles(draft, streams[BUBBLES])
        else:
            session.resume = ["cursor-agent", "--resume", session.parent_id or session.id]
        if LOG in streams and not draft.steps:
            draft.read(streams[LOG], is_record, _Transcript(draft).take)
        elif TEXT in streams and not draft.steps:
            transcript = _Transcript(draft)
            for record in text_records(streams[TEXT]):
                transcript.take(record)
                family.spool.consumed(len(repr(record)))
    return finish_with_subagents(drafts)


class _Transcript:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # Only prompts have a time, and only in new releases. What answers one takes its time.
        self._at: float | None = None
        self._unanswered: list[tuple[str, str]] = []

    def take(self, record: Record) -> None:
        if "role" not in record:
            self._end_of_turn(record)
            return
        others = []
        for block in blocks_of(table(record.get("message")).get("content")):
            if block.get("type") == "tool_result":
                self._result(block)
            elif record["role"] != "user" and block.get("type") == "text":
                said = readable(block.get("text")).rstrip().removesuffix(_WITHHELD)
                others.append({"type": "text", "text": said})
            else:
                others.append(block)
        if record["role"] == "user":
            self._user(others)
        else:
            add_blocks(self._draft, others, self._at, None, self._call)

    def _call(self, name: str, given: Any, call_id: str) -> ToolCall:
        call = make_call(name, given, call_id or f"call-{len(self._draft.steps)}")
        self._unanswered = [*self._unanswered[-50:], (name, call.call_id)]
        return call

    def _result(self, block: Record) -> None:
        named = (each for each in self._unanswered if block.get("name") in (each[0], "", None))
        call_id = text(block.get("tool_use_id")) or next(named, ("", ""))[1]
        self._unanswered = [each for each in self._unanswered if each[1] != call_id]
        if any(text_and_files(content := block.get("content"))):
            call = self._draft.call_for_result(call_id, self._at)
            complete(call, content, None, bool(block.get("is_error")))

    def _user(self, blocks: list[Any]) -> None:
        said, files = text_and_files(blocks)
        context, tagged, _ = said.partition("<user_query>")
        self._unanswered = []
        if tagged:
            self._at = _sent_at(context) or self._at
            context += said.rpartition("</user_query>")[2] if "</user_query>" in said else ""
            said = tag_text(said, "user_query")
            if context := _SENT.sub("", context).strip():
                self._draft.event("context", self._at, "attached", context)
        add_prompt(self._draft, said, files, self._at)

    def _end_of_turn(self, record: Record) -> None:
        if record.get("type") != "turn_ended":
            self._draft.unknown(record.get("type"))
        elif record.get("status") == "aborted":
            self._draft.interrupt(self._at)
        elif record.get("status") == "error":
            self._draft.event(
                "api_error", self._at, text=readable(record.get("error")), failed=True
            )


def _sent_at(context: str) -> float | None:
    if found := _SENT.search(context):
        month, day, year, hour, minute, half, sign, ahead_hours, ahead_minutes = found.groups("0")
        with suppress(ValueError, OverflowError):
            hours = int(hour) % 12 + (12 if half == "P" else 0)
            local = datetime(
                int(year), _MONTHS.index(month) + 1, int(day), hours, int(minute), tzinfo=UTC
            )
            ahead = timedelta(hours=int(ahead_hours), minutes=int(ahead_minutes))
            return timestamp((local + ahead if sign == "-" else local - ahead).timestamp())
    return None
