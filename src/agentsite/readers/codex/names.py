"""The names that users give threads, which Codex keeps outside the rollouts."""

import glob
import os
import re
from contextlib import suppress

from agentsite.errors import DamagedStreamError
from agentsite.readers.common.database import columns, snapshot
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import FileStream
from agentsite.readers.common.values import text

INDEX = "session_index.jsonl"
_STATE = re.compile(r"state_(\d+)\.sqlite$")


def thread_names(codex_home: str, database_folder: str | None) -> dict[str, str]:
    """By thread id. A name is a nicety: without a readable index, the first prompt serves."""
    titles, names = _from_database(database_folder or codex_home)
    with suppress(OSError):
        index = FileStream(os.path.join(codex_home, INDEX))
        for record in RecordLines(index, lambda record: "thread_name" in record):
            if name := text(record.get("thread_name")):
                titles[text(record.get("id"))] = name
    return titles | names


def _from_database(folder: str) -> tuple[dict[str, str], dict[str, str]]:
    paths = glob.glob(os.path.join(glob.escape(folder), "state_*.sqlite"))
    numbered = [(int(match[1]), path) for path in paths if (match := _STATE.search(path))]
    titles: dict[str, str] = {}
    names: dict[str, str] = {}
    if not numbered:
        return titles, names
    with suppress(DamagedStreamError), snapshot(max(numbered)[1]) as database:
        for column, found in (("title", titles), ("name", names)):
            if column in columns(database, "threads"):
                rows = database.execute(f"SELECT id, {column} FROM threads")
                found.update((text(thread), value) for thread, value in rows if text(value))
    return titles, names
