"""A session while a reader is putting it together."""

from collections.abc import Callable, Iterable
from typing import Any

from agentsite.model import (
    Ending,
    Event,
    EventKind,
    Problem,
    Prompt,
    Reply,
    Session,
    Spool,
    Step,
    Thinking,
    ToolCall,
)
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import Head, Record, Stream
from agentsite.readers.common.values import readable, text

NAMED_PROBLEMS = 20
_NAMED_UNKNOWN_TYPES = 20


class Draft:
    def __init__(self, head: Head, label: str, source: str, spool: Spool) -> None:
        self.steps = spool.new_list()
        self.session = Session(
            key=head.key,
            id=head.id,
            agent=head.agent,
            agent_label=label,
            steps=self.steps,
            cwd=head.cwd,
            parent=head.parent,
            parent_id=head.parent_id,
            source=source,
        )
        self.calls: dict[str, int] = {}
        # How the last turn ended, where the log says more than its last step does.
        self.ending: Ending | None = None
        self._spool = spool
        self._unfinished = False
        self._rewound: list[range] = []
        self._last_interruption = 0
        # Text to add to a field of a step. Adding each piece as it came would take quadratic time.
        self._additions: dict[tuple[int, str], list[str]] = {}

    def read(
        self, stream: Stream, is_record: Callable[[Record], bool], take: Callable[[Record], None]
    ) -> None:
        """Give `take` each record. One that it cannot handle is reported, and the rest go on."""
        lines = RecordLines(stream, is_record, self.report)
        consumed = self._spool.consumed
        for record in lines:
            try:
                take(record)
            except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
                self.report(
                    f"a record has an unexpected shape ({type(error).__name__})", lines.line
                )
            del record  # it may be huge, and the next one too
            consumed(lines.size)
        self._unfinished = lines.unfinished

    def report(self, message: str, line: int | None = None) -> None:
        self.session.problem_count += 1
        if len(self.session.problems) < NAMED_PROBLEMS:
            self.session.problems.append(Problem(self.session.source, message, line))

    def unknown(self, record_type: Any) -> None:
        counts = self.session.unknown_records
        name = text(record_type)
        if (
            not name
            or len(name) > 60
            or (name not in counts and len(counts) >= _NAMED_UNKNOWN_TYPES)
        ):
            name = "other"
        counts[name] = counts.get(name, 0) + 1

    def event(
        self,
        kind: EventKind,
        at: float | None,
        label: str = "",
        text: str = "",
        failed: bool = False,
    ) -> int:
        return self.steps.append(Event(kind, label, text, failed, at=at))

    def reply(self, said: Any, at: float | None, model: str | None) -> None:
        if said := readable(said).strip("\n").rstrip():
            self.steps.append(Reply(said, model, at=at))

    def think(self, thought: Any, at: float | None) -> None:
        if thought := readable(thought).strip():
            self.steps.append(Thinking(thought, at=at))

    def add_call(self, call: ToolCall) -> int:
        index = self.steps.append(call)
        if call.call_id:
            self.calls[call.call_id] = index
        return index

    def call(self, call_id: str) -> ToolCall | None:
        """The call with this id, to change."""
        index = self.calls.get(call_id)
        step = None if index is None else self.steps.edit(index)
        return step if isinstance(step, ToolCall) else None

    def call_for_result(self, call_id: str, at: float | None) -> ToolCall:
        """The call that a result belongs to. If the log lacks it, a nameless one stands in."""
        call = self.call(call_id)
        if call is None:
            self.add_call(call := ToolCall("", "other", call_id, at=at))
        return call

    def extend(self, call: ToolCall, field: str, more: str, separator: str = "\n") -> None:
        """Add to a text of a call, where a later record must not replace what an earlier gave."""
        if not (known := getattr(call, field)) or call.call_id not in self.calls:
            setattr(call, field, known + separator + more if known else more)
        elif more and more != known:
            place = (self.calls[call.call_id], field)
            self._additions.setdefault(place, []).extend((separator, more))

    def last(self) -> Step | None:
        """The latest step, to change."""
        return self.steps.edit(len(self.steps) - 1) if self.steps else None

    def abandon(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            self.steps.edit(index).abandoned = True
            self._spool.consumed(4096)

    def rewind(self, first: int) -> None:
        """The user undid the steps from this one on."""
        while self._rewound and self._rewound[-1].stop >= first:
            first = min(first, self._rewound.pop().start)
        self._rewound.append(range(first, len(self.steps)))

    def interrupt(self, at: float | None) -> None:
        """The user stopped the turn, and with it the calls that were still running."""
        self.stop_calls(self._last_interruption)
        self._last_interruption = self.event("interruption", at)

    def stop_calls(self, first: int) -> None:
        for index in range(first, len(self.steps)):
            step = self.steps[index]
            if type(step) is ToolCall and step.status == "pending":
                self.steps.edit(index).status = "interrupted"  # type: ignore[union-attr]

    def subagent(self, own_id: str, call_id: str) -> "Draft":
        """Start a subagent whose records are in this session's log."""
        session = self.session
        head = Head(
            agent=session.agent, id=own_id, parent_id=session.id, scoped=True, cwd=session.cwd
        )
        child = Draft(head, session.agent_label, session.source, self._spool)
        child.session.resume = session.resume
        self.adopt(child, call_id)
        return child

    def adopt(self, child: "Draft", call_id: str) -> None:
        """Join a subagent to the call in this session that started it."""
        session = child.session
        session.parent, session.parent_id = self.session.key, self.session.id
        if call := self.call(call_id):
            call.subagents.append(session.key)
            session.name = session.name or call.description or None
            session.role = session.role or call.target or None

    def finish(self) -> Session:
        for undone in self._rewound:
            self.abandon(undone)
        while self._additions:
            (index, field), pieces = self._additions.popitem()
            step = self.steps.edit(index)
            setattr(step, field, "".join([getattr(step, field), *pieces]))
        session = self.session
        session.ending = "truncated" if self._unfinished else self.ending or self._ending_of_steps()
        return session

    def _ending_of_steps(self) -> Ending:
        answered_call = False
        for index in range(len(self.steps) - 1, -1, -1):
            match self.steps[index]:
                case ToolCall(status="pending"):
                    return "pending"
                case ToolCall(status="unrecorded") if not answered_call:
                    return "pending"
                case ToolCall(status="declined" | "interrupted") if not answered_call:
                    return "interrupted"
                case ToolCall():
                    answered_call = True  # one of its parallel neighbours may still be running
                case _ if answered_call:
                    break
                case Event(kind="interruption"):
                    return "interrupted"
                case Event(kind="api_error"):
                    return "errored"
                case Prompt():
                    return "unanswered"
                case Reply():
                    return "finished"
                case Event():
                    pass
                case _:
                    return "pending"
        return "unanswered" if answered_call else "empty"
