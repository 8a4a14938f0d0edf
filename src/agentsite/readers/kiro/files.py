"""Captures Kiro's sessions. The CLI's database also holds credentials, in tables never read."""

import hashlib
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from agentsite.readers.common.database import cell_stream, columns, json_line, rows, snapshot
from agentsite.readers.common.documents import document_stream, entries_of, fields_of, quick_fields
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.reader import (
    Capture,
    FileStream,
    GeneratedStream,
    Head,
    Source,
    Stream,
)
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import items, text
from agentsite.readers.kiro import (
    ABOUT,
    CHAT,
    EVENTS,
    EXECUTIONS,
    HISTORY,
    LOG,
    READER,
    SUBAGENTS,
    TURNS,
    WORKSPACES,
    events_folder,
)

# The IDE names the folder of a workspace's executions by a hash of a constant.
_EXECUTIONS_FOLDER = "414d1636299d2b9e4ce7e17fb11f63e9"
# Each table's listing, and the query for one conversation. A conversation may have several rows.
_TABLES = {
    "conversations_v2": (
        "SELECT conversation_id AS id, key, max(updated_at) AS stamp"
        " FROM conversations_v2 GROUP BY conversation_id",
        "SELECT * FROM conversations_v2 WHERE key = ? AND conversation_id = ?",
    ),
    "conversations": (
        "SELECT json_extract(value, '$.conversation_id') AS id, key,"
        " length(value) AS stamp FROM conversations WHERE json_valid(value)",
        "SELECT * FROM conversations WHERE key = ?"
        " AND json_extract(value, '$.conversation_id') = ?",
    ),
}


def _head(session_id: str, cwd: object) -> Head:
    return Head(agent=READER.id, id=session_id, cwd=text(cwd) or None)


def captures(source: Source) -> Iterator[Capture]:
    path, file = Path(source.path), FileStream(source.path)
    if source.related:
        yield from _in_database(source.path)
    elif path.suffix == ".chat":
        chat = document_stream(file, "chat", "")
        yield Capture(_head(path.stem, _workspace_of_chat(path)), source.path, {CHAT: chat})
    elif path.suffix == ".json":
        yield _workspace_session(path)
    else:
        about, folder = sidecar_fields(source.sidecars, ABOUT), events_folder(source.path)
        own_id = text(about.get("session_id")) or (folder.name if folder else path.stem)
        # A fork names a parent too.
        is_subagent = about.get("createdReason") == "subagent"
        parent_id = text(about.get("parentSessionId" if is_subagent else "parent_session_id"))
        if path.parent.name == SUBAGENTS:
            own_id, parent_id = path.stem, own_id
        cwd = text(about.get("cwd") or next(iter(items(about.get("workspacePaths"))), None))
        head = Head(agent=READER.id, id=own_id, parent_id=parent_id or None, cwd=cwd or None)
        yield Capture(head, source.path, {EVENTS if folder else LOG: file, **source.sidecars})


def _in_database(path: str) -> Iterator[Capture]:
    seen = set()
    with snapshot(path) as database:
        for name, (listing, query) in _TABLES.items():
            for row in rows(database, listing) if columns(database, name) else ():
                if (own_id := text(row["id"])) and own_id not in seen:
                    seen.add(own_id)
                    turns = cell_stream(path, query, (row["key"], own_id), "value", "history")
                    head = _head(own_id, row["key"])
                    yield Capture(head, path, {TURNS: turns}, str(row["stamp"]))


def _hashed(workspace: str) -> str:
    return hashlib.sha256(workspace.encode(errors="replace")).hexdigest()[:32]


def _workspace_of_chat(path: Path) -> str | None:
    """A chat's folder is a hash of its workspace, which newer sessions may name."""
    with suppress(OSError):
        folder = path.parent.parent / WORKSPACES
        return _workspaces_in(folder, folder.stat().st_mtime_ns).get(path.parent.name)
    return None


@lru_cache(maxsize=8)
def _workspaces_in(folder: Path, changed: int) -> dict[str, str]:
    listings = (Sample(str(each)).fields for each in folder.glob("*/sessions.json"))
    named = (text(listing.get("workspaceDirectory")) for listing in listings)
    return {_hashed(workspace): workspace for workspace in named}


def _workspace_session(path: Path) -> Capture:
    history = document_stream(FileStream(str(path)), "history", "")
    fields = fields_of(history)
    workspace = text(fields.get("workspaceDirectory"))
    folder = path.parent.parent.parent / _hashed(workspace) / _EXECUTIONS_FOLDER
    executions = GeneratedStream(_execution_lines, (history, str(folder)))
    head = _head(text(fields.get("sessionId")) or path.stem, workspace)
    return Capture(head, str(path), {HISTORY: history, EXECUTIONS: executions})


@lru_cache(maxsize=8)
def _executions_in(folder: str, changed: int) -> dict[str, str]:
    files = [str(f) for f in sorted(Path(folder).iterdir()) if f.is_file() and not f.is_symlink()]
    return {text(Sample(file).fields.get("executionId")): file for file in files}


def _execution_lines(history: Stream, folder: str) -> Generator[bytes, None, None]:
    """What the agent did in each of a session's turns. An execution also repeats the context."""
    files: dict[str, str] = {}
    with suppress(OSError):
        files = _executions_in(folder, Path(folder).stat().st_mtime_ns)
    for entry in entries_of(history) if files else ():
        own_id = text(entry.get("executionId"))
        if own_id and own_id in files:
            kept = quick_fields(files[own_id], "executionId", "startTime", "endTime", "actions")
            yield json_line({"item": kept})
