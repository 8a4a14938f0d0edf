"""A session's index text: which tokens it has, in what kind of text, and roughly where.

Each line is a section: `<field> <first step> <last step> <token> <token> ...`.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from io import BytesIO
from itertools import repeat
from typing import Any, NamedTuple

from agentsite.analysis.text import utf8_without_escapes
from agentsite.model import Attachment, Event, Prompt, Reply, Session, Step, ToolCall
from agentsite.search import words

# A long session is indexed in stretches of this much text, and a search reads only those it needs.
STRETCH_CHARACTERS = 2**20
SECTION_TOKENS = 10_000
# An unbroken run of base64 characters this long is data. Only its start is indexed.
BLOB_CHARACTERS = 1000

_BLOB = re.compile(
    rb"(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{64})[A-Za-z0-9+/]{%d,}" % (BLOB_CHARACTERS - 64)
)
_BLOB_MASK = bytes(c < 128 and (chr(c).isalnum() or c in b"+/") for c in range(256))


class Field(IntEnum):
    """Kinds of text, for ranking and for the kind filter. js/search/index.js has the same list."""

    PROMPT = 0
    COMMAND = 1
    FILE = 2
    ERROR = 3
    REPLY = 4
    # Only the tokens that no other field has.
    REST = 5


class Section(NamedTuple):
    field: int
    first_step: int
    last_step: int
    tokens: list[bytes]


def index_text(session: Session) -> bytes:
    """Without the title: readers can rename sessions, so the browser matches titles itself."""
    stretch = _Stretch()
    for index, step in enumerate(session.steps):
        for field, text in step_texts(step):
            if text:
                stretch.add(index, field, text)
    return stretch.finish()


def sections(text: bytes) -> Iterator[Section]:
    """Read an index text back."""
    for line in BytesIO(text):
        field, first, last, *tokens = line.split()
        yield Section(int(field), int(first), int(last), tokens)


class _Stretch:
    """Gathers text, and writes its sections whenever there is enough."""

    def __init__(self) -> None:
        self._output = BytesIO()
        self._texts: list[list[bytes]] = [[] for _ in Field]
        self._size = self._first = self._last = 0

    def add(self, step: int, field: Field, text: str) -> None:
        if self._size >= STRETCH_CHARACTERS and step != self._last:
            self._write()
            self._first = step
        self._texts[field].append(utf8_without_escapes(text))
        self._size += len(text)
        self._last = step

    def finish(self) -> bytes:
        self._write()
        return self._output.getvalue()

    def _write(self) -> None:
        seen: set[bytes] = set()
        for field, texts in enumerate(self._texts):
            for pieces in _distinct_pieces(texts):
                found = words.tokens(pieces)
                if field == Field.REST:
                    found -= seen
                elif len(seen) < STRETCH_CHARACTERS:
                    seen |= found
                self._write_sections(field, sorted(found))
            texts.clear()
        self._size = 0

    def _write_sections(self, field: int, tokens: list[bytes]) -> None:
        for start in range(0, len(tokens), SECTION_TOKENS):
            line = b" ".join(tokens[start : start + SECTION_TOKENS])
            self._output.write(b"%d %d %d %b\n" % (field, self._first, self._last, line))


def _distinct_pieces(texts: list[bytes]) -> Iterator[set[bytes]]:
    """One set for all the texts, unless a step is so large that it must be taken in slices."""
    data = b" ".join(dict.fromkeys(texts))
    # Every tenth byte is enough to rule a blob out.
    if b"\1" * (BLOB_CHARACTERS // 10) in data[::10].translate(_BLOB_MASK):
        data = _BLOB.sub(rb"\1", data)
    data = words.spaced_out(data)
    start = 0
    while start < len(data):
        end = data.find(b" ", start + 2 * STRETCH_CHARACTERS) + 1 or len(data)
        yield set(data[start:end].split())
        start = end


def step_texts(step: Step) -> Iterator[tuple[Field, str]]:
    """Every string that js/search/passages.js finds in the step's text chunks."""
    if isinstance(step, ToolCall):
        yield from _tool_texts(step)
    elif isinstance(step, Prompt):
        yield Field.PROMPT, step.text
        yield from ((Field.REST, text) for text in _attachment_texts(step.attachments))
    elif isinstance(step, Event):
        failed = step.failed or step.kind == "api_error"
        yield Field.ERROR if failed else Field.REST, f"{step.label}\n{step.text}"
        if step.kind == "shell":
            yield Field.COMMAND, step.label
    else:
        yield Field.REPLY if isinstance(step, Reply) else Field.REST, step.text


def _tool_texts(call: ToolCall) -> Iterator[tuple[Field, str]]:
    if call.kind == "shell":
        yield Field.COMMAND, call.target
    elif call.kind in ("read", "write", "edit"):
        yield Field.FILE, call.target
    texts = [call.target, call.description, call.text, call.output, call.note, call.feedback]
    if call.kind in ("mcp", "other"):
        texts.append(call.name)
    for edit in call.edits:
        yield Field.FILE, f"{edit.path} {edit.moved_to}"
        texts += (edit.path, edit.moved_to, edit.diff)
    texts += [todo.text for todo in call.todos]
    for question in call.questions:
        texts += (question.text, *question.options, question.answer or "")
    if call.arguments:
        texts += _leaves(call.arguments)
    if call.attachments:
        texts += _attachment_texts(call.attachments)
    yield from zip(repeat(Field.ERROR if call.status == "failed" else Field.REST), texts)


def _attachment_texts(attachments: list[Attachment]) -> list[str]:
    return [text for attachment in attachments for text in (attachment.name, attachment.text)]


def _leaves(arguments: dict[str, Any]) -> Iterator[str]:
    pending: list[Any] = [arguments]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += [each for pair in reversed(value.items()) for each in reversed(pair)]
        elif isinstance(value, list):
            pending += reversed(value)
        else:
            yield "null" if value is None else str(value)
