"""What a reader is, and the values that pass between it and the archive."""

import importlib
import io
import os
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from agentsite.errors import DamagedStreamError
from agentsite.model import Session, Spool, session_key
from agentsite.model.steps import SessionKey

if TYPE_CHECKING:
    from agentsite.readers.common.sample import Sample

Record = dict[str, Any]
GuideKind = Literal["instructions", "memory", "skills", "rules", "settings"]
READ_BUFFER = 2**18
# The reader of sessions that agentsite exported. It is no agent.
PORTABLE = "portable"
_SIDECAR_BUFFERS = 1024  # 256 MB


class Stream(Protocol):
    """Bytes that can be read again, from a live log or from the archive."""

    def open(self) -> io.BufferedIOBase: ...


class FileStream(Struct, frozen=True):
    path: str

    def open(self) -> io.BufferedIOBase:
        if self.path.lower().endswith(".zst"):
            from agentsite.zstd import open_frames

            return open_frames(self.path)
        return io.BufferedReader(io.FileIO(self.path), READ_BUFFER)


class BytesStream(Struct, frozen=True):
    data: bytes

    def open(self) -> io.BufferedIOBase:
        return io.BytesIO(self.data)


class ComputedStream(Struct, frozen=True):
    """Bytes that a module-level function makes when they are needed, such as a session's rows."""

    make: Callable[..., bytes]
    arguments: tuple[Any, ...]

    def open(self) -> io.BufferedIOBase:
        return io.BytesIO(self.make(*self.arguments))


