"""Files that a killed process cannot leave half written, locks, and temporary folders."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import msgspec
import xxhash

Value = TypeVar("Value")
SCRATCH_SUFFIX = ".scratch"


def fingerprint(*values: Any) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.msgpack.encode(values, enc_hook=str))


def replace_file(path: Path, data: bytes, durable: bool = False) -> None:
    """The caller holds the folder's lock. `durable` makes the file survive a power cut too."""
    scratch = f"{path}{SCRATCH_SUFFIX}"
    with open(scratch, "wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    os.replace(scratch, path)


def save_derived(path: Path, value: Any) -> None:
    data = msgspec.msgpack.encode(value)
    replace_file(path, xxhash.xxh3_64_digest(data) + data)


def load_derived(path: Path, kind: type[Value]) -> Value | None:
    """What `save_derived` wrote, or None if it is missing, damaged or of another shape."""
    try:
        stored = memoryview(path.read_bytes())
        if xxhash.xxh3_64_digest(stored[8:]) == stored[:8]:
            return msgspec.msgpack.decode(stored[8:], type=kind)
    except (OSError, msgspec.MsgspecError):
        pass
    return None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that only its owner can enter."""
    with TemporaryDirectory(prefix="agentsite-") as name:
        yield Path(name)


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold a lock that the system releases when the process ends, however it ends."""
    with open(path, "ab") as file:
        if not _try_lock(file.fileno()):
            on_wait()
            while not _try_lock(file.fileno()):
                time.sleep(0.05)
        yield


def _try_lock(descriptor: int) -> bool:
    # The filelock package would add a quarter to the time of a build with nothing to do.
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
