"""Puts a finished export where the user asked, without destroying anything else."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from agentsite.errors import AgentsiteError
from agentsite.readers.portable import is_portable
from agentsite.storage import SCRATCH_SUFFIX

# A link definition, which no renderer shows.
MARKDOWN_MARKER = "[//]: # (agentsite export)"
# As in templates/packed/shell.html.
_HTML_MARKER = b'<meta name="generator" content="agentsite export">'


def check_replaceable(target: Path, force: bool) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise AgentsiteError(f"{target} is not a file. Choose another name with -o.")
    with open(target, "rb") as file:
        start = file.read(400)
    marked = start.startswith(MARKDOWN_MARKER.encode()) or _HTML_MARKER in start
    if start and not (force or marked or is_portable(start)):
        raise AgentsiteError(
            f"{target} exists and is not an export. Choose another name, or pass --force."
        )


def place(staged: Path, target: Path) -> None:
    """An interruption leaves the old file or the new one, never half of either."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".agentsite-{os.getpid()}{SCRATCH_SUFFIX}")
    try:
        shutil.copyfile(staged, scratch)
        os.replace(scratch, target)
    finally:
        with suppress(FileNotFoundError):
            scratch.unlink()
