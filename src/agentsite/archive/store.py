"""The archive's folder: opening it, checking its files, and removing sessions for good."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from agentsite.archive.entry import FORMAT, Entry, check_format
from agentsite.archive.index import Index
from agentsite.model import Problem
from agentsite.storage import (
    SCRATCH_SUFFIX,
    fingerprint,
    load_derived,
    locked,
    replace_file,
    save_derived,
)

DAMAGED_SUFFIX = ".damaged"


def entry_signature(folder: Path, key: str, entry: Entry) -> int:
    """Changes whenever one of the entry's files does."""
    prefix = f"{folder}{os.sep}"
    names = [f"{key}.json", *(stored.file for stored in entry.streams.values())]
    return fingerprint([file_state(prefix + name) for name in names])


def file_state(path: str) -> tuple[int, int, int] | None:
    """The change time shows a rewrite that keeps both the size and the modification time."""
    try:
        state = os.stat(path)
    except OSError:
        return None
    return state.st_size, state.st_mtime_ns // 1000, state.st_ctime_ns


class Archive:
    """Get one from `open_archive`."""

    def __init__(self, folder: Path, version: int) -> None:
        self.folder = folder
        self.sessions = folder / "sessions"
        self._forgotten = folder / "forgotten"
        index = load_derived(folder / "index", Index)
        self.index = index if index and index.version == version else Index(version)

    def save_index(self) -> None:
        save_derived(self.folder / "index", self.index)

    def forgotten(self) -> set[str]:
        return set(os.listdir(self._forgotten))

    def files(self) -> dict[str, list[str]]:
        """The names in the sessions folder, by session key. Scratch files are cleared away."""
        by_key: dict[str, list[str]] = {}
        for name in os.listdir(self.sessions):
            if name.endswith(SCRATCH_SUFFIX):
                os.remove(self.sessions / name)
            elif name.endswith((".json", ".zst", DAMAGED_SUFFIX)) and not name.startswith("."):
                by_key.setdefault(name.partition(".")[0], []).append(name)
        return by_key

    def changed_entries(self, files: Mapping[str, list[str]]) -> set[str]:
        """Those that are new to the index, or whose files changed behind its back."""
        entries = self.index.entries
        return (files.keys() - entries.keys()) | {
            key
            for key, indexed in entries.items()
            if entry_signature(self.sessions, key, indexed.entry) != indexed.signature
        }

    def damage(self, files: Mapping[str, list[str]], ignored: Container[str]) -> list[Problem]:
        problems = []

        def report(name: str, message: str) -> None:
            problems.append(Problem(str(self.sessions / name), message))

        for key, names in files.items():
            if key in ignored:
                continue
            indexed = self.index.entries.get(key)
            for name in names:
                if name.endswith(DAMAGED_SUFFIX):
                    report(name, "damaged, and set aside; the session was captured again")
                elif not indexed and (name.endswith(".json") or f"{key}.json" not in names):
                    report(name, "this archive entry is damaged; its files are kept")
            for name in indexed.damaged if indexed else ():
                report(name, "this archive file is damaged or missing; what is readable is shown")
        return sorted(problems, key=lambda problem: problem.file)

    def forget(self, keys: Iterable[str]) -> None:
        """The markers come first, so that the next run completes an interrupted removal."""
        keys = list(keys)
        for key in keys:
            replace_file(self._forgotten / key, b"", durable=True)
        files = self.files()
        for key in keys:
            for name in files.get(key, ()):
                os.remove(self.sessions / name)
            self.index.entries.pop(key, None)
        self.save_index()


def holds_history(folder: Path) -> bool:
    return any(
        os.path.isdir(folder / name) and os.listdir(folder / name)
        for name in ("sessions", "forgotten")
    )


@contextmanager
def open_archive(folder: Path, version: int, on_wait: Callable[[], None]) -> Iterator[Archive]:
    """Create or open the archive, for this process alone. `version` is that of the code."""
    marker = folder / "archive.json"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(folder / "lock", on_wait):
        try:
            check_format(marker.read_bytes(), marker)
        except (FileNotFoundError, msgspec.MsgspecError):
            # Every entry names its format too, so a lost marker cannot hide a newer one.
            folder.chmod(0o700)
            replace_file(marker, msgspec.json.encode({"format": FORMAT}), durable=True)
        for name in ("sessions", "forgotten"):
            (folder / name).mkdir(mode=0o700, exist_ok=True)
        yield Archive(folder, version)
