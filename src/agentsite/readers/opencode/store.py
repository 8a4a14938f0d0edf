"""Captures sessions from the JSON files that OpenCode kept before it had a database.

They are `session/<project>/<id>.json`, `message/<session>/<id>.json` and `part/<message>/<id>.json`
in a folder named `storage`.
"""

import os
import re
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentsite.readers.common.database import json_line
from agentsite.readers.common.reader import FileStream, GeneratedStream, Stream, read_text
from agentsite.readers.common.scanner import decoded
from agentsite.readers.common.values import table, text, timestamp


def _shelf(path: str) -> str:
    parts = path.rsplit(os.sep, 4)
    return parts[2] if len(parts) == 5 and parts[1] == "storage" and path.endswith(".json") else ""


def holds(path: str) -> bool:
    return _shelf(path) in ("session", "message", "part")


def is_session(path: str) -> bool:
    return _shelf(path) == "session"


def _files(session_path: str, shelf: str, *names: str) -> list[str]:
    """Those in the first of these folders that has any. No name or link leads out of the store."""
    for name in names:
        folder = os.path.join(session_path.rsplit(os.sep, 3)[0], shelf, name)
        if re.fullmatch(r"[\w-]{1,100}", name) and not os.path.islink(folder):
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as listing:
                plain = [entry.path for entry in listing if entry.is_file(follow_symlinks=False)]
                return sorted(path for path in plain if path.endswith(".json"))
    return []


def _message_files(session_path: str) -> list[str]:
    name = Path(session_path).stem
    return _files(session_path, "message", name, name.removeprefix("ses_"))


def changing_files(session_path: str) -> list[str]:
    """A message is written again when it ends, so only the last one's parts need watching."""
    messages = _message_files(session_path)
    last = [Path(path).stem for path in messages[-1:]]
    return messages + _files(session_path, "part", *last)


def session_stream(session_path: str) -> Stream:
    return GeneratedStream(_lines, (session_path,))


def _content(path: str) -> Any:
    """A file that is not JSON is kept as text, and reported when it is read."""
    written = read_text(FileStream(path)) or ""
    return decoded(written.encode()) or written


def _lines(session_path: str) -> Generator[bytes, None, None]:
    yield json_line({"field": {"info": _content(session_path)}})
    # Ids rise with time, but wrap around.
    order = [
        (timestamp(table(table(_content(path)).get("time")).get("created")) or 0, path)
        for path in _message_files(session_path)
    ]
    kept = []
    for _, path in sorted(order):
        message, name = _content(path), Path(path).stem
        files = _files(session_path, "part", name, text(table(message).get("id")))
        kept.append(name)
        parts = [_content(each) for each in files]
        yield json_line({"item": {"id": name, "info": message, "parts": parts}})
    yield json_line({"kept": kept})
