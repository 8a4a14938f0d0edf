"""Goes through a session's steps once, writing their rows and their text as it goes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from markupsafe import Markup
from msgspec import Struct

from agentsite.analysis.summary import Commit, Summary
from agentsite.analysis.text import plain_text, without_escapes
from agentsite.model import Event, Prompt, Reply, Session, Thinking, ToolCall
from agentsite.output.writer import Writer
from agentsite.render.session.events import MARKDOWN_EVENTS, TYPED_EVENTS, event_row
from agentsite.render.session.media import write_attachment
from agentsite.render.session.outline import Outline
from agentsite.render.session.parts import MAX_MARKDOWN, Part, Parts, plain, terminal
from agentsite.render.session.previews import call_row, uncalled_row
from agentsite.render.session.relatives import Relatives
from agentsite.render.session.rows import Row
from agentsite.render.session.segments import Segments
from agentsite.render.session.text import headline
from agentsite.render.session.text_chunks import TextChunks
from agentsite.render.session.timeline import TimelineBuilder
from agentsite.render.theme import Theme

# A longer message shows its start, and the whole of it on request.
MAX_MESSAGE = 30_000
_MESSAGE_START = 1_500


class Transcript(Struct):
    """What the page needs once the steps are written."""

    segments: list[Markup]
    # For the browser: `TranscriptIndex` in js/session/types.d.ts.
    index: dict[str, object]
    outline: Outline
    recap: str
    has_diagram: bool


class TranscriptWriter:
    def __init__(
        self, session: Session, summary: Summary, relatives: Relatives, theme: Theme, writer: Writer
    ) -> None:
        self._session = session
        self._summary = summary
        self._relatives = relatives
        self._dates = theme.dates
        self._strings = theme.strings
        self._writer = writer
        self._parts = Parts(session, writer)
        self._timeline = TimelineBuilder(session, summary, relatives)
        self._chunks = TextChunks(session.key, writer)
        self._segments = Segments(session.key, theme, writer)
        self._outline = Outline()
        self._commits: dict[int, list[Commit]] = defaultdict(list)
        for commit in summary.commits:
            self._commits[commit.step].append(commit)
        self._failures = {failure.step: failure for failure in summary.failures}
        self._recap = ""
        self._day = theme.dates.day(summary.started_at)
        self._last_reply: Row | None = None

    def write(self) -> Transcript:
        session = self._session
        request_costs = self._relatives.request_costs[session.key]
        costs: dict[int, float] = defaultdict(float)
        for request, cost in zip(session.requests, request_costs, strict=True):
            if cost is not None:
                costs[request.step] += cost
        forks = self._relatives.forks_by_last_shared_step(session.key)

        for index, step in enumerate(session.steps):
            if isinstance(step, ToolCall):
                row = self._call(index, step)
            elif isinstance(step, Reply):
                row = self._reply(index, step)
            elif isinstance(step, Prompt):
                row = self._prompt(index, step)
            elif isinstance(step, Thinking):
                row = self._thinking(index, step)
            else:
                row = self._event(index, step)
            row.abandoned = step.abandoned
            row.cost = costs.get(index)
            self._segments.add(row)
            self._timeline.add(step)
            if index in forks:
                self._segments.add(Row("fork", -1, sessions=forks[index]))
        self._end_turn()
        subagents = self._place_subagents()
        self._segments.flush()
        starts = self._chunks.close({"subagents": subagents, **self._timeline.write(self._writer)})
        lookup = {
            "key": session.key,
            "steps": len(session.steps),
            "segments": self._segments.starts,
            **starts,
            "prompts": self._outline.steps("prompt"),
            "failures": self._summary.failed_steps,
        }
        in_page = self._segments.in_page
        return Transcript(in_page, lookup, self._outline, self._recap, self._parts.has_diagram)

    def _place_subagents(self) -> list[tuple[str, int]]:
        """Where each one opens. Those that no call started get rows after the last step."""
        places: list[tuple[str, int]] = []
        for subagent in self._relatives.subagents(self._session.key):
            if subagent.key in self._relatives.spawned_at:
                places.append((subagent.key, self._relatives.spawned_at[subagent.key]))
            elif subagent.steps:
                places.append((subagent.key, len(self._session.steps)))
                self._segments.add(uncalled_row(subagent, self._strings))
        return places

    def _call(self, index: int, call: ToolCall) -> Row:
        subagents = self._relatives.summaries(call.subagents)
        row = call_row(
            index, call, self._session, self._failures.get(index), subagents, self._strings
        )
        self._chunks.add_call(index, call, self._parts.of_call(call))
        for subagent in subagents:
            if subagent.parent == self._session.key:
                self._relatives.spawned_at.setdefault(subagent.key, index)
        if index in self._failures:
            self._outline.add("failure", index, row.title or row.target)
        for commit in self._commits.get(index, ()):
            self._outline.add(
                "commit", index, commit.subject or commit.hash or self._strings.t("Commit")
            )
        if index in self._commits and call.status == "ok":
            commit = self._commits[index][-1]
            row.classes += " commit"
            row.verb, row.result, row.folds_as = self._strings.t("Commit"), commit.hash[:7], ""
            if commit.subject:
                row.title, row.target = plain_text(commit.subject, 100), ""
        return row

    def _prompt(self, index: int, prompt: Prompt) -> Row:
        self._end_turn()
        row = Row("prompt", index, "prompt" if prompt.human else "prompt instruction")
        row.verb = self._strings.t("You") if prompt.human else self._strings.t("Instruction")
        row.result = self._strings.t("sent while the agent was working") if prompt.queued else ""
        row.time = self._clock(prompt.at)
        row.media = [write_attachment(a, self._writer) for a in prompt.attachments if not a.text]
        documents = [f"{a.name}\n{a.text}".lstrip() for a in prompt.attachments if a.text]
        self._fill_message(row, prompt.text, has_documents=bool(documents))
        texts = [("prompt", prompt.text), *(("event", document) for document in documents)]
        self._chunks.add_prose(index, prompt.at, texts)
        if not prompt.abandoned:
            self._outline.add(
                "prompt", index, plain_text(prompt.text, 80) or self._strings.t("Attachment")
            )
        return row

    def _reply(self, index: int, reply: Reply) -> Row:
        row = self._last_reply = Row("reply", index, "reply")
        self._fill_message(row, reply.text, has_documents=False)
        self._chunks.add_prose(index, reply.at, [("reply", reply.text)], reply.model)
        return row

    def _fill_message(self, row: Row, text: str, has_documents: bool) -> None:
        is_long = len(text) > MAX_MESSAGE
        shown = f"{text[:_MESSAGE_START]}…" if is_long else text
        row.html = self._parts.html(shown)
        if is_long:
            row.classes += " long"
            row.more = self._strings.t("Show all {n} characters", n=len(text))
        elif has_documents:
            row.more = self._strings.t("Show the attached text")
        if is_long and row.form == "reply":
            self._fold_markdown(row, text)
        elif row.more:
            row.classes += " raw"

    def _thinking(self, index: int, thinking: Thinking) -> Row:
        text = thinking.text.strip()
        row = Row("line", index, "thinking", self._strings.t("Thinking"), folds_as="aside")
        row.title = headline(text, 110)
        self._chunks.add_prose(index, thinking.at, [("thinking", thinking.text)])
        if row.title != text.strip("*"):
            row.opens = True
            self._fold_markdown(row, text)
        return row

    def _event(self, index: int, event: Event) -> Row:
        row = event_row(index, event, self._strings)
        text = without_escapes(f"{event.label}\n{event.text}")
        self._chunks.add_prose(index, event.at, [("event", text)], event.kind, event.failed)
        if event.kind == "compaction":
            self._outline.add("compaction", index, self._strings.t("Context compacted"))
        elif event.kind == "recap":
            self._recap = plain_text(event.text, 400)
        elif event.kind == "api_error":
            self._outline.add("failure", index, row.verb)
        if not row.opens:
            return row
        if event.kind in TYPED_EVENTS:
            output: Iterable[Part] = terminal(event.text) if event.text else ()
            view = "command" if event.kind == "shell" else "text"
            self._chunks.add_folded(index, chain(plain(view, event.label), output))
        elif event.kind in MARKDOWN_EVENTS and row.title == event.label:
            self._fold_markdown(row, event.text)
        else:
            row.classes += " raw"
        return row

    def _fold_markdown(self, row: Row, text: str) -> None:
        """A row that is "raw" is drawn from the prose chunks, so its text ships only once."""
        if len(text) > MAX_MARKDOWN:
            row.classes += " raw"
        else:
            html = str(self._parts.html(text))
            self._chunks.add_folded(row.index, [{"view": "markdown", "text": "", "html": html}])

    def _end_turn(self) -> None:
        if self._last_reply:
            self._last_reply.classes += " last"
            self._last_reply = None

    def _clock(self, at: float | None) -> str:
        """The time, and the date too when it has changed."""
        if at is None:
            return ""
        previous, self._day = self._day, self._dates.day(at)
        return self._dates.time(at) if self._day == previous else self._dates.date_time(at)
