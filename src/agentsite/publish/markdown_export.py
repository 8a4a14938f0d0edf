"""Sessions as Markdown, for people or for another agent."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import orjson

from agentsite.analysis.days import find_zone
from agentsite.analysis.summary import Summary
from agentsite.model import Attachment, Event, Prompt, Reply, Session, Step, Thinking, ToolCall
from agentsite.model.steps import SessionKey
from agentsite.publish.markdown_text import fenced, inline, quoted
from agentsite.publish.placing import MARKDOWN_MARKER
from agentsite.publish.source import SharedFamily, SharedSource
from agentsite.render import formats
from agentsite.render.session.events import MARKDOWN_EVENTS
from agentsite.selection import outermost

_CHECKBOXES = {"completed": "[x]", "in_progress": "[ ] (in progress)", "pending": "[ ]"}
_STATUSES = {"ok": "", "pending": "no result", "unrecorded": "result not recorded"}
_EVENTS = {"shell": "The user ran", "agent_message": "Message from", "api_error": "API error"}
_EXCERPTS = {"prompts": "prompts only", "conversation": "prompts and replies only", "full": ""}


def write_markdown(source: SharedSource, folder: Path, depth: int | None) -> list[Summary]:
    """One file for each session, with `depth` levels of its subagents, in a scratch folder."""
    families = source.map("Exporting", _MarkdownJob(folder, source.settings.timezone, depth))
    return [summary for family in families for summary in family]


def join_markdown(folder: Path, summaries: list[Summary], file: IO[bytes]) -> None:
    """Oldest first."""
    file.write(f"{MARKDOWN_MARKER}\n".encode())
    for summary in sorted(outermost(summaries), key=lambda each: (each.started_at or 0, each.key)):
        with open(folder / f"{summary.key}.md", "rb") as part:
            shutil.copyfileobj(part, file)


@dataclass
class _MarkdownJob:
    folder: Path
    timezone: str | None
    depth: int | None

    def __call__(self, family: SharedFamily) -> list[Summary]:
        writer = _FamilyWriter(family, formats.Dates(find_zone(self.timezone)), self.depth)
        for summary in outermost(family.summaries):
            with open(self.folder / f"{summary.key}.md", "wb") as file:
                file.writelines(f"\n{block}\n".encode() for block in writer.blocks(summary.key))
        return [summary for summary in family.summaries if summary.key in writer.written]


class _FamilyWriter:
    def __init__(self, family: SharedFamily, dates: formats.Dates, depth: int | None) -> None:
        self.written: set[str] = set()
        self._sessions = {session.key: session for session in family.sessions}
        self._summaries = {summary.key: summary for summary in family.summaries}
        self._subagents: dict[str | None, list[Session]] = {}
        for session in family.sessions:
            self._subagents.setdefault(session.parent, []).append(session)
        self._dates = dates
        self._depth = len(family.sessions) if depth is None else depth

    def blocks(self, key: SessionKey) -> Iterator[str]:
        """A subagent's come in place. No depth of them overflows this."""
        self.written.add(key)
        pending = [self._own_blocks(self._sessions[key], 0)]
        while pending:
            block = next(pending[-1], None)
            if block is None:
                pending.pop()
            elif isinstance(block, str):
                yield block
            elif block.key not in self.written and len(pending) <= self._depth:
                self.written.add(block.key)
                pending.append(self._own_blocks(block, len(pending)))

    def _own_blocks(self, session: Session, level: int) -> Iterator[str | Session]:
        title = inline(self._summaries[session.key].title)
        if not level:
            yield f"# {title}"
            yield "\n".join(f"- {name}: {value}" for name, value in self._facts(session) if value)
        elif len(session.steps):
            yield f"{'#' * min(level + 2, 6)} Subagent: {title}"
        turn = session.excerpt.turns[0] - 1 if session.excerpt and session.excerpt.turns else 0
        for step in session.steps:
            if isinstance(step, Prompt) and not (level or step.abandoned):
                turn += 1
                when = f" · {self._dates.date_time(step.at)}" if step.at else ""
                yield f"## Turn {turn}{when}"
            heading, *body = _step_blocks(step, session)
            yield heading + " *(on an abandoned branch)*" * step.abandoned
            yield from body
            if isinstance(step, ToolCall):
                yield from (self._sessions[key] for key in step.subagents if key in self._sessions)
        # Some subagents cannot be tied to the call that started them.
        yield from self._subagents.get(session.key, ())
        if level and len(session.steps):
            yield f"*End of subagent: {title}*"

    def _facts(self, session: Session) -> Iterator[tuple[str, str]]:
        summary = self._summaries[session.key]
        yield "Agent", inline(" ".join(filter(None, (session.agent_label, session.agent_version))))
        yield "Models", inline(", ".join(summary.models))
        yield "Project", inline(summary.project or "")
        yield "Folder", inline(summary.cwd or "")
        yield "Branch", inline(summary.branch or "")
        if summary.started_at:
            yield "Started", self._dates.date_time(summary.started_at)
        if summary.total_cost_usd is not None:
            yield "Cost at API prices", formats.money(summary.total_cost_usd)
        yield "ID", inline(summary.id)
        if source := self._summaries.get(session.forked_from) if session.forked_from else None:
            yield "Continues from", inline(source.title)
        if excerpt := session.excerpt:
            turns = "turns {} to {}".format(*excerpt.turns) if excerpt.turns else ""
            yield "Excerpt", ", ".join(filter(None, (turns, _EXCERPTS[excerpt.detail])))
        if summary.problem_count:
            yield "Parts of the log that could not be read", str(summary.problem_count)


