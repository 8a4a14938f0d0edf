"""Captures a web chat's data export: a list of conversations, in a zip or already unpacked.

A zip is read in place, and no name inside it is ever used as a path. Because it cannot be read from
the middle, one pass copies each conversation, compressed, to a private temporary file.
"""

import io
import os
import re
import struct
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import xxhash
from msgspec import Struct

from agentsite import zstd
from agentsite.errors import DamagedStreamError
from agentsite.readers.common.database import json_line
from agentsite.readers.common.reader import (
    READ_BUFFER,
    FileStream,
    GeneratedStream,
    Record,
    Stream,
    UnsupportedLogError,
)
from agentsite.readers.common.scanner import Scanner, decoded, leading_fields
from agentsite.readers.common.values import table

UNPACKED_LIMIT = 16 * 2**30
ATTACHMENT_LIMIT = 64 * 2**20
_LIST_NAME = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ValueError,
    struct.error,
)
_LOCAL_HEADER = struct.Struct("<26xHH")
_ENCRYPTED = 1


@contextmanager
def _zip_damage() -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS:
        raise DamagedStreamError("the zip is damaged or cut short") from None


def _members(path: str) -> list[zipfile.ZipInfo]:
    with _zip_damage(), zipfile.ZipFile(path) as archive:
        return [each for each in archive.infolist() if not each.filename.startswith("__MACOSX/")]


def _obstacle(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & _ENCRYPTED:
        return "the zip is encrypted"
    # Other methods can expand without bound in a single read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "the zip uses a kind of compression that exports do not"
    return None


def member_bytes(path: str, member: zipfile.ZipInfo) -> Generator[bytes, None, None]:
    """Goes straight to the member: opening the zip would read its whole index for each image."""
    if obstacle := _obstacle(member):
        raise UnsupportedLogError(obstacle)
    with _zip_damage(), open(path, "rb") as file:
        file.seek(max(member.header_offset, 0))
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), os.SEEK_CUR)
        with zipfile.ZipExtFile(file, "r", member) as content:
            while block := content.read(READ_BUFFER):
                yield block


def _is_zip(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _lists(path: str) -> list[Stream]:
    if not _is_zip(path):
        return [FileStream(path)]
    members = [member for member in _members(path) if _LIST_NAME.search(member.filename)]
    if sum(member.file_size for member in members) > UNPACKED_LIMIT:
        raise UnsupportedLogError(f"its conversations are over {UNPACKED_LIMIT >> 30} GB unpacked")
    return [GeneratedStream(member_bytes, (path, member)) for member in members]


def zipped_fields(path: str) -> Record:
    """The first members of the first conversation in a zip."""
    for member in _members(path):
        if _LIST_NAME.search(member.filename):
            with GeneratedStream(member_bytes, (path, member)).open() as file:
                return leading_fields(file.read(READ_BUFFER))
    return {}


def export_files(path: str) -> dict[str, Stream]:
    """The other files of an export that can be read, by the last part of their names."""
    if _is_zip(path):
        return {
            member.filename.rpartition("/")[2]: GeneratedStream(member_bytes, (path, member))
            for member in _members(path)
            if member.file_size <= ATTACHMENT_LIMIT and not _obstacle(member)
        }
    # An unpacked export keeps them beside the list, or up to two folders down.
    files: dict[str, Stream] = {}
    folders = [(os.path.dirname(path), 0)]
    for folder, depth in folders:
        with suppress(OSError), os.scandir(folder) as listing:
            for entry in sorted(listing, key=lambda entry: entry.name):
                if entry.is_dir(follow_symlinks=False) and depth < 2:
                    folders.append((entry.path, depth + 1))
                elif entry.name.startswith("file") and _is_attachable(entry):
                    files[entry.name] = FileStream(entry.path)
    return files


def _is_attachable(entry: os.DirEntry[str]) -> bool:
    return entry.is_file(follow_symlinks=False) and entry.stat().st_size <= ATTACHMENT_LIMIT


class _Staging:
    """A temporary file that lasts as long as this object does in the process that made it."""

    def __init__(self) -> None:
        self.descriptor, self.path = tempfile.mkstemp(prefix="agentsite-")
        weakref.finalize(self, _remove, self.path, os.getpid())

    def __fspath__(self) -> str:
        return self.path

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (self.path,)


def _remove(path: str, owner: int) -> None:
    with suppress(OSError):
        if os.getpid() == owner:
            os.remove(path)


class Staged(Struct, frozen=True):
    """One conversation as JSON Lines: `{"field": its own members}`, then `{"item": message}`."""

    file: os.PathLike[str] | str
    offset: int
    length: int
    list_name: str

    def open(self) -> io.BufferedIOBase:
        with open(self.file, "rb") as file:
            file.seek(self.offset)
            conversation = dict(table(decoded(zstd.decompress(file.read(self.length)))))
        listed = conversation.pop(self.list_name, None)
        messages = (
            listed.values() if type(listed) is dict else listed if type(listed) is list else ()
        )
        parts = [{"field": conversation}, *({"item": message} for message in messages)]
        return io.BytesIO(b"".join(map(json_line, parts)))


class Exported(Struct):
    # Right in its structure and its ASCII only; see `Scanner`.
    outline: Record
    raw: bytes
    lines: Stream
    stamp: str


def conversations(path: str, list_name: str) -> Iterator[Exported]:
    """`list_name` is the member that holds a conversation's messages."""
    staging = _Staging()
    with open(staging.descriptor, "wb") as staged:
        for stream in _lists(path):
            with stream.open() as file:
                scanner = Scanner(file)
                for value, raw in scanner.entries() if scanner.next_is("[") else [scanner.value()]:
                    offset = staged.tell()
                    lines = Staged(staging, offset, staged.write(zstd.compress(raw)), list_name)
                    staged.flush()
                    yield Exported(table(value), raw, lines, xxhash.xxh3_64_hexdigest(raw))
