"""A tool call's body as data. js/session/part-views.js draws each `view`.

Every string of log text in a call is in some part's `text`, which is what searches read.
"""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from agentsite.analysis.arguments import argument_text
from agentsite.analysis.edits import line_counts, relative_path
from agentsite.analysis.text import without_escapes
from agentsite.model import Attachment, FileEdit, Question, Session, ToolCall
from agentsite.output.writer import Writer
from agentsite.render.markdown import DIAGRAM, render_markdown
from agentsite.render.session.media import write_attachment
from agentsite.render.session.text import is_blank, only_colours, pieces

Part = dict[str, Any]

# Longer text is shown as typed, a screenful at a time, since its HTML could freeze a browser.
MAX_MARKDOWN = 200_000


class Parts:
    def __init__(self, session: Session, writer: Writer) -> None:
        self.has_diagram = False
        self._writer = writer
        self._session = session

    def of_call(self, call: ToolCall) -> Iterator[Part]:
        yield from self._input(call)
        if call.feedback:
            yield from plain("feedback", call.feedback)
        if call.output:
            yield from self._output(call)
        for attachment in call.attachments:
            yield from self._attachment(attachment)
        if call.note:
            yield from plain("note", call.note)
        yield _end(call)

    def html(self, markdown: str) -> Markup:
        """All of a session's Markdown comes through here, to tell if it needs Mermaid."""
        html = render_markdown(without_escapes(markdown), root=self._session.root)
        self.has_diagram = self.has_diagram or DIAGRAM in html
        return html

    def _markdown(self, text: str, role: str) -> Iterator[Part]:
        if len(text) > MAX_MARKDOWN:
            yield from plain("text", text)
        else:
            yield {"view": "markdown", "text": text, "html": str(self.html(text)), "role": role}

    def _input(self, call: ToolCall) -> Iterator[Part]:
        if call.description:
            yield from plain("description", call.description)
        if call.target and not any(edit.path == call.target for edit in call.edits):
            yield from plain("command" if call.kind == "shell" else "target", call.target)
        if call.arguments:
            yield from plain("arguments", argument_text(call.arguments))
        if call.text:
            yield from self._markdown(call.text, "input")
        for edit in call.edits:
            yield from self._edit(edit)
        for todo in call.todos:
            yield {"view": "todo", "text": todo.text, "state": todo.state}
        for question in call.questions:
            yield from _question(question)

    def _edit(self, edit: FileEdit) -> Iterator[Part]:
        path = relative_path(edit.path, self._session)
        added, removed = line_counts(edit)
        heading: Part = {"view": "file", "text": edit.path, "path": path, "action": edit.action}
        if edit.moved_to:
            heading["text"] += f"\n{edit.moved_to}"
            heading["movedTo"] = relative_path(edit.moved_to, self._session)
        yield heading | {"added": added, "removed": removed}
        if edit.diff:
            for part in plain("diff", edit.diff):
                yield part | {"path": path, "action": edit.action}

    def _output(self, call: ToolCall) -> Iterator[Part]:
        if call.first_line is not None:
            line = call.first_line
            for piece in pieces(call.output):
                yield {"view": "code", "text": piece, "path": call.target[-80:], "line": line}
                line += piece.count("\n")
        elif call.status == "ok" and call.kind in ("subagent", "web") and call.text:
            # A model's answer to the instruction or question in `text`.
            yield from self._markdown(call.output, "output")
        else:
            yield from terminal(call.output)

    def _attachment(self, attachment: Attachment) -> Iterator[Part]:
        if attachment.text:
            yield {"view": "description", "text": attachment.name}
            yield from plain("text", attachment.text)
            return
        media = write_attachment(attachment, self._writer)
        view = "image" if media.is_image else "document"
        part: Part = {"view": view, "text": attachment.name, "src": media.path, "size": media.size}
        yield part | {"withheld": True} if media.withheld else part


def plain(view: str, text: str) -> Iterator[Part]:
    for piece in pieces(text):
        yield {"view": view, "text": piece}


def terminal(output: str) -> Iterator[Part]:
    for piece in pieces(output):
        part = {"view": "output", "text": without_escapes(piece)}
        if len(part["text"]) < len(piece):
            part["ansi"] = only_colours(piece)
        yield part


def _end(call: ToolCall) -> Part:
    """What the foot of the body says."""
    ran = call.status in ("ok", "failed") and not (call.edits or call.todos or call.questions)
    flags = {
        "incomplete": call.incomplete,
        "empty": ran and not call.attachments and is_blank(call.output),
        "unrecorded": call.status == "unrecorded",
    }
    part: Part = {"view": "end", "text": "", "name": call.name}
    if call.exit_code is not None:
        part["exit"] = call.exit_code
    return part | {name: True for name, is_set in flags.items() if is_set}


def _question(question: Question) -> Iterator[Part]:
    yield {"view": "question", "text": question.text}
    answer = question.answer or ""
    # An option is "label: description". An answer that picks several lists them with commas.
    for option in question.options:
        label = option.partition(": ")[0]
        yield {"view": "option", "text": option, "chosen": f", {label}, " in f", {answer}, "}
    if question.answer is not None:
        yield {"view": "answer", "text": question.answer}
