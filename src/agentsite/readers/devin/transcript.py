"""Reads a Devin CLI session from its rows, or from its transcript if that holds more."""

from agentsite.model import Prompt, Session, ToolCall
from agentsite.readers.atif import TRAJECTORY
from agentsite.readers.atif.transcript import DEVIN_TOKENS, Trajectory, make_call
from agentsite.readers.common.calls import set_exit_code
from agentsite.readers.common.chat import add_assistant, add_prompt, complete, text_and_files
from agentsite.readers.common.database import ROWS, first_row, read_rows
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record, Stream
from agentsite.readers.common.values import integer, parsed, table, text, timestamp
from agentsite.readers.devin import READER
from agentsite.readers.devin.forest import asides, extensions_of, summarised_node


def read_family(family: Family) -> list[Session]:
    return [session for capture in family.captures for session in _read(capture, family)]


def _read(capture: Capture, family: Family) -> list[Session]:
    def new_draft() -> Draft:
        return Draft(capture.head, READER.label, capture.source, family.spool)

    readings, about = [], {}
    if rows := capture.streams.get(ROWS):
        about = first_row(rows, "sessions")
        readings.append(_Nodes(new_draft(), about, rows).read())
    if transcript := capture.streams.get(TRAJECTORY):
        readings.append(list(Trajectory(new_draft(), transcript).sessions()))
    sessions = max(readings, key=lambda each: _fullness(each[0]))
    session = sessions[0]
    session.name = text(about.get("title")) or None
    session.automated = about.get("hidden") == 1
    session.resume = ["devin", "--resume", session.id]
    return sessions


def _fullness(session: Session) -> tuple[int, bool]:
    return sum(type(step) is Prompt for step in session.steps), bool(session.requests)


class _Nodes:
    def __init__(self, main: Draft, about: Record, rows: Stream) -> None:
        self._main, self._rows = main, rows
        self._usual_model = text(about.get("model")) or None
        self._asides = asides(rows, integer(about.get("main_chain_id")))
        self._subagents: dict[str, Draft] = {}
        self._seen: set[str] = set()

    def read(self) -> list[Session]:
        read_rows(self._main, self._rows, message_nodes=self._take)
        # A subagent's nodes may come before that of the call which started it.
        for agent_id, call_id in dict(self._asides.values()).items():
            if agent_id in self._subagents:
                self._main.adopt(self._subagents[agent_id], call_id)
        return [draft.finish() for draft in (self._main, *self._subagents.values())]

    def _take(self, row: Record) -> None:
        message = parsed(row["chat_message"])
        own_id, role = text(message.get("message_id")), message.get("role")
        is_system_prompt = table(parsed(row.get("metadata"))).get("is_system_prefix") is True
        if (own_id and own_id in self._seen) or (is_system_prompt and role == "system"):
            return
        self._seen.add(own_id)
        aside, details = self._asides.get(own_id), table(message.get("metadata"))
        draft = self._subagent(aside.agent_id) if aside and aside.agent_id else self._main
        at = timestamp(details.get("created_at") or row.get("created_at"))
        model = text(details.get("generation_model")) or self._usual_model
        usage = details.get("metrics") if role == "assistant" else None
        draft.session.requests += DEVIN_TOKENS.request(usage, at, model, len(draft.steps))
        if aside and not aside.agent_id:
            return  # the next context opens with the summary
        said, files = text_and_files(message.get("content"))
        if role == "assistant":
            add_assistant(draft, message, at, model, make_call)
        elif role == "tool":
            _complete(draft.call_for_result(text(message.get("tool_call_id")), at), message, at)
        elif role == "user" and (aside or details.get("is_user_input") is not False):
            add_prompt(draft, said, files, at)
        elif role not in ("user", "system"):
            draft.unknown(role)
        elif summarised_node(row) is not None:
            draft.event("compaction", at, text=said)
        else:
            draft.event("context", at, "System", said)

    def _subagent(self, agent_id: str) -> Draft:
        if agent_id not in self._subagents:
            self._subagents[agent_id] = self._main.subagent(agent_id, "")
        return self._subagents[agent_id]


def _complete(call: ToolCall, message: Record, at: float | None) -> None:
    extensions = extensions_of(message)
    failed = table(extensions.get("chisel/tool_result_meta")).get("success") is False
    complete(call, message.get("content"), at, failed)
    ended = table(table(extensions.get("chisel/terminal_output")).get("exit"))
    set_exit_code(call, ended.get("exit_code"))
