"""All of a session's text, in blocks that a regular expression can run over as they are.

A block holds whole steps: their UTF-8 text, then a row for each. The terminal searches the blocks
themselves, and the site's index is made from them.
"""

import os
import struct
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

import msgspec
import xxhash

from agentsite.analysis.arguments import argument_text
from agentsite.analysis.text import utf8_without_escapes
from agentsite.model import Attachment, Event, Prompt, Reply, Session, Step, ToolCall

Role = Literal["user", "assistant", "thinking", "tool", "system"]

BLOCK_BYTES = 2**20
# No character class matches the byte between the two line ends, so no match spans two steps.
AFTER_STEP = b"\n\xff\n"
# A block's hash, and the lengths of its text and of all of it. An empty block ends the file.
_HEADER = struct.Struct("<QQQ")


class DamagedTextError(Exception):
    pass


class Row(msgspec.Struct, array_like=True, gc=False):
    role: Role
    # The name of a tool, the kind of an event, or the model that replied.
    name: str | None = None
    status: str | None = None
    # The files that a tool read or changed, one on each line.
    paths: str = ""
    step: int = 0
    # How many prompts came up to here.
    turn: int = 0
    at: float | None = None
    # Places in the block. A shell command comes first, then the rest of what was said or asked
    # for, and last a tool's result or a prompt's attachments.
    start: int = 0
    command_end: int = 0
    input_end: int = 0
    end: int = 0


class Block:
    def __init__(self, data: bytes, text_length: int) -> None:
        self.data = data
        self.text_length = text_length

    @cached_property
    def rows(self) -> list[Row]:
        return msgspec.msgpack.decode(memoryview(self.data)[self.text_length :], type=list[Row])

    def row_at(self, place: int) -> Row:
        return self.rows[bisect_right(self.rows, place, key=lambda row: row.start) - 1]


def text_blocks(session: Session) -> Iterator[Block]:
    texts: list[bytes] = []
    rows: list[Row] = []
    size = turn = 0
    for index, step in enumerate(session.steps):
        row, command, said, result = _describe(step)
        turn += row.role == "user"
        row.step, row.turn, row.at, row.start = index, turn, step.at, size
        ends = []
        for part in (command, said, result):
            for text in filter(None, part):
                if size > row.start:
                    texts.append(b"\n")
                    size += 1
                texts.append(utf8_without_escapes(text))
                size += len(texts[-1])
            ends.append(size)
        row.command_end, row.input_end, row.end = ends
        rows.append(row)
        texts.append(AFTER_STEP)
        size += len(AFTER_STEP)
        if size >= BLOCK_BYTES or index == len(session.steps) - 1:
            block = Block(b"".join([*texts, msgspec.msgpack.encode(rows)]), size)
            texts, rows, size = [], [], 0
            yield block


def write_full_text(session: Session, path: str) -> None:
    with open(path, "wb") as file:
        for block in text_blocks(session):
            digest = xxhash.xxh3_64_intdigest(block.data, block.text_length)
            file.writelines((_HEADER.pack(digest, block.text_length, len(block.data)), block.data))
        file.write(_HEADER.pack(xxhash.xxh3_64_intdigest(b""), 0, 0))


def read_blocks(path: str) -> Iterator[Block]:
    """Raises a `DamagedTextError` on reaching what is missing or damaged."""
    try:
        with open(path, "rb") as file:
            most = os.fstat(file.fileno()).st_size
            while True:
                digest, text_length, length = _HEADER.unpack(file.read(_HEADER.size))
                data = file.read(min(length, most))
                if xxhash.xxh3_64_intdigest(data, text_length) != digest:
                    raise DamagedTextError
                if not data:
                    return
                yield Block(data, text_length)
    except (OSError, struct.error) as error:
        raise DamagedTextError from error


_Description = tuple[Row, Iterable[str], Iterable[str], Iterable[str]]


def _describe(step: Step) -> _Description:
    """A step's row and its three parts, with every text that js/search/passages.js finds in it."""
    if isinstance(step, ToolCall):
        return _describe_call(step)
    if isinstance(step, Reply):
        return Row("assistant", step.model), (), [step.text], ()
    if isinstance(step, Prompt):
        return Row("user"), (), [step.text], _attachment_texts(step.attachments)
    if isinstance(step, Event):
        row = Row(
            "system", step.kind, "failed" if step.failed or step.kind == "api_error" else None
        )
        if step.kind == "shell":
            return row, [step.label], (), [step.text]
        return row, (), [step.label, step.text], ()
    return Row("thinking"), (), [step.text], ()


def _describe_call(call: ToolCall) -> _Description:
    paths = [call.target] if call.kind in ("read", "write", "edit") else []
    said = [call.name] if call.kind in ("mcp", "other") else []
    if call.kind != "shell" and not any(edit.path == call.target for edit in call.edits):
        said.append(call.target)
    said += (call.description, call.text)
    for edit in call.edits:
        paths += (edit.path, edit.moved_to)
        said += (edit.path, edit.moved_to, edit.diff)
    said += (todo.text for todo in call.todos)
    for question in call.questions:
        said += (question.text, *question.options, question.answer or "")
    if call.arguments:
        said.append(argument_text(call.arguments))
    result = [call.output, call.note, call.feedback, *_attachment_texts(call.attachments)]
    row = Row("tool", call.name, call.status, "\n".join(dict.fromkeys(paths)))
    return row, [call.target] if call.kind == "shell" else (), said, result


def _attachment_texts(attachments: list[Attachment]) -> list[str]:
    return [text for attachment in attachments for text in (attachment.name, attachment.text)]