def _step_blocks(step: Step, session: Session) -> Iterator[str]:
    """A line that says who or what, then the content."""
    if isinstance(step, ToolCall):
        yield from _call_blocks(step)
    elif isinstance(step, Prompt):
        yield "**User**" if step.human else "**Instruction**"
        yield from [quoted(step.text)] if step.text.strip() else ()
        yield from _attachments(step.attachments)
    elif isinstance(step, Reply | Thinking):
        speaker = "Subagent" if session.parent else inline(session.agent_label)
        yield "**Thinking**" if isinstance(step, Thinking) else f"**{speaker}**"
        yield quoted(step.text)
    elif isinstance(step, Event):
        has_lines = "\n" in step.label or step.kind == "shell"
        label = "" if has_lines else inline(step.label)
        kind = _EVENTS.get(step.kind) or step.kind.capitalize()
        yield f"**{kind}** {label}".strip() + " (failed)" * step.failed
        yield from [fenced(step.label, "sh")] if has_lines else ()
        if step.text.strip():
            yield quoted(step.text) if step.kind in MARKDOWN_EVENTS else fenced(step.text)


def _call_blocks(call: ToolCall) -> Iterator[str]:
    named_below = any(edit.path == call.target for edit in call.edits)
    in_fence = call.kind == "shell" or "\n" in call.target
    subject = [call.description, "" if in_fence or named_below else call.target]
    facts = [
        _STATUSES.get(call.status, call.status),
        f"exit {call.exit_code}" if call.exit_code else "",
        "the log holds only part of the output" if call.incomplete else "",
    ]
    outcome = f"({', '.join(filter(None, facts))})" if any(facts) else ""
    name = f"**Tool: {inline(call.name) or call.kind}**"
    yield " ".join(filter(None, (name, inline(": ".join(filter(None, subject))), outcome)))
    if in_fence and call.target:
        yield fenced(call.target, "sh" if call.kind == "shell" else "")
    if call.arguments:
        yield fenced(orjson.dumps(call.arguments, option=orjson.OPT_INDENT_2).decode(), "json")
    if call.text.strip():
        yield quoted(call.text)
    for edit in call.edits:
        moved = f", moved to {inline(edit.moved_to)}" if edit.moved_to else ""
        yield f"{edit.action.capitalize()} {inline(edit.path)}{moved}"
        yield from [fenced(edit.diff, "diff")] if edit.diff else ()
    if call.todos:
        yield "\n".join(f"- {_CHECKBOXES[todo.state]} {inline(todo.text)}" for todo in call.todos)
    for question in call.questions:
        options = "".join(f"\n- Option: {inline(option)}" for option in question.options)
        yield f"Question: {inline(question.text)}{options}"
        yield from [f"Answer: {inline(question.answer)}"] if question.answer else ()
    for label, text in (
        ("The user said", call.feedback),
        ("Output", call.output),
        ("Note", call.note),
    ):
        if text.strip():
            yield f"{label}:\n\n{fenced(text)}"
    yield from _attachments(call.attachments)


def _attachments(attachments: list[Attachment]) -> Iterator[str]:
    for attachment in attachments:
        name = inline(attachment.name or attachment.media_type)
        if attachment.text:
            yield f"Attached: {name}\n\n{fenced(attachment.text)}"
        else:
            yield f"Attached, and not included here: {name}"
