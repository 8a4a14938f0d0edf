"""Reads a finished file back as the texts that it holds, with every layer of encoding taken off."""

import html
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from agentsite.output.chunks import read_chunk

_BLOCK_BYTES = 2**22
_STEP = re.compile(r"<\w+ id=\"?s(\d+)\b")
_CODE_BLOCK = re.compile(r"(?s)<pre\b.*?</pre>")
_COLOURING = re.compile(r"</?span\b[^<>]*>")
# Log text has these only as entities, so what lies between them is a text or an attribute's value.
_MARKUP = re.compile(r'[<>"]')
_TEXT_CHUNK = re.compile(r"-([pt])\d+\.js\Z")
_TURN = re.compile(r"(?m)^## Turn (\d+)")


class Passage(NamedTuple):
    text: str
    # Such as "step 12", or empty.
    place: str = ""
    # It is one whole text of a log. Anything else may be shortened, or be the theme's own words.
    verbatim: bool = False


def read_passages(path: Path, name: str) -> Iterator[Passage]:
    """`name` is the file's path in the site or the export."""
    if name.startswith("chunks/"):
        return _of_chunk(msgspec.json.decode(read_chunk(path.read_bytes())), name)
    if name.endswith(".html"):
        return _of_markup(path.read_bytes().decode(errors="replace"))
    return _of_portable(path) if name.endswith(".json") else _of_text(path)


def _of_markup(markup: str, place: str = "") -> Iterator[Passage]:
    markup = _CODE_BLOCK.sub(lambda block: _COLOURING.sub("", block[0]), markup)
    first, *rest = _STEP.split(markup)
    places = [place, *(f"step {number}" for number in rest[::2])]
    seen: set[str] = set()
    for where, part in zip(places, [first, *rest[1::2]], strict=True):
        texts = set(_MARKUP.split(part)) - seen
        seen |= texts
        yield from (Passage(html.unescape(text), where) for text in texts)


def _of_chunk(chunk: Any, name: str) -> Iterator[Passage]:
    if series := _TEXT_CHUNK.search(name):
        for step, *entry in chunk.pop("steps", []) + chunk.pop("folded", []):
            place = f"step {step}"
            if series[1] == "p":
                yield Passage(entry.pop(2), place, verbatim=True)
            else:
                for part in entry[-1]:
                    yield Passage(part.pop("text"), place, part.get("view") != "arguments")
            yield from _of_data(entry, place)
    yield from _of_data(chunk)


def _of_data(value: Any, place: str = "") -> Iterator[Passage]:
    for text in _strings(value):
        yield from _of_markup(text, place) if "</" in text else [Passage(text, place)]


def _strings(value: Any) -> set[str]:
    found, pending = set(), [value]
    while pending:
        if isinstance(value := pending.pop(), str):
            found.add(value)
        elif isinstance(value, dict):
            pending += (*value, *value.values())
        elif isinstance(value, list):
            pending += value
    return found


def _of_portable(path: Path) -> Iterator[Passage]:
    from agentsite.readers.common.reader import FileStream
    from agentsite.readers.portable.document import Document

    document = Document(FileStream(str(path)))
    yield from map(Passage, _strings(msgspec.to_builtins(document.header.session)))
    step = 0
    for name, item, _, _ in document.items():
        place = f"step {step}" if name == "steps" else ""
        step += bool(place)
        if place and isinstance(item, dict):
            whole = (item.pop(field, "") for field in ("text", "output", "target"))
            yield from (Passage(text, place, verbatim=True) for text in whole)
        yield from (Passage(text, place) for text in _strings(item))


def _of_text(path: Path) -> Iterator[Passage]:
    place = ""
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        for lines in iter(partial(file.readlines, _BLOCK_BYTES), []):
            first, *rest = _TURN.split("".join(lines))
            yield Passage(first, place)
            for turn, text in zip(rest[::2], rest[1::2], strict=True):
                yield Passage(text, place := f"turn {turn}")
