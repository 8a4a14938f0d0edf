"""A session's redacted text, in a file that a regular expression can run over as it is.

The file is a series of blocks. Each holds whole steps: their UTF-8 text, then a row for each.
"""

import os
import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import BinaryIO, Literal, NamedTuple

import msgspec
import xxhash

from agentsite.analysis.text import utf8_without_escapes
from agentsite.model import Event, Reply, Session, Step, Thinking, ToolCall
from agentsite.search.document import Field, step_texts

Role = Literal["user", "assistant", "thinking", "tool", "system"]

BLOCK_BYTES = 2**20
# No character class matches the byte between the two line ends, so no match spans two steps.
_AFTER_STEP = b"\n\xff\n"
# A block's hash, the lengths of its text and its rows, and whether it is the last.
_HEADER = struct.Struct("<QQQ?")
# Texts of these fields come again in another.
_REPEATED = (Field.COMMAND, Field.FILE)


class DamagedTextError(Exception):
    pass


class Row(msgspec.Struct, array_like=True, gc=False):
    step: int
    # How many prompts came up to here.
    turn: int
    at: float | None
    role: Role
    # The name of a tool, the kind of an event, or the model that replied.
    name: str | None
    status: str | None
    # Places in the block. A tool's result lies between the last two.
    start: int
    input_end: int
    end: int


class Block:
    def __init__(self, data: bytes, text_length: int) -> None:
        self.data = data
        self.text_length = text_length

    @cached_property
    def rows(self) -> list[Row]:
        return msgspec.msgpack.decode(memoryview(self.data)[self.text_length :], type=list[Row])

    def row_at(self, place: int) -> Row:
        return self.rows[bisect_right(self.rows, place, key=lambda row: row.start) - 1]


class Message(NamedTuple):
    """One step. Its text is decoded only when asked for."""

    block: Block
    row: Row

    @property
    def text(self) -> str:
        return self.block.data[self.row.start : self.row.end].decode()


def write_full_text(session: Session, path: str) -> None:
    with open(path, "wb") as file:
        parts: list[bytes] = []
        rows: list[Row] = []
        size = turn = 0
        for index, step in enumerate(session.steps):
            if size >= BLOCK_BYTES:
                _write_block(file, parts, rows, is_last=False)
                parts, rows, size = [], [], 0
            role, name, status, said, result = _describe(step)
            turn += role == "user"
            first = utf8_without_escapes(said)
            second = utf8_without_escapes(result)
            middle = size + len(first)
            end = middle + len(second)
            rows.append(Row(index, turn, step.at, role, name, status, size, middle, end))
            parts += (first, second, _AFTER_STEP)
            size = end + len(_AFTER_STEP)
        _write_block(file, parts, rows, is_last=True)


def read_blocks(path: str) -> Iterator[Block]:
    """Raises a `DamagedTextError` on reaching what is missing or damaged."""
    try:
        with open(path, "rb") as file:
            left = os.fstat(file.fileno()).st_size
            while left:
                digest, text, rows, is_last = _HEADER.unpack(file.read(_HEADER.size))
                left -= _HEADER.size + text + rows
                if left < 0 or is_last != (left == 0):
                    break
                if xxhash.xxh3_64_intdigest(data := file.read(text + rows), text) != digest:
                    break
                yield Block(data, text)
                if is_last:
                    return
    except (OSError, struct.error):
        pass
    raise DamagedTextError


def _write_block(file: BinaryIO, parts: list[bytes], rows: list[Row], is_last: bool) -> None:
    table = msgspec.msgpack.encode(rows)
    data = b"".join([*parts, table])
    text = len(data) - len(table)
    file.write(_HEADER.pack(xxhash.xxh3_64_intdigest(data, text), text, len(table), is_last))
    file.write(data)


def _describe(step: Step) -> tuple[Role, str | None, str | None, str, str]:
    """Its role, name and status, what it says, and for a tool what came back."""
    if isinstance(step, Reply):
        return "assistant", step.model, None, step.text, ""
    if isinstance(step, Thinking):
        return "thinking", None, None, step.text, ""
    texts = [text for field, text in step_texts(step) if text and field not in _REPEATED]
    if isinstance(step, ToolCall):
        results = [text for text in (step.output, step.note, step.feedback) if text]
        for text in results:
            texts.remove(text)
        if texts.count(step.target) > 1:  # an edit names its file twice
            texts.remove(step.target)
            texts.sort(key=step.target.__ne__)
        result = "\n".join(["", *results] if texts else results)
        return "tool", step.name, step.status, "\n".join(texts), result
    said = "\n".join(texts)
    if isinstance(step, Event):
        return "system", step.kind, "failed" if step.failed else None, said.strip("\n"), ""
    return "user", None, None, said, ""
