"""Captures Cursor's transcripts, and each chat in its database: a row, and one for each message.

The database also holds the user's access token, in another table, which is never read.
"""

import os
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import xxhash

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.database import json_line, snapshot
from agentsite.readers.common.documents import entry_id
from agentsite.readers.common.folders import path_of_uri, sidecar_fields, sidecars_in
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    GeneratedStream,
    Head,
    Record,
    Source,
)
from agentsite.readers.common.scanner import decoded
from agentsite.readers.common.slugs import folder_behind
from agentsite.readers.common.values import table, tables, text, timestamp
from agentsite.readers.cursor import BUBBLE_ID, BUBBLES, LOG, READER, TEXT, TRANSCRIPTS, TRUST

_CHAT = "composerData:"
_HEADERS, _INLINE = "fullConversationHeadersOnly", "conversation"
# Keys that start with a prefix ending in ":" sort below the same prefix ending in ";".
_STARTING_WITH = "FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';'"


def transcript_captures(source: Source) -> Iterator[Capture]:
    """A transcript holds no id, and the name of its folder is lossy."""
    if not os.path.getsize(source.path):
        return
    path, log = Path(source.path), FileStream(source.path)
    project = next((each.parent for each in path.parents if each.name == TRANSCRIPTS), None)
    cwd = text(sidecar_fields(source.sidecars, TRUST).get("workspacePath"))
    if project and not cwd:
        cwd = folder_behind(project, log)
    parent_id = path.parent.parent.name if path.parent.name == "subagents" else None
    head = Head(agent=READER.id, id=path.stem, parent_id=parent_id, cwd=cwd or None)
    yield Capture(head, source.path, {TEXT if path.suffix == ".txt" else LOG: log})


def _object(value: Any) -> Record:
    raw = value.encode() if type(value) is str else value
    return table(decoded(raw)) if type(raw) is bytes else {}


def database_captures(path: str) -> Iterator[Capture]:
    folders: dict[str, str] | None = None
    with snapshot(path) as database:
        for key, value in database.execute(f"SELECT key, value {_STARTING_WITH}", (_CHAT[:-1],)):
            chat, chat_id = _object(value), key.removeprefix(_CHAT)
            if not (chat.get(_HEADERS) or chat.get(_INLINE)):
                continue
            cwd = path_of_uri(table(chat.get("workspaceIdentifier")).get("uri"))
            if not cwd:
                folders = _folders_by_chat(Path(path)) if folders is None else folders
                cwd = folders.get(chat_id, "")
            parent_id = text(table(chat.get("subagentInfo")).get("parentComposerId"))
            head = Head(agent=READER.id, id=chat_id, parent_id=parent_id or None, cwd=cwd or None)
            # A changed row is written anew, so these tell of a change without reading any message.
            query = f"SELECT count(*), total(rowid) {_STARTING_WITH}"
            rows = database.execute(query, (f"bubbleId:{chat_id}",)).fetchone()
            stamp = xxhash.xxh3_64_hexdigest(repr((rows, cwd, value)).encode())
            yield Capture(
                head, path, {BUBBLES: GeneratedStream(_chat_lines, (path, chat_id))}, stamp
            )


def _folders_by_chat(database: Path) -> dict[str, str]:
    """Before chats named their workspace, each workspace listed its chats."""
    folders = {}
    for path in sorted(database.parent.parent.glob(f"workspaceStorage/*/{database.name}")):
        workspace = sidecar_fields(
            sidecars_in(str(path.parent), "workspace.json"), "workspace.json"
        )
        if folder := path_of_uri(workspace.get("folder")):
            with suppress(DamagedStreamError), snapshot(str(path)) as listing:
                query = "SELECT value FROM ItemTable WHERE key = 'composer.composerData'"
                for (value,) in listing.execute(query):
                    for chat in tables(_object(value).get("allComposers")):
                        folders[text(chat.get("composerId"))] = folder
    return folders


def _chat_lines(path: str, chat_id: str) -> Generator[bytes, None, None]:
    """In the form of a captured document."""
    with snapshot(path) as database:

        def row(key: str) -> Record:
            found = database.execute("SELECT value FROM cursorDiskKV WHERE key = ?", (key,))
            return _object(next(found, (None,))[0])

        def line(**part: Any) -> bytes:
            return json_line(part)

        chat, prefix = row(_CHAT + chat_id), f"bubbleId:{chat_id}"
        listed = tables(chat.pop(_INLINE, None)) or tables(chat.get(_HEADERS))
        for name, value in chat.items():
            if "EncryptionKey" not in name:
                yield line(field={name: value})
        kept = [entry_id(bubble, BUBBLE_ID) for bubble in listed]
        stored = {key for (key,) in database.execute(f"SELECT key {_STARTING_WITH}", (prefix,))}
        # Messages that the user undid stay in the database. They go where their times put them.
        undone = sorted(
            ((_created(row(key)), key) for key in stored - {f"{prefix}:{each}" for each in kept}),
            reverse=True,
        )
        for header, bubble_id in zip(listed, kept, strict=True):
            bubble = row(f"{prefix}:{bubble_id}") or header
            while undone and undone[-1][0] <= _created(bubble):
                yield line(item=row(undone.pop()[1]))
            yield line(item=bubble)
        for _, key in reversed(undone):
            yield line(item=row(key))
        yield line(kept=kept)


def _created(bubble: Record) -> float:
    return timestamp(bubble.get("createdAt")) or 0
