"""Aider: a Markdown file in each repository, to which every run appends its chat.

The format is what `aider/io.py` writes. Checked in January 2027 against published histories of
releases 0.47 to 0.86, and against release 0.86.
"""

import os
import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path

import xxhash

from agentsite.readers.common.folders import sidecars_in
from agentsite.readers.common.jsonl import blocks
from agentsite.readers.common.reader import (
    Capture,
    ComputedStream,
    FileStream,
    Head,
    Reader,
    Source,
    Stream,
    reading_in,
)
from agentsite.readers.common.sample import Sample

CHAT = "chat.md"
INPUTS = "inputs.txt"
HEADER = b"# aider chat started at "

_CHAT_FILE, _INPUT_FILE = ".aider.chat.history.md", ".aider.input.history"
# Patterns are compiled on first use, as most builds never need them.
_HEADER_LINE = HEADER + rb"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)[ \r]*(?:\n|\Z)"
_TYPED = rb"(?m)^#### (.*)\n"


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    """There is no central store, so other histories must be given as sources."""
    chosen = Path(env.get("AIDER_CHAT_HISTORY_FILE", "")).expanduser()
    return [chosen if chosen.is_absolute() else home / _CHAT_FILE]


def _sniff(sample: Sample) -> bool:
    return sample.name.endswith(_CHAT_FILE) or sample.head.lstrip().startswith(HEADER)


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    for path in paths:
        folder, name = os.path.split(path)
        yield Source(path, sidecars_in(folder, _INPUT_FILE) if name == _CHAT_FILE else {})


def _capture(source: Source) -> Iterator[Capture]:
    folder, name = os.path.split(source.path)
    cwd = folder if name == _CHAT_FILE else None
    chats = list(_chats(source.path))
    inputs = source.sidecars.get(_INPUT_FILE)
    typed = _input_places(inputs) if inputs else []
    taken: Counter[str] = Counter()
    for chat, following in zip_longest(chats, chats[1:]):
        if not chat.opening:
            continue
        # Chats have no id. This one survives a move of the repository, and growth of the chat.
        seed = os.fsencode(os.path.basename(cwd or "")) + chat.started + chat.opening
        own_id = xxhash.xxh3_64_hexdigest(seed)
        taken[own_id] += 1
        own_id += f"-{taken[own_id]}" if taken[own_id] > 1 else ""
        streams: dict[str, Stream] = {CHAT: _stretch_of(source.path, chat.start, chat.stop)}
        first = bisect_left(typed, (chat.started,))
        stop = bisect_left(typed, (following.started,)) if following else len(typed)
        if isinstance(inputs, FileStream) and chat.started and first < stop:
            streams[INPUTS] = _stretch_of(inputs.path, typed[first][1], typed[stop - 1][2])
        stamp = f"{chat.digest.hexdigest()} {stop - first}"
        yield Capture(Head(agent="aider", id=own_id, cwd=cwd), source.path, streams, stamp)


class _Chat:
    def __init__(self, started: bytes, start: int) -> None:
        self.started = started
        self.start = self.stop = start
        # The first line that the user typed. Without one, Aider was only started.
        self.opening = b""
        self.digest = xxhash.xxh3_64()

    def add(self, lines: bytes) -> None:
        self.stop += len(lines)
        self.digest.update(lines)
        if not self.opening:
            typed = (each[1].strip() for each in re.finditer(_TYPED, lines))
            self.opening = next((line for line in typed if line not in (b"", b"<blank>")), b"")


def _chats(path: str) -> Iterator[_Chat]:
    chat = _Chat(b"", 0)
    for block in blocks(FileStream(path)):
        position = 0
        for header in re.finditer(_HEADER_LINE, block):
            start = header.start() - 3 * block.endswith(BOM_UTF8, 0, header.start())
            if not start or block.endswith(b"\n", 0, start):
                chat.add(block[position:start])
                yield chat
                chat, position = _Chat(header[1], chat.stop), start
        chat.add(block[position:])
    yield chat


def _input_places(inputs: Stream) -> list[tuple[bytes, int, int]]:
    """The time, start and end of each entry in the history of typed lines."""
    places: list[tuple[bytes, int, int]] = []
    position = 0
    with inputs.open() as file:
        for line in file:
            if line.startswith(b"# "):
                places.append((line[2:21], position, position))
            position += len(line)
            if places:
                places[-1] = (*places[-1][:2], position)
    return places


def _stretch_of(path: str, start: int, stop: int) -> Stream:
    return ComputedStream(_stretch, (path, start, stop))


def _stretch(path: str, start: int, stop: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(stop - start)


READER = Reader(
    id="aider",
    label="Aider",
    roots=_roots,
    is_log=lambda path: True,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".chat.history.md",),
)
