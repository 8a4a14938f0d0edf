"""Waits for a reason to build again."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import watchfiles

# A build also runs this often by itself: a session goes idle, or a new folder appears, unannounced.
_PULSE_SECONDS = 15


class Watcher:
    def __init__(self, ignored: Iterable[Path]) -> None:
        self._ignored = tuple(f"{os.path.realpath(folder)}{os.sep}" for folder in ignored)
        self._poked = threading.Event()

    def poke(self) -> None:
        """Ask for a build, from any thread."""
        self._poked.set()

    def changes(self, places: Callable[[], Iterable[str | Path]]) -> Iterator[None]:
        """Yields whenever one of `places` may have changed. They are asked for anew each time."""

        def existing() -> set[str]:
            return {os.path.realpath(place) for place in places() if os.path.exists(place)}

        while True:
            watched = existing()
            # The first tick catches whatever changed before the watch began.
            due = 0.0
            for changed in self._ticks(watched):
                if changed or self._poked.is_set() or time.monotonic() >= due:
                    self._poked.clear()
                    yield
                    due = time.monotonic() + _PULSE_SECONDS
                    if existing() != watched:
                        break

    def _ticks(self, watched: set[str]) -> Iterator[bool]:
        """Several times a second: whether anything changed."""
        try:
            for changes in watchfiles.watch(
                *watched,
                watch_filter=self._matters,
                debounce=400,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield bool(changes)
        except OSError:
            # A folder has just gone, or the system has no watches left.
            self._poked.wait(2)
            yield True

    def _matters(self, _change: watchfiles.Change, path: str) -> bool:
        # Merely reading a SQLite database touches its -shm file.
        return not (f"{path}{os.sep}".startswith(self._ignored) or path.endswith("-shm"))
