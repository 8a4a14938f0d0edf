"""Recovers a working folder from the lossy name that some agents give a project's logs."""

import os
import re
from contextlib import suppress
from pathlib import Path

from agentsite.readers.common.jsonl import blocks
from agentsite.readers.common.reader import FileStream

_SEPARATORS = re.compile(r"[^A-Za-z0-9]+")


def folder_behind(project: Path, log: FileStream) -> str:
    """`project` is the agent's folder for it. Empty if neither the log nor the disk tells."""
    return _folder_in_log(project.name, log) or _folder_on_disk(project.name, project.anchor)


def _folder_in_log(name: str, log: FileStream) -> str:
    """The start of a path in the log that the project's folder is named after."""
    words = _SEPARATORS.split(name.strip("-"))
    spelled = r"[^A-Za-z0-9\n\"]{1,8}".join(map(re.escape, words))
    # The first separator of a real path is a slash, which the folder's own name does not have.
    pattern = re.compile(rf"(?<![\w.-])/?(?={re.escape(words[0])}[:/\\]){spelled}(?![\w.-])", re.I)
    found = pattern.search(next(blocks(log), b"").decode(errors="replace"))
    return found[0].replace("\\\\", "\\") if found and len(words) > 1 else ""


def _folder_on_disk(name: str, anchor: str) -> str:
    """The folder on this machine that has such a name, found one level at a time."""
    wanted = f"{name.strip('-').lower()}-"
    pending = [f"{wanted[0]}:\\" if os.name == "nt" and wanted[1] == "-" else anchor]
    while pending:
        folder = pending.pop()
        with suppress(OSError), os.scandir(folder) as listing:
            for entry in sorted(listing, key=lambda entry: entry.name):
                spelled = _SEPARATORS.sub("-", f"{entry.path}-").lstrip("-").lower()
                grew = _SEPARATORS.sub("", entry.name)
                if grew and wanted.startswith(spelled) and entry.is_dir():
                    if spelled == wanted:
                        return entry.path
                    pending.append(entry.path)
    return ""
