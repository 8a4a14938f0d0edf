"""Reads a Devin CLI session from its transcript, or from its rows if those hold more prompts."""

from agentsite.model import Prompt, Session
from agentsite.readers.atif import TRAJECTORY
from agentsite.readers.atif.transcript import Trajectory, devin_request, make_call
from agentsite.readers.common.chat import add_assistant, add_prompt, complete, text_and_files
from agentsite.readers.common.database import ROWS, first_row, read_rows
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record, Stream
from agentsite.readers.common.values import parsed, table, text, timestamp
from agentsite.readers.devin import READER


def read_family(family: Family) -> list[Session]:
    return [session for capture in family.captures for session in _read(capture, family)]


def _read(capture: Capture, family: Family) -> list[Session]:
    def new_draft() -> Draft:
        return Draft(capture.head, READER.label, capture.source, family.spool)

    readings, about = [], {}
    if transcript := capture.streams.get(TRAJECTORY):
        readings.append(list(Trajectory(new_draft(), transcript).sessions()))
    if rows := capture.streams.get(ROWS):
        about = first_row(rows, "sessions")
        readings.append([_read_nodes(new_draft(), rows, text(about.get("model")) or None)])
    sessions = max(readings, key=lambda each: sum(type(step) is Prompt for step in each[0].steps))
    session = sessions[0]
    session.name = text(about.get("title")) or None
    session.automated = about.get("hidden") == 1
    session.resume = ["devin", "--resume", session.id]
    return sessions


def _read_nodes(draft: Draft, rows: Stream, usual_model: str | None) -> Session:
    seen: set[str] = set()

    def take(row: Record) -> None:
        message = parsed(row["chat_message"])
        # Each new context is a new chain of nodes, which repeats the messages that it keeps.
        if (own_id := text(message.get("message_id"))) and own_id in seen:
            return
        seen.add(own_id)
        details, role = table(message.get("metadata")), message.get("role")
        at = timestamp(details.get("created_at") or row.get("created_at"))
        model = text(details.get("generation_model")) or usual_model
        if role == "assistant":
            made = devin_request(details.get("metrics"), at, model, len(draft.steps))
            draft.session.requests += made
            add_assistant(draft, message, at, model, make_call)
        elif role == "tool":
            call = draft.call_for_result(text(message.get("tool_call_id")), at)
            complete(call, message.get("content"), at)
        elif role == "user" and details.get("is_user_input") is not False:
            add_prompt(draft, *text_and_files(message.get("content")), at)
        elif role in ("user", "system"):
            draft.event("context", at, "System", text_and_files(message.get("content"))[0])
        else:
            draft.unknown(role)

    read_rows(draft, rows, message_nodes=take)
    return draft.finish()
