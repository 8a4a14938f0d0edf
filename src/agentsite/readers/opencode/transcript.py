"""Turns OpenCode's messages and their parts into steps."""

import re
from collections.abc import Hashable

from agentsite.model import Event, Prompt, Session, Step, session_key
from agentsite.readers import all_readers
from agentsite.readers.common.documents import read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import count, items, readable, table, tables, text, timestamp
from agentsite.readers.opencode.files import STREAMS, expanded, info_in
from agentsite.readers.opencode.tools import call_of, details_of, file_attachment

_UNTITLED = re.compile(r"(?:New|Child) session - \d{4}-")
_SUBAGENT_TITLE = re.compile(r" \(@([^\s()]+) subagent\)$")
# How `opencode run` passes on an argument that has a space in it.
_QUOTED = re.compile(r'"((?:[^"\\]++|\\"?+)*+)"\s*')
_RAN_BY_USER = "The following tool was executed by the user"
# Snapshots of the working tree, and marks that repeat the text.
_NOT_SHOWN = ("step-start", "step-finish", "snapshot", "patch", "agent")


def read_family(family: Family) -> list[Session]:
    transcripts = [_Transcript(capture, family) for capture in family.captures]
    owners = Owners(family)
    from_command_line = any(each.session.automated for each in transcripts)
    transcripts.sort(key=lambda each: each.created)
    return [each.read(owners, from_command_line) for each in transcripts]


def _created(message: Record) -> float | None:
    return timestamp(table(message.get("time")).get("created"))


def _shared_identity(message: Record) -> Hashable | None:
    """A fork copies the messages under new ids, and in Kilo the subagents too."""
    said = "".join(text(part.get("text")) for part in message["parts"])
    return (created := _created(message)) and (created, text(message.get("role")), hash(said))


