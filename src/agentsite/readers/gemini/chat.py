"""Reads Gemini CLI's log of operations.

A message is logged again whenever it gains a call or a result. Patches only shorten what the model
is sent, so they are passed over. On compaction the history is logged anew, under fresh ids.
"""

from agentsite.model import Event, Request, Session, ToolCall, session_key
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import count, table, tables, text, timestamp
from agentsite.readers.gemini.files import LABEL, is_record, messages_in
from agentsite.readers.gemini.parts import Parts, split_parts
from agentsite.readers.gemini.tools import call_of, complete
from agentsite.readers.gemini.user_text import user_steps

# The client puts these in the model's mouth.
_FILLERS = ("Got it. Thanks for the ", "Binary content received.", "[The previous response was ")
_ENDED = ("success", "error", "cancelled")


def read_family(family: Family) -> list[Session]:
    return read_chats(family, LABEL)


def read_chats(family: Family, label: str) -> list[Session]:
    chats = [_Chat(capture, family, label) for capture in family.captures]
    roles = {key: role for chat in chats for key, role in chat.roles.items()}
    sessions = [chat.finish() for chat in chats]
    for session in sessions:
        session.role = roles.get(session.key) or None
    return [session for session in sessions if _has_conversation(session)]


def _has_conversation(session: Session) -> bool:
    """Every start of the client logs its environment, and perhaps a notice."""
    quiet = all(isinstance(s, Event) and s.kind in ("context", "notice") for s in session.steps)
    return not quiet or bool(session.requests or session.problem_count)


