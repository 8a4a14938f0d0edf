"""Writes a site's files, leaving alone those that have not changed."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import xxhash
from msgspec import Struct

from agentsite.errors import AgentsiteError

STATE_FOLDER = ".agentsite"
JOURNAL_PREFIX = "journal-"


class Writer(Protocol):
    """Where pages, chunks and assets go. `path` is relative to the site and uses `/`."""

    def write(self, path: str, data: bytes) -> None: ...


class Written(Struct, array_like=True, frozen=True, gc=False):
    digest: int
    size: int


class FolderWriter:
    """Writes into the output folder, and records what it wrote in `files`.

    Each path goes into a journal before its file is touched, so that the next build owns whatever
    a killed one left behind.
    """

    def __init__(self, folder: Path, previous: Mapping[str, Written | None]) -> None:
        self.files: dict[str, Written] = {}
        self._folder = folder
        self._previous = previous
        thread = threading.get_native_id()  # unique across processes too
        self._scratch = os.path.join(folder, STATE_FOLDER, f"scratch-{thread}")
        self._journal = os.path.join(folder, STATE_FOLDER, f"{JOURNAL_PREFIX}{thread}")

    def write(self, path: str, data: bytes) -> None:
        written = Written(xxhash.xxh3_64_intdigest(data), len(data))
        own = path in self.files or path in self._previous
        unchanged = written == (self.files.get(path) or self._previous.get(path))
        self.files[path] = written
        if unchanged:
            return
        target = os.path.join(self._folder, path)
        if not own and os.path.lexists(target):
            self._accept_existing(target, data)
            return
        with open(self._journal, "ab", buffering=0) as journal:
            journal.write(f"{path}\n".encode())
        with open(self._scratch, "wb") as scratch:
            scratch.write(data)
        try:
            os.replace(self._scratch, target)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.replace(self._scratch, target)

    def _accept_existing(self, target: str, data: bytes) -> None:
        # Files named by their content, such as images, are written by every family that has them.
        if not os.path.isfile(target) or Path(target).read_bytes() != data:
            raise AgentsiteError(
                f"{target} was not made by agentsite, and the site needs that name. Move it away."
            )
