"""Replays VS Code's log of patches, which it starts afresh from time to time."""

from collections.abc import Generator
from typing import Any

import msgspec

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.documents import document_lines
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import BytesStream, Record, Stream
from agentsite.readers.common.values import items, table

_INITIAL, _SET, _PUSH, _DELETE = range(4)


def replayed_lines(log: Stream, list_name: str, id_name: str) -> Generator[bytes, None, None]:
    """The lines of the document that the patches make."""
    faults: list[int] = []
    lines = RecordLines(log, lambda record: "kind" in record, lambda _, line: faults.append(line))
    document: Record = {}
    for patch in lines:
        try:
            document = _patched(document, patch)
        except (AttributeError, LookupError, TypeError, ValueError):
            faults.append(lines.line)
    try:
        whole = msgspec.json.encode(document)
    except RecursionError:
        raise DamagedStreamError("the session is nested too deeply") from None
    if document:
        yield from document_lines(BytesStream(whole), list_name, id_name)
    if faults or (lines.unfinished and not document):
        first = faults[0] if faults else 1
        raise DamagedStreamError(f"a change to the session cannot be read, first on line {first}")


def _patched(document: Record, patch: Record) -> Record:
    kind = patch["kind"]
    if kind == _INITIAL:
        return table(patch["v"])
    *path, last = patch["k"]
    holder: Any = document
    for key in path:
        holder = holder[key]
    last = str(last) if type(holder) is dict else last
    if kind == _SET:
        holder[last] = patch.get("v")
    elif kind == _DELETE and type(holder) is dict:
        holder.pop(last, None)
    elif kind == _PUSH:
        extended = holder.setdefault(last, []) if type(holder) is dict else holder[last]
        if "i" in patch:
            del extended[patch["i"] :]
        extended.extend(items(patch.get("v")))
    elif kind != _DELETE:
        raise ValueError(kind)
    return document
