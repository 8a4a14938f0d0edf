"""Tells who is at the other end of a loopback connection, where the system says: on Linux."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def is_other_user(client_port: int, server_port: int) -> bool:
    """Root is not, as it can read the files anyway, and relays Windows' connections into WSL."""
    if sys.platform == "linux":
        ends = f":{client_port:04X}", f":{server_port:04X}"
        for _, local, remote, _, _, _, _, user, _, inode, *_ in _sockets():
            if (local[-5:], remote[-5:]) == ends:
                # A socket that its owner has closed has no inode, and is listed as root's.
                return inode == "0" or int(user) not in (0, os.getuid())
    return False


def _sockets() -> Iterator[list[str]]:
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            yield from map(str.split, Path("/proc/net", table).read_text("ascii").splitlines()[1:])