class _Transcript:
    def __init__(self, capture: Capture, family: Family) -> None:
        head = capture.head
        self._streams = [capture.streams[name] for name in STREAMS if name in capture.streams]
        self._draft = Draft(head, all_readers()[head.agent].label, capture.source, family.spool)
        self.session = session = self._draft.session
        info = info_in(self._streams[0])
        self.created = _created(info) or 0
        self._revert_to = text(table(info.get("revert")).get("messageID"))
        self._reverted_from: int | None = None
        self._seen: set[str] = set()
        self._unquote = False
        self._busy_until: float = 0
        # The next call is a command that the user ran.
        self._ran_by_user = False
        title = text(info.get("title"))
        if role := _SUBAGENT_TITLE.search(title):
            title, session.role = title[: role.start()], role[1]
        session.name = None if _UNTITLED.match(title) else title or None
        session.agent_version = text(info.get("version")) or None
        session.resume = [head.agent, "--session", head.id]
        # `run` forbids questions, as nobody is there to answer them.
        session.automated = not head.parent_id and any(
            (rule.get("permission"), rule.get("action")) == ("question", "deny")
            for rule in tables(info.get("permission"))
        )

    def read(self, owners: Owners, from_command_line: bool) -> Session:
        draft = self._draft
        self._unquote = from_command_line and not self.session.parent
        take = owners.own_records(draft, _shared_identity, self._message, self._maybe_copied)

        def take_item(item: Record) -> None:
            message = expanded(item["info"])
            own_id = text(message.get("id"))
            if own_id and own_id in self._seen:
                return
            self._seen.add(own_id)
            if own_id and own_id == self._revert_to:
                self._reverted_from = len(draft.steps)
            take(message | {"parts": self._parts(items(item.get("parts")))})

        for stream in self._streams:
            read_entries(draft, stream, "id", take_item)
        if self._reverted_from is not None:
            draft.rewind(self._reverted_from)
        return draft.finish()

    def _parts(self, listed: list[Record]) -> list[Record]:
        parts = []
        for part in listed:
            try:
                parts.append(expanded(part) | {})
            except (AttributeError, LookupError, TypeError):
                self._draft.report("a part of a message is not a JSON object")
        return parts

    def _maybe_copied(self, message: Record) -> None:
        """Parallel subagents can be sent the same words at once. A copy predates its session."""
        if self.session.parent and (_created(message) or 0) >= self.created:
            self._message(message)

    def _message(self, message: Record) -> None:
        draft, at, said = self._draft, _created(message), text(message.get("text"))
        match message.get("role") or message.get("type"):
            case "user":
                files = [file | {"type": "file"} for file in tables(message.get("files"))]
                self._user(message["parts"] or [{"type": "text", "text": said}, *files], at)
            case "assistant":
                self._assistant(message, message["parts"] or tables(message.get("content")), at)
            case "synthetic" | "system":
                draft.event("context", at, "note", said)
            case "shell":
                draft.event("shell", at, text(message.get("command")), text(message.get("output")))
            case "compaction":
                draft.event(
                    "compaction", at, text(message.get("reason")), text(message.get("summary"))
                )
            case "agent-switched" | "model-switched":
                pass
            case other:
                draft.unknown(other)

    def _user(self, parts: list[Record], at: float | None) -> None:
        draft = self._draft
        queued = bool(at and at < self._busy_until)
        prompt = Prompt("", queued=queued, human=not self.session.parent, at=at)
        typed: list[str] = []
        events: list[Step] = []
        self._ran_by_user, draft.ending = False, None
        for part in parts:
            kind, said = part.get("type"), readable(part.get("text"))
            if kind == "text" and said == _RAN_BY_USER:
                self._ran_by_user = True
            elif kind == "text" and (part.get("synthetic") or part.get("ignored")):
                events.append(Event("context", "note", said, at=at))
            elif kind == "text":
                quoted = _QUOTED.fullmatch(said) if self._unquote else None
                typed.append(quoted[1].replace('\\"', '"') if quoted else said)
            elif kind == "file":
                prompt.attachments.append(file_attachment(part))
            elif kind == "subtask":
                command = text(part.get("command"))
                typed.append(f"/{command}" if command else text(part.get("prompt")))
            elif kind == "compaction":
                events.append(Event("compaction", "auto" if part.get("auto") else "manual", at=at))
            elif kind not in _NOT_SHOWN:
                draft.unknown(f"part/{text(kind)}")
        prompt.text = "\n".join(typed).strip("\n")
        if prompt.text or prompt.attachments:
            draft.steps.append(prompt)
        for step in events:
            draft.steps.append(step)

    def _assistant(self, message: Record, parts: list[Record], at: float | None) -> None:
        draft, first_step = self._draft, len(self._draft.steps)
        named = table(message.get("model"))
        model = text(message.get("modelID") or named.get("modelID") or named.get("id")) or None
        ended = timestamp(table(message.get("time")).get("completed"))
        if message.get("summary") is True:
            summary = [text(part.get("text")) for part in parts if part.get("type") == "text"]
            self._compacted("\n".join(summary), at)
        else:
            for part in parts:
                self._part(part, at, model)
        self._error(table(message.get("error")), ended or at)
        self._busy_until = ended or 0
        draft.ending = "cut_short" if message.get("finish") == "length" else None
        # A message that made several requests holds only the last one's tokens.
        finishes = [
            each for each in parts if each.get("type") == "step-finish" and "tokens" in each
        ]
        step = min(first_step, len(draft.steps) - 1)
        for usage in finishes or [message]:
            self._count(usage, at, model, step)

    def _part(self, part: Record, at: float | None, model: str | None) -> None:
        draft, kind = self._draft, part.get("type")
        times = table(part.get("time"))
        if kind == "tool":
            self._call(part, at, model)
        elif kind == "text" and part.get("synthetic"):
            draft.event("notice", at, "Note", readable(part.get("text")))
        elif kind == "text":
            draft.reply(part.get("text"), timestamp(times.get("end")) or at, model)
        elif kind == "reasoning":
            draft.think(part.get("text"), timestamp(times.get("start")) or at)
        elif kind == "retry":
            self._error(table(part.get("error")), timestamp(times.get("created")) or at)
        elif kind == "file":
            file = file_attachment(part)
            draft.event("notice", at, "File", "\n".join(filter(None, (file.name, file.text))))
        elif kind == "compaction":
            draft.event("compaction", at)
        elif kind not in _NOT_SHOWN:
            draft.unknown(f"part/{text(kind)}")

    def _call(self, part: Record, at: float | None, model: str | None) -> None:
        call = call_of(part, at, model)
        if self._ran_by_user and call.kind == "shell":
            self._draft.event("shell", at, call.target, call.output, call.status == "failed")
            return
        if call.kind == "subagent" and (child := text(details_of(part).get("sessionId"))):
            call.subagents = [session_key(self.session.agent, child)]
        self._draft.add_call(call)

    def _compacted(self, summary: str, at: float | None) -> None:
        last = self._draft.last()
        if isinstance(last, Event) and last.kind == "compaction" and not last.text:
            last.text = summary
        else:
            self._draft.event("compaction", at, text=summary)

    def _error(self, error: Record, at: float | None) -> None:
        if error.get("name") == "MessageAbortedError":
            self._draft.event("interruption", at)
        elif error:
            said = readable(table(error.get("data") or error).get("message"))
            self._draft.event("api_error", at, text(error.get("name")), said, failed=True)

    def _count(self, holder: Record, at: float | None, model: str | None, step: int) -> None:
        tokens = table(holder.get("tokens"))
        cache = table(tokens.get("cache"))
        fresh, output = count(tokens.get("input")), count(tokens.get("output"))
        read, written = count(cache.get("read")), count(cache.get("write"))
        # Older releases left the reasoning in the output, as their total shows.
        if count(tokens.get("total")) != fresh + output + read + written:
            output += count(tokens.get("reasoning"))
        self.session.requests += counted_request(
            at,
            model,
            step,
            input=fresh,
            output=output,
            cache_read=read,
            cache_write=written,
            cost=holder.get("cost"),
        )