class GeneratedStream(Struct, frozen=True):
    """Like `ComputedStream`, in pieces. What comes before a `DamagedStreamError` is kept."""

    make: Callable[..., Generator[bytes, None, None]]
    arguments: tuple[Any, ...]

    def open(self) -> io.BufferedIOBase:
        return io.BufferedReader(_Pieces(self.make(*self.arguments)), READ_BUFFER)


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Generator[bytes, None, None]) -> None:
        self._pieces = pieces
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(filter(None, self._pieces), b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size

    def close(self) -> None:
        self._pieces.close()
        super().close()


def read_text(stream: Stream) -> str | None:
    """A sidecar's text, or None if it is damaged or over the limit."""
    with suppress(DamagedStreamError), stream.open() as file:
        data = b"".join(islice(iter(partial(file.read, READ_BUFFER), b""), _SIDECAR_BUFFERS))
        if not file.read(1):
            return data.decode("utf-8-sig", errors="replace")
    return None


class Source(Struct):
    """A log on disk, with everything else that its sessions depend on."""

    path: str
    sidecars: dict[str, FileStream | BytesStream] = {}
    # Files that are not captured as they are, and whose change is a change of this source.
    related: list[str] = []
    # Shared files, such as an index of titles, whose part in this source is already in a sidecar.
    consulted: list[str] = []

    def files(self) -> list[str]:
        sidecars = [each.path for each in self.sidecars.values() if isinstance(each, FileStream)]
        return [self.path, *sidecars, *self.related]


class Copy(Struct, kw_only=True, omit_defaults=True, frozen=True):
    """What a portable session says of itself, where a log's head and folder would tell."""

    key: SessionKey
    parent: SessionKey | None = None
    project: str | None = None
    root: str | None = None
    worktree: str | None = None
    machine: str | None = None
    # Of two copies of a session, the greater is kept.
    fullness: tuple[float, ...]


class Head(Struct, kw_only=True, omit_defaults=True, frozen=True):
    """What the start of a log says about its session."""

    agent: str
    id: str
    # The session that a subagent belongs to.
    parent_id: str | None = None
    # Set where `id` is unique only among one parent's subagents.
    scoped: bool = False
    cwd: str | None = None
    # The name of the repository at its remote, where the log records one.
    remote_name: str | None = None
    # Set for a portable session, whose `agent` is that of its original.
    copy: Copy | None = None

    @property
    def reader(self) -> str:
        return PORTABLE if self.copy else self.agent

    @property
    def key(self) -> SessionKey:
        if self.copy:
            return self.copy.key
        return session_key(self.agent, f"{self.parent_id}/{self.id}" if self.scoped else self.id)

    @property
    def parent(self) -> SessionKey | None:
        if self.copy:
            return self.copy.parent
        return session_key(self.agent, self.parent_id) if self.parent_id else None


class Capture(Struct):
    """One session's bytes, by name. A name ending in `.jsonl` holds records, one to a line."""

    head: Head
    source: str
    streams: Mapping[str, Stream]
    # In a source of many sessions: changes whenever this one does, so that the others are skipped.
    stamp: str = ""


class Links(NamedTuple):
    """The ids that relate a capture to others."""

    # Captures that have one of these in common are read together, as a family.
    ties: Iterable[bytes]
    # Text that describes whichever capture holds the record with that id.
    notes: Mapping[bytes, str] = {}
    records: Iterable[bytes] = ()
    # More ties, as the archive's index holds them.
    hashed_ties: Iterable[int] = ()


def tied_by(*ids: str | None) -> Links:
    return Links([each.encode(errors="replace") for each in ids if each])


class Family(NamedTuple):
    captures: Sequence[Capture]
    # The notes that any capture has for each of these.
    notes: Mapping[str, str]
    spool: Spool


class Guide(NamedTuple):
    """A file that may instruct the agent or, for skills, a folder of `NAME/SKILL.md` files."""

    kind: GuideKind
    folder: str
    # Inside the folder, with forward slashes.
    name: str
    # Of settings in JSON or TOML: the dotted keys that may be shown. Others can hold credentials.
    keys: Sequence[str] = ()


def guides_in(
    folder: str | os.PathLike[str], kind: GuideKind, *names: str, keys: Sequence[str] = ()
) -> list[Guide]:
    return [Guide(kind, os.fspath(folder), name, keys) for name in names]


class UnsupportedLogError(Exception):
    """Raised by `capture` for a log that is known and cannot be read. The message says why."""


def _without_sidecars(paths: Iterable[str]) -> Iterable[Source]:
    return map(Source, paths)


def _link_to_parent(capture: Capture) -> Links:
    return tied_by(capture.head.id, capture.head.parent_id)


class Reader(NamedTuple):
    id: str
    label: str
    # The folders or files to look in, given the home folder and the environment.
    roots: Callable[[Path, Mapping[str, str]], list[Path]]
    # Whether a file in one of those folders is a log, by its path.
    is_log: Callable[[str], bool]
    # Whether a file from anywhere is this agent's log.
    sniff: Callable[["Sample"], bool]
    capture: Callable[[Source], Iterable[Capture]]
    # Sessions with parents and fork sources first. Shared history is kept by its owner alone.
    read: Callable[[Family], list[Session]]
    # Finds each log's sidecars.
    gather: Callable[[Iterable[str]], Iterable[Source]] = _without_sidecars
    link: Callable[[Capture], Links] = _link_to_parent
    # What stays the same about a record when its log is rewritten. None compares whole records.
    identify: Callable[[Record], Hashable | None] = lambda record: None
    # How the names of its logs end, in lower case. In a user's folder, only these are looked at.
    endings: tuple[str, ...] = (".jsonl",)
    # So is any file below a folder of this name, for logs whose ending says too little.
    telltale_folder: str = ""
    # The files that instruct the agent: those of a project's folder, or with None its global ones.
    guides: Callable[[Path, Mapping[str, str], str | None], Iterable[Guide]] = lambda *_: ()
    # The logs of a session's subagents, for when the user names only the session's own.
    subagent_logs: Callable[[str], Iterable[str]] = lambda path: ()


def reading_in(module: str) -> Callable[[Family], list[Session]]:
    """A module's `read_family`, imported on first use: most builds need few readers, or none."""

    def read(family: Family) -> list[Session]:
        sessions: list[Session] = importlib.import_module(module).read_family(family)
        return sessions

    return read
