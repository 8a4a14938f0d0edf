"""Owns the output folder: stale files go, and files that agentsite did not write stay."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from agentsite.errors import AgentsiteError
from agentsite.output.writer import JOURNAL_PREFIX, STATE_FOLDER, FolderWriter, Written
from agentsite.storage import load_derived, locked, replace_file, save_derived

LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
_GITIGNORE = b"# This site holds transcripts. Keep them out of the repository.\n*\n"
# The manifest may have come with a stranger's repository, so it cannot name anything outside.
_OWNABLE = re.compile(r"(?:\w[\w.@+~-]*/)*(?:\w[\w.@+~-]*|\.gitignore)")


class Group(Struct, array_like=True, gc=False):
    """Files that are made together, and a fingerprint of what they were made from."""

    fingerprint: int
    files: dict[str, Written]


class _State(Struct):
    groups: dict[str, Group] = {}
    memo: bytes = b""


def holds_site(folder: Path) -> bool:
    """Raises an error if the folder holds something else."""
    if (folder / STATE_FOLDER).is_dir() and not (folder / STATE_FOLDER).is_symlink():
        return True
    if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - LITTER):
        raise AgentsiteError(
            f"{folder} is not empty and was not made by agentsite. Choose another folder with -o."
        )
    return False


class OutputFolder:
    """Get one from `claim`. A build keeps or replaces each group, and then commits."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._own = folder / STATE_FOLDER
        state = load_derived(self._own / "state", _State) or _State()
        # For the build's own use: stored with the groups, and lost with them.
        self.memo = state.memo
        self._before = state
        self._groups: dict[str, Group] = {}
        self._leftovers = [
            self._own / name
            for name in os.listdir(self._own)
            if name not in ("state", "manifest.txt", "lock")
        ]
        # Every file that is ours, and what it holds if that is certain.
        self.previous = self._survey(state)

    def _survey(self, state: _State) -> dict[str, Written | None]:
        journals = [path for path in self._leftovers if path.name.startswith(JOURNAL_PREFIX)]
        disturbed = {path for journal in journals for path in _listed(journal)}
        owned = filter(_OWNABLE.fullmatch, [*_listed(self._own / "manifest.txt"), *disturbed])
        previous: dict[str, Written | None] = dict.fromkeys(owned)
        inside = os.path.realpath(self.folder)
        for parent in {path.rpartition("/")[0] for path in previous}:
            if os.path.realpath(self.folder / parent) != os.path.normpath(f"{inside}/{parent}"):
                raise AgentsiteError(
                    f"{self.folder / parent} is a link. Remove it and build again."
                )
        prefix = f"{self.folder}{os.sep}"
        for group in state.groups.values():
            for path, written in group.files.items():
                if path in previous and path not in disturbed:
                    with suppress(OSError):
                        if os.stat(prefix + path).st_size == written.size:
                            previous[path] = written
        return previous

    def is_intact(self, name: str, fingerprint: int | None = None) -> bool:
        group = self._before.groups.get(name)
        if not group or fingerprint not in (None, group.fingerprint):
            return False
        return all(self.previous.get(path) == written for path, written in group.files.items())

    def keep(self, name: str) -> None:
        if name not in self._groups:
            self._groups[name] = self._before.groups[name]

    def replace(self, name: str, fingerprint: int, files: dict[str, Written]) -> None:
        self._groups[name] = Group(fingerprint, files)

    def writer(self, name: str, fingerprint: int = 0) -> FolderWriter:
        """Start a group afresh."""
        writer = FolderWriter(self.folder, self.previous)
        self.replace(name, fingerprint, writer.files)
        return writer

    def commit(self) -> Mapping[str, Written]:
        """Remove what no group holds any longer, and return the site's files."""
        files = {
            path: each for group in self._groups.values() for path, each in group.files.items()
        }
        state = _State(self._groups, self.memo)
        if state == self._before and files == self.previous and not self._leftovers:
            return files
        stale = self.previous.keys() - files.keys()
        for path in stale:
            with suppress(FileNotFoundError, IsADirectoryError):
                os.remove(self.folder / path)
        parents = {parent for path in stale for parent in Path(path).parents[:-1]}
        for parent in sorted(parents, reverse=True):
            with suppress(OSError):
                os.rmdir(self.folder / parent)
        save_derived(self._own / "state", state)
        replace_file(self._own / "manifest.txt", "".join(f"{p}\n" for p in sorted(files)).encode())
        for name in set(os.listdir(self._own)) - {"state", "manifest.txt", "lock"}:
            os.remove(self._own / name)
        return files


def _listed(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8", errors="replace").splitlines()
    except FileNotFoundError:
        return []


@contextmanager
def claim(folder: Path, on_wait: Callable[[], None]) -> Iterator[OutputFolder]:
    existed, was_site = folder.exists(), holds_site(folder)
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        with locked(folder / STATE_FOLDER / "lock", on_wait):
            output = OutputFolder(folder)
            # This comes first, so that even an interrupted build cannot be committed by accident.
            output.writer("gitignore").write(".gitignore", _GITIGNORE)
            yield output
    except AgentsiteError:
        if not was_site and set(os.listdir(folder)) - LITTER == {STATE_FOLDER, ".gitignore"}:
            _unclaim(folder, remove=not existed)
        raise


def _unclaim(folder: Path, remove: bool) -> None:
    import shutil

    shutil.rmtree(folder / STATE_FOLDER)
    (folder / ".gitignore").unlink()
    if remove:
        folder.rmdir()