class _Chat:
    def __init__(self, capture: Capture, family: Family, label: str) -> None:
        head = capture.head
        self.roles: dict[str, str] = {}
        self._draft = draft = Draft(head, label, capture.source, family.spool)
        self._is_subagent = bool(head.parent_id)
        self._first_steps: dict[str, int] = {}
        self._requests: dict[str, list[Request]] = {}
        self._said: set[int] = set()
        # Words that the user has said before. What comes next tells whether they were said again.
        self._repeats: list[tuple[Record, Parts]] = []
        draft.session.resume = [head.agent, "--resume", head.parent_id or head.id]
        for name in sorted(capture.streams):
            if name.startswith("chat-"):
                draft.read(capture.streams[name], is_record, self._take)
        self._accept_repeats()

    def finish(self) -> Session:
        draft = self._draft
        draft.session.requests = [each for listed in self._requests.values() for each in listed]
        last = draft.last()
        if isinstance(last, ToolCall) and (last.name, last.status) == ("complete_task", "ok"):
            draft.ending = "finished"
        return draft.finish()

    def _take(self, record: Record) -> None:
        for message in messages_in(record):
            self._message(message)
        if "id" in record or "item" in record or "kept" in record:
            return
        header = table(record.get("$set") or record.get("field") or record)
        if "$patch" in record or "messages" in header:
            self._repeats.clear()
        elif "$rewindTo" in record:
            self._accept_repeats()
            target = text(record["$rewindTo"])
            self._draft.rewind(self._first_steps.get(target, len(self._draft.steps)))
        elif "sessionId" in header:
            self._accept_repeats()
        elif record.keys().isdisjoint(("$set", "field")):
            self._draft.unknown(next(iter(record)))
        self._is_subagent |= header.get("kind") == "subagent"
        # A subagent's summary is its result.
        if text(header.get("summary")) and not self._is_subagent:
            self._draft.session.name = header["summary"]

    def _message(self, message: Record) -> None:
        kind, own_id = message.get("type"), text(message.get("id"))
        is_new = not own_id or own_id not in self._first_steps
        parts = split_parts(message.get("content") if is_new else None)
        if kind == "user":
            self._first_steps.setdefault(own_id, len(self._draft.steps))
            self._user(message, parts)
            return
        is_model = kind in ("gemini", "qwen")
        replayed = is_model and "model" not in message and type(message.get("content")) is list
        if replayed:
            self._repeats.clear()
        elif is_new:
            self._accept_repeats()
        self._first_steps.setdefault(own_id, len(self._draft.steps))
        if is_model:
            self._model(message, parts, is_new, replayed)
        elif kind not in ("info", "warning", "error"):
            self._draft.unknown(kind)
        elif said := "\n".join(parts.texts).strip():
            self._notice(kind, said, timestamp(message.get("timestamp")))

    def _is_repeat(self, role: str, said: str) -> bool:
        known = len(self._said)
        self._said.add(hash((role, said.strip())))
        return len(self._said) == known

    def _user(self, message: Record, parts: Parts) -> None:
        at = timestamp(message.get("timestamp"))
        for response in parts.responses:
            call = self._draft.call_for_result(text(response.get("id")), at)
            if _lacks_result(call):
                call.name, call.ended_at = call.name or text(response.get("name")), at
                complete(call, parts._replace(responses=[response]), None, None)
        if parts.responses:
            # Anything beside a result is the result's too, but for a hint typed meanwhile.
            hints = [said for said in parts.texts if said.startswith("User hint")]
            parts = Parts(hints, [], [], [], [])
        if not (parts.texts or parts.attachments):
            return
        if self._is_repeat("user", "".join(parts.texts)):
            self._repeats.append((message, parts))
        else:
            self._accept_repeats()
            self._add_user_steps(message, parts)

    def _accept_repeats(self) -> None:
        for message, parts in self._repeats:
            self._add_user_steps(message, parts)
        self._repeats.clear()

    def _add_user_steps(self, message: Record, parts: Parts) -> None:
        steps, at = self._draft.steps, timestamp(message.get("timestamp"))
        self._first_steps[text(message.get("id"))] = len(steps)
        typed = "\n".join(split_parts(message.get("displayContent")).texts)
        for step in user_steps(parts, typed, at, human=not self._is_subagent):
            steps.append(step)

    def _model(self, message: Record, parts: Parts, is_new: bool, replayed: bool) -> None:
        draft, own_id = self._draft, text(message.get("id"))
        at, model = timestamp(message.get("timestamp")), text(message.get("model")) or None
        said = "".join(parts.texts)
        repeated = self._is_repeat("model", said) or said.startswith(_FILLERS)
        if is_new and not replayed:
            thoughts = tables(message.get("thoughts"))
            summaries = [_thought(each) for each in thoughts] or parts.thoughts
            began = timestamp(thoughts[0].get("timestamp")) if thoughts else None
            draft.think("\n\n".join(summaries), began or at)
        if not (replayed and repeated):
            draft.reply(said, at, model)
        for given in tables(message.get("toolCalls")) or parts.calls:
            self._call(given, at, model, is_new)
        if tokens := table(message.get("tokens")):
            self._requests[own_id] = counted_request(
                at,
                model,
                self._first_steps[own_id],
                input=count(tokens.get("input")) + count(tokens.get("tool")),
                output=count(tokens.get("output")) + count(tokens.get("thoughts")),
                cache_read=tokens.get("cached"),
                input_includes_cache=True,
            )

    def _call(self, given: Record, at: float | None, model: str | None, is_new: bool) -> None:
        draft = self._draft
        call = draft.call(text(given.get("id")))
        # Some providers number calls afresh in each turn.
        if call is None or (is_new and "status" in given and call.status != "pending"):
            draft.add_call(call := call_of(given, at, model))
        if _lacks_result(call) and (given.get("status") in _ENDED or given.get("result")):
            call.ended_at = timestamp(given.get("timestamp"))
            result = split_parts(given.get("result"))
            complete(call, result, given.get("status"), given.get("resultDisplay"))
        if (agent_id := text(given.get("agentId"))) and not call.subagents:
            key = session_key(draft.session.agent, agent_id)
            call.kind, call.target, call.subagents = "subagent", call.target or call.name, [key]
            self.roles[key] = call.target

    def _notice(self, kind: str, said: str, at: float | None) -> None:
        if said == "Request cancelled.":
            self._draft.interrupt(at)
        elif kind == "error" and said.startswith("[API Error"):
            detail = said.removeprefix("[API Error: ").removesuffix("]")
            self._draft.event("api_error", at, text=detail, failed=True)
        else:
            self._draft.event("notice", at, kind.capitalize(), said, failed=kind == "error")


def _lacks_result(call: ToolCall) -> bool:
    """A cancelled call's result may be logged after the notice of its cancellation."""
    return call.status in ("pending", "interrupted") and not call.output


def _thought(thought: Record) -> str:
    subject, description = text(thought.get("subject")), text(thought.get("description"))
    return f"**{subject}**\n\n{description}" if subject else description
