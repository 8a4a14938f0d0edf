"""Walks folders of logs."""

import os
from collections.abc import Callable, Iterator

SKIPPED_FOLDERS = frozenset({".git", "node_modules", ".venv", "__pycache__", "tool-results"})


def files_under(
    folder: str | os.PathLike[str], unreadable: Callable[[OSError], None]
) -> Iterator[str]:
    """Every file below `folder`, in a fixed order. Linked folders are followed, each once."""
    pending = [os.fspath(folder)]
    visited = {os.path.realpath(folder)}
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            unreadable(error)
            continue
        for entry in entries:
            try:
                if entry.is_file():
                    yield entry.path
                elif entry.is_dir() and entry.name not in SKIPPED_FOLDERS:
                    if entry.is_symlink():
                        if (target := os.path.realpath(entry.path)) in visited:
                            continue
                        visited.add(target)
                    pending.append(entry.path)
            except OSError as error:
                unreadable(error)
