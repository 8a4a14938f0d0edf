"""Stores one stream of a session, never overwriting what an entry already points to."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import IO

import xxhash

from agentsite import zstd
from agentsite.archive.entry import ArchivedStream, Extent, Stored
from agentsite.archive.merge import Identify, merged
from agentsite.errors import DamagedStreamError
from agentsite.readers.common.reader import READ_BUFFER, FileStream, Stream
from agentsite.storage import SCRATCH_SUFFIX


class StreamStore:
    def __init__(
        self, folder: Path, key: str, durable: bool, report: Callable[[str], None]
    ) -> None:
        # Files that were replaced but must stay, and files that a newer one wholly contains.
        self.superseded: list[str] = []
        self.redundant: list[str] = []
        self._folder = folder
        self._names = (f"{key}.{number}.zst" for number in count(1))
        self._key = key
        self._durable = durable
        self._report = report

    def update(self, old: Stored | None, live: Stream, identify: Identify | None) -> Stored:
        """Bring `old` up to date. Records are merged; with no `identify` the stream is replaced."""
        if old is None:
            return self.write(self._blocks(live))
        digest = xxhash.xxh3_128()
        blocks = self._blocks(live)
        size, tail = 0, b""
        for block in blocks:
            within = old.content.size - size
            digest.update(block[:within])
            size += min(len(block), within)
            if tail := block[within:]:
                break
        start = Extent(size, digest.hexdigest())
        if start == old.content:
            return self._append(old, chain([tail], blocks), digest) if tail else old
        archived = ArchivedStream.of(self._folder, old)
        # Looking at the old copy spares a merge when the log was only cut short.
        if size < old.content.size and extent_of(archived, size) == start:
            return old
        if identify is None:
            self.superseded.append(old.file)
            return self.write(self._blocks(live))
        self.redundant.append(old.file)
        return self.merge(archived, live, identify)

    def merge(self, old: Stream, live: Stream, identify: Identify) -> Stored:
        # The merge reads the log more than once, so it needs a copy that holds still.
        snapshot = self.write(self._blocks(live))
        self.redundant.append(snapshot.file)
        frame, replaced = zstd.compressor(), []
        stored = self.write(
            merged(
                old,
                ArchivedStream.of(self._folder, snapshot),
                identify,
                lambda line: replaced.append(frame.compress(line)),
            )
        )
        if replaced:
            scratch = self._scratch()
            with open(scratch, "wb") as file:
                self._finish(file, b"".join([*replaced, frame.flush()]))
            self.superseded.append(self._name(scratch))
        return stored

    def write(self, blocks: Iterable[bytes]) -> Stored:
        digest = xxhash.xxh3_128()
        with open(scratch := self._scratch(), "wb") as file:
            size = self._write_frame(file, blocks, digest)
            length = file.tell()
        return Stored(self._name(scratch), length, Extent(size, digest.hexdigest()))

    def _append(self, old: Stored, blocks: Iterable[bytes], digest: xxhash.xxh3_128) -> Stored:
        with open(self._folder / old.file, "r+b") as file:
            file.truncate(file.seek(old.length))
            size = old.content.size + self._write_frame(file, blocks, digest)
            return Stored(old.file, file.tell(), Extent(size, digest.hexdigest()))

    def _write_frame(
        self, file: IO[bytes], blocks: Iterable[bytes], digest: xxhash.xxh3_128
    ) -> int:
        frame, size = zstd.compressor(), 0
        for block in blocks:
            digest.update(block)
            size += len(block)
            file.write(frame.compress(block))
        self._finish(file, frame.flush())
        return size

    def _finish(self, file: IO[bytes], data: bytes) -> None:
        file.write(data)
        if self._durable:
            file.flush()
            os.fsync(file.fileno())

    def _scratch(self) -> str:
        return os.path.join(self._folder, f"{self._key}.zst{SCRATCH_SUFFIX}")

    def _name(self, scratch: str) -> str:
        name = next(name for name in self._names if not os.path.lexists(self._folder / name))
        os.replace(scratch, self._folder / name)
        return name

    def _blocks(self, live: Stream) -> Iterator[bytes]:
        """Of a damaged or unreadable file, what can be read is kept."""
        try:
            yield from blocks_of(live)
        except DamagedStreamError as error:
            self._report(str(error))
        except FileNotFoundError:
            raise
        except OSError as error:
            name = f"{os.path.basename(live.path)}: " if isinstance(live, FileStream) else ""
            self._report(f"{name}{error.strerror or error}")


def blocks_of(stream: Stream) -> Iterator[bytes]:
    with stream.open() as file:
        # One underlying read at a time, so that an error loses nothing that came before it.
        while block := file.read1(READ_BUFFER):
            yield block


def extent_of(stream: Stream, limit: int | None = None) -> Extent | None:
    """Of the stream, or of its first `limit` bytes. None if it is damaged."""
    digest, size = xxhash.xxh3_128(), 0
    try:
        for block in blocks_of(stream):
            block = block if limit is None else block[: limit - size]
            digest.update(block)
            size += len(block)
            if size == limit:
                break
    except DamagedStreamError:
        return None
    return Extent(size, digest.hexdigest())
