"""Piebald: a SQLite database of chats, messages and their parts. It also holds credentials.

Checked in January 2027 against the queries of Splitrail, its makers' usage tracker. Newer releases
keep each tool's calls in a table of its own, whose columns are not published.
"""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from agentsite.readers.common.database import columns, database_sources, session_captures, snapshot
from agentsite.readers.common.folders import app_folders, data_folder
from agentsite.readers.common.reader import (
    Capture,
    Head,
    Reader,
    Record,
    Source,
    UnsupportedLogError,
    reading_in,
)
from agentsite.readers.common.values import table, text

_CALLS, _TYPED_CALLS = "message_part_tool_call", "tool_execution_context"
_LISTING = """SELECT chat.*, {directory} AS directory, {parent} AS parent_created_at, own.progress
    FROM chats AS chat JOIN (
        SELECT parent_chat_id, count(*) || ' ' || group_concat(updated_at || enabled) AS progress
        FROM messages GROUP BY parent_chat_id
    ) AS own ON own.parent_chat_id = chat.id {joins}
    WHERE NOT coalesce(chat.is_deleted, 0) ORDER BY chat.created_at"""
_CALLER = f"""LEFT JOIN (
        SELECT sub_agent_chat_id, min(chats.created_at) AS created_at FROM {_CALLS}
        JOIN message_parts AS part ON part.id = message_part_id
        JOIN messages ON messages.id = part.parent_chat_message_id
        JOIN chats ON chats.id = messages.parent_chat_id
        WHERE sub_agent_chat_id IS NOT NULL GROUP BY sub_agent_chat_id
    ) AS caller ON caller.sub_agent_chat_id = chat.id"""
_DIRECTORY = "(SELECT directory FROM projects WHERE id = chat.project_id)"
_SHARED_DIRECTORY = """(SELECT min(path) FROM cross_device_project_paths
    WHERE project_id = chat.project_id)"""
_MESSAGES = """SELECT {usage} messages.* FROM messages {joins}
    WHERE parent_chat_id = ?1 ORDER BY messages.created_at, messages.id"""
_GENERATIONS = "LEFT JOIN message_generations AS generation ON generation.message_id = messages.id"
_PARTS = """SELECT call.*, part.*, messages.created_at, prose.is_thinking, node.node_index,
        words.content
    FROM messages
    JOIN message_parts AS part ON part.parent_chat_message_id = messages.id
    LEFT JOIN message_part_text AS prose ON prose.message_part_id = part.id
    LEFT JOIN message_content_nodes AS node ON node.parent_text_part_id = part.id
    LEFT JOIN message_node_text AS words ON words.node_id = node.id
    LEFT JOIN {calls} AS call ON call.message_part_id = part.id
    WHERE messages.parent_chat_id = ?1
    ORDER BY messages.created_at, messages.id, part.part_index, part.id, node.node_index"""


def _roots(home: Path, env: Mapping[str, str]) -> list[Path]:
    desktop = filter(os.path.isdir, app_folders(home, env, "piebald"))
    return [folder / "app.db" for folder in (data_folder(home, env) / "piebald", *desktop)]


def _chat_id(created: Any) -> str:
    """Row ids start at 1 on every machine, and an upgrade replaces them. Times are to the ns."""
    return "".join(filter(str.isdigit, str(created).partition("+")[0]))


def _head(row: Record) -> Head:
    places = (text(row.get(name)) for name in ("worktree_path", "current_directory", "directory"))
    return Head(
        agent=READER.id,
        id=_chat_id(row["created_at"]) or str(row["id"]),
        parent_id=_chat_id(row["parent_created_at"]) or None,
        cwd=next(filter(None, places), None),
    )


def _capture(source: Source) -> Iterable[Capture]:
    with snapshot(source.path) as database:
        is_typed = not columns(database, _CALLS)
        directory = _SHARED_DIRECTORY if columns(database, "cross_device_project_paths") else "NULL"
        directory = _DIRECTORY if "directory" in columns(database, "projects") else directory
        if columns(database, "chats") and not columns(database, "message_node_text"):
            raise UnsupportedLogError("this Piebald database keeps its text in an unknown way")
    if is_typed:
        listing = _LISTING.format(directory=directory, parent="NULL", joins="")
        messages = _MESSAGES.format(usage="generation.*,", joins=_GENERATIONS)
    else:
        listing = _LISTING.format(directory=directory, parent="caller.created_at", joins=_CALLER)
        messages = _MESSAGES.format(usage="", joins="")
    queries = {
        "chats": "SELECT * FROM chats WHERE id = ?1",
        "messages": messages,
        "message_parts": _PARTS.format(calls=_TYPED_CALLS if is_typed else _CALLS),
    }
    return session_captures(source.path, listing, queries, _head)


def _identify(record: Record) -> Hashable:
    row = table(record.get("row"))
    return repr([record.get("table"), *map(row.get, ("created_at", "part_index", "node_index"))])


READER = Reader(
    id="piebald",
    label="Piebald",
    roots=_roots,
    is_log=lambda path: True,
    sniff=lambda sample: {"chats", "messages", "message_parts"} <= sample.tables,
    gather=database_sources,
    capture=_capture,
    identify=_identify,
    read=reading_in(f"{__name__}.transcript"),
    endings=(".db",),
)
