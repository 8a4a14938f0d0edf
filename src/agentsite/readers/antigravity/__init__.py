"""Antigravity: what it keeps in the clear. That is transcripts, artefacts and the CLI's prompts.

Its conversation files are encrypted, or in a binary form with no published schema, and are only
reported. Transcripts were checked in January 2027 against published logs of June 2026.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.database import json_line
from agentsite.readers.common.folders import path_of_uri
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import (
    BytesStream,
    Capture,
    FileStream,
    Head,
    Links,
    Reader,
    Record,
    Source,
    UnsupportedLogError,
    reading_in,
    tied_by,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import text

# The shorter transcript cuts long texts, and holds each argument as JSON text.
TRANSCRIPTS = FULL, SHORT = "transcript_full.jsonl", "transcript.jsonl"
ARTEFACTS = ("task.md", "implementation_plan.md", "walkthrough.md")
PROMPTS = "history.jsonl"
_PRODUCTS = ("antigravity", "antigravity-cli", "antigravity-ide")
_LOGS = (".system_generated", "logs")
_UNREADABLE = {
    ".pb": "Antigravity encrypts this conversation",
    ".db": "Antigravity keeps this conversation in a binary form that it does not publish",
}


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    folders = [home / ".gemini" / name for name in _PRODUCTS]
    folders = list(filter(os.path.isdir, folders)) or folders[:1]
    return [folder / name for folder in folders for name in ("brain", "conversations", PROMPTS)]


def _is_log(path: str) -> bool:
    *_, third, second, folder, name = ("", "", "", *path.split(os.sep))
    if name in TRANSCRIPTS:
        return (second, folder) == _LOGS
    if name in ARTEFACTS:
        return second == "brain" and third in _PRODUCTS
    if folder == "conversations":
        return second in _PRODUCTS and name.endswith(tuple(_UNREADABLE))
    return name == PROMPTS and folder in _PRODUCTS


def is_step(record: Record) -> bool:
    return {"step_index", "source", "type"} <= record.keys()


def _sniff(sample: Sample) -> bool:
    return _is_log(sample.path) or any(map(is_step, sample.records))


def _gather(paths: Iterable[str]) -> Iterator[Source]:
    """A conversation that has a transcript is read from that, so it is not reported."""
    for path in map(Path, paths):
        logs = path.parent.parent.joinpath("brain", path.stem, *_LOGS)
        if path.suffix not in _UNREADABLE or not any((logs / n).exists() for n in TRANSCRIPTS):
            yield Source(str(path))


def _capture(source: Source) -> Iterable[Capture]:
    path, file = Path(source.path), FileStream(source.path)
    if path.suffix in _UNREADABLE:
        raise UnsupportedLogError(_UNREADABLE[path.suffix])
    if path.name == PROMPTS:
        return _prompts(source.path)
    if path.name in ARTEFACTS:
        if path.is_symlink():
            raise UnsupportedLogError("it is a link, which could bring any file into a page")
        return [Capture(Head(agent=READER.id, id=path.parent.name), source.path, {path.name: file})]
    in_place = path.parts[-3:-1] == _LOGS
    own_id = path.parts[-4] if in_place else f"{path.parent.name}/{path.stem}"
    name = FULL if path.name == FULL else SHORT
    own = Capture(Head(agent=READER.id, id=own_id), source.path, {name: file})
    return [own, *_started_by(own, file)]


def _started_by(parent: Capture, transcript: FileStream) -> Iterator[Capture]:
    """A subagent's own transcript names neither its parent nor its folder."""
    for step in RecordLines(transcript, is_step):
        for own_id, folder in subagents_in(step).items():
            head = Head(agent=READER.id, id=own_id, parent_id=parent.head.id, cwd=folder or None)
            yield Capture(head, parent.source, {"start.json": BytesStream(json_line(step))}, own_id)


def _prompts(path: str) -> Iterator[Capture]:
    """This file alone says which folder a conversation was in."""
    lines: dict[str, list[bytes]] = {}
    folders: dict[str, str] = {}
    for record in RecordLines(FileStream(path), lambda record: "display" in record):
        if own_id := text(record.get("conversationId")):
            lines.setdefault(own_id, []).append(json_line(record))
            folders.setdefault(own_id, path_of_uri(record.get("workspace")))
    for own_id, own in lines.items():
        head = Head(agent=READER.id, id=own_id, cwd=folders[own_id] or None)
        yield Capture(head, path, {PROMPTS: BytesStream(b"".join(own))}, str(len(own)))


def subagents_in(step: Record) -> dict[str, str]:
    """The result of starting subagents names each one's conversation and folder."""
    said = text(step.get("content")) if step.get("type") == "INVOKE_SUBAGENT" else ""
    return {
        _first_quoted(each): path_of_uri(_first_quoted(each.partition('"workspaceUris":')[2]))
        for each in said.split('"conversationId":')[1:]
        if _first_quoted(each)
    }


def _first_quoted(passage: str) -> str:
    return passage.partition('"')[2].partition('"')[0]


def _link(capture: Capture) -> Links:
    ids = [capture.head.id]
    if transcript := capture.streams.get(FULL) or capture.streams.get(SHORT):
        for step in RecordLines(transcript, is_step):
            ids += subagents_in(step)
    return tied_by(*ids)


READER = Reader(
    id="antigravity",
    label="Antigravity",
    roots=_roots,
    is_log=_is_log,
    sniff=_sniff,
    gather=_gather,
    capture=_capture,
    link=_link,
    identify=lambda record: (
        repr([record["step_index"], record.get("created_at")]) if is_step(record) else None
    ),
    read=reading_in(f"{__name__}.transcript"),
    endings=(".jsonl", *_UNREADABLE, *ARTEFACTS),
)
