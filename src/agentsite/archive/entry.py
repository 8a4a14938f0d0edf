"""The description of one archived session, as stored in its `.json` file."""

import io
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from agentsite.errors import AgentsiteError, DamagedStreamError
from agentsite.readers.common.projects import Checkout
from agentsite.readers.common.reader import Capture, Head

FORMAT = 1


class Extent(Struct, frozen=True):
    """Uncompressed bytes: how many, and their XXH3-128 hash."""

    size: int
    hash: str


class Stored(Struct, frozen=True, omit_defaults=True):
    file: str
    # How much of the file is valid. More may follow, from an append that was cut short.
    length: int
    content: Extent


class Entry(Struct, kw_only=True, omit_defaults=True):
    format: int
    head: Head
    source: str
    machine: str | None = None
    # Added by `import`, so it was never expected to stay at `source`.
    imported: bool = False
    checkout: Checkout | None = None
    streams: dict[str, Stored]
    # Files that hold what a rewritten log replaced. They are kept, and not shown.
    superseded: list[str] = []

    def capture(self, folder: Path) -> Capture:
        streams = {name: ArchivedStream.of(folder, stored) for name, stored in self.streams.items()}
        return Capture(self.head, self.source, streams)


class ArchivedStream(Struct, frozen=True):
    path: str
    length: int

    @classmethod
    def of(cls, folder: Path, stored: Stored) -> "ArchivedStream":
        return cls(os.path.join(folder, stored.file), stored.length)

    def open(self) -> io.BufferedIOBase:
        from agentsite.zstd import open_frames

        try:
            return open_frames(self.path, self.length)
        except FileNotFoundError:
            raise DamagedStreamError("its file in the archive is missing") from None


class _Versioned(Struct):
    format: int


def check_format(data: bytes, path: Path) -> None:
    """Raises a `DecodeError` if `data` names no format."""
    found = msgspec.json.decode(data, type=_Versioned).format
    if found > FORMAT:
        raise AgentsiteError(
            f"{path} has archive format {found}, and this agentsite reads up to {FORMAT}. "
            "Upgrade agentsite. The archive was not changed."
        )


def read_entry(path: Path) -> Entry:
    """Raises a `ValueError` if the file is damaged."""
    data = path.read_bytes()
    try:
        check_format(data, path)
        entry = msgspec.json.decode(data, type=Entry)
    except msgspec.MsgspecError as error:
        raise ValueError(str(error)) from None
    names = [stored.file for stored in entry.streams.values()]
    own = all(name.startswith(f"{path.stem}.") and Path(name).name == name for name in names)
    if entry.head.key != path.stem or not own:
        raise ValueError("it describes another session's files")
    return entry
