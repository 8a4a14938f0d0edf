"""Zstandard, which joined the standard library in Python 3.14."""

import io
import os
import sys
from typing import Any

from agentsite.errors import DamagedStreamError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Far above any real log, and the end of a file made to expand without limit.
EXPANDED_LIMIT = 16 * 2**30
# Real logs expand about tenfold. The archive's own files, of known length, may do so any number.
_RATIO_LIMIT = 1000
ALWAYS_EXPANDED = 2**22
_BLOCK = 2**18
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


def compressor() -> zstd.ZstdCompressor:
    return zstd.ZstdCompressor(options=_OPTIONS)


def compress(data: bytes) -> bytes:
    return zstd.compress(data, options=_OPTIONS)


def decompress(data: bytes) -> bytes:
    try:
        return zstd.decompress(data)
    except zstd.ZstdError:
        raise DamagedStreamError("the compressed data is damaged") from None


def open_frames(path: str, length: int | None = None) -> io.BufferedIOBase:
    """The content of the frames in the first `length` bytes of a file."""
    return io.BufferedReader(_Frames(path, length), _BLOCK)


class _Frames(io.RawIOBase):
    """Unlike `ZstdFile`, this can stop short of the file's end, where an append may be torn."""

    def __init__(self, path: str, length: int | None) -> None:
        self._file = open(path, "rb", buffering=0)  # noqa: SIM115
        self._left = os.fstat(self._file.fileno()).st_size if length is None else length
        self._frame: zstd.ZstdDecompressor | None = None
        self._expanded = 0
        self._plausible = self._left * _RATIO_LIMIT + ALWAYS_EXPANDED if length is None else None

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            compressed = b""
            if self._frame is None or self._frame.eof:
                compressed = self._frame.unused_data if self._frame else b""
                if not compressed and not self._left:
                    return 0
                self._frame = zstd.ZstdDecompressor()
            if self._frame.needs_input and not compressed:
                compressed = self._file.read(min(self._left, _BLOCK))
                self._left -= len(compressed)
                if not compressed:
                    raise DamagedStreamError("the compressed data is cut off")
            try:
                data = self._frame.decompress(compressed, len(buffer))
            except zstd.ZstdError:
                raise DamagedStreamError("the compressed data is damaged") from None
        self._expanded += len(data)
        if self._expanded > EXPANDED_LIMIT:
            raise DamagedStreamError(f"it expands past the limit of {EXPANDED_LIMIT >> 30} GB")
        if self._plausible and self._expanded > self._plausible:
            raise DamagedStreamError(f"it expands to over {_RATIO_LIMIT:,} times its size")
        buffer[: len(data)] = data
        return len(data)
