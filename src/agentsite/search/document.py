"""A session's index text: which words it has, in what kind of text, and roughly where.

Each block of its full text is indexed as one stretch, and a search reads only those it needs.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

import msgspec

from agentsite.search import words
from agentsite.search.full_text import Block

SECTION_TOKENS = 10_000
# An unbroken run of base64 characters this long is data. Only its start is indexed.
BLOB_CHARACTERS = 1000
# In bytes. Up to here, opening a session's own chunk takes a browser longer than reading it.
FEW_MESSAGES = 16_000
# For each distinct word. About a third of the bits are then set.
_FILTER_BITS = 6
_SLICE_BYTES = 2**21
# To bound the memory that one huge step takes.
_MOST_REMEMBERED = 2**20

_BLOB = re.compile(
    rb"(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{64})[A-Za-z0-9+/]{%d,}" % (BLOB_CHARACTERS - 64)
)
_BLOB_MASK = bytes(c < 128 and (chr(c).isalnum() or c in b"+/") for c in range(256))
_GAP = re.compile(rb"[^\w\x80-\xff]|\Z")


class Field(IntEnum):
    """Kinds of text, for ranking and for the kind filter. js/search/index.js has the same list."""

    PROMPT = 0
    COMMAND = 1
    FILE = 2
    ERROR = 3
    REPLY = 4
    # Only the tokens that no other field has.
    REST = 5


class Section(msgspec.Struct, array_like=True, gc=False):
    field: int
    first_step: int
    last_step: int
    # With a space between them.
    tokens: bytes


# As in a prose chunk: its step, "prompt" or "reply", its time, its text and its model.
Message = tuple[int, str, float | None, str, str | None]
_MESSAGE_KINDS = {"user": "prompt", "assistant": "reply"}


class IndexText(msgspec.Struct, array_like=True):
    """It has no title: readers can rename sessions, so the browser matches titles itself."""

    sections: list[Section] = []
    # By the first step of each stretch.
    pair_filters: dict[int, str] = {}
    # For Trends, if they are few. It leaves subagents out.
    messages: list[Message] | None = None


def index_text(blocks: Iterable[Block], is_subagent: bool = False) -> bytes:
    text = IndexText(messages=None if is_subagent else [])
    size = 0
    for block in blocks:
        _add_stretch(text, block)
        said = [row for row in block.rows if row.role in _MESSAGE_KINDS]
        size += sum(row.input_end - row.start for row in said)
        if text.messages is None or size > FEW_MESSAGES:
            text.messages = None
            continue
        for row in said:
            content = block.data[row.start : row.input_end].decode()
            text.messages.append((row.step, _MESSAGE_KINDS[row.role], row.at, content, row.name))
    return msgspec.msgpack.encode(text)


def read_index_text(data: bytes) -> IndexText:
    return msgspec.msgpack.decode(data, type=IndexText)


def _add_stretch(text: IndexText, block: Block) -> None:
    first, last = block.rows[0].step, block.rows[-1].step
    heads = bytearray()
    seen: set[bytes] = set()
    count = 0
    for field, texts in _texts_by_field(block).items():
        for in_order in map(words.split, _slices(texts)):
            heads += words.heads(in_order)
            count += len(distinct := set(in_order))
            found = words.tokens(distinct)
            if field == Field.REST:
                found -= seen
            elif len(seen) < _MOST_REMEMBERED:
                seen |= found
            tokens = sorted(found)
            for start in range(0, len(tokens), SECTION_TOKENS):
                line = b" ".join(tokens[start : start + SECTION_TOKENS])
                text.sections.append(Section(field, first, last, line))
    text.pair_filters[first] = words.pair_filter(heads, count * _FILTER_BITS // 4 + 16)


def _texts_by_field(block: Block) -> dict[Field, list[bytes]]:
    data = block.data
    texts: dict[Field, list[bytes]] = {field: [] for field in Field}
    commands, files, rest = texts[Field.COMMAND], texts[Field.FILE], texts[Field.REST]
    by_role = {"user": texts[Field.PROMPT], "assistant": texts[Field.REPLY]}
    for row in block.rows:
        commands.append(data[row.start : row.command_end])
        files.append(row.paths.encode(errors="replace"))
        if row.status == "failed":
            texts[Field.ERROR].append(data[row.start : row.end])
        elif row.role == "system":  # a user's command and its output are one passage
            rest.append(data[row.start : row.end])
        else:
            by_role.get(row.role, rest).append(data[row.command_end : row.input_end])
            rest.append(data[row.input_end : row.end])
    return texts


def _slices(texts: list[bytes]) -> Iterator[bytes]:
    """The distinct texts as one, unless a step is so large that it must be cut between words."""
    data = b" ".join(dict.fromkeys(texts))
    texts.clear()
    # Every tenth byte is enough to rule a blob out.
    if b"\1" * (BLOB_CHARACTERS // 10) in data[::10].translate(_BLOB_MASK):
        data = _BLOB.sub(rb"\1", data)
    start = 0
    while start < len(data):
        end = next(_GAP.finditer(data, start + _SLICE_BYTES)).start()
        yield data[start:end]
        start = end
