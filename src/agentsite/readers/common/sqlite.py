"""Opens another program's SQLite database without changing anything beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_LOCK_WAIT_SECONDS = 2


@contextmanager
def read_only(path: str) -> Iterator[sqlite3.Connection]:
    # Read-only mode sees rows still in the write-ahead log, but would create that log if missing.
    in_use = any(os.path.exists(path + suffix) for suffix in ("-wal", "-journal"))
    address = f"{Path(path).absolute().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"
    with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        yield database
