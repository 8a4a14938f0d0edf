"""Data for the browser, as scripts: `fetch()` fails on file://, and a script element does not."""

import binascii
import re

import deflate
import msgspec

from agentsite.output.writer import Writer

# Level 6 takes over twice as long, for 9% less.
DEFAULT_LEVEL = 1

_NAME = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*", re.ASCII)


def chunk_path(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError(f"not a chunk name: {name!r}")
    return f"chunks/{name}.js"


def write_chunk(writer: Writer, name: str, value: object, level: int = DEFAULT_LEVEL) -> None:
    """Write what `Chunks.load(name)` gives. `value` is anything that msgspec encodes as JSON."""
    write_bytes_chunk(writer, name, msgspec.json.encode(value), level)


def write_bytes_chunk(writer: Writer, name: str, data: bytes, level: int = DEFAULT_LEVEL) -> None:
    """Write what `Chunks.bytes(name)` gives. Level 0 suits data that is compressed already."""
    write_gzipped_chunk(writer, name, deflate.gzip_compress(data, level))


def write_gzipped_chunk(writer: Writer, name: str, gzipped: bytes | bytearray) -> None:
    path = chunk_path(name)
    encoded = binascii.b2a_base64(gzipped, newline=False)
    writer.write(path, b'Chunks.receive("%b","%b");\n' % (name.encode(), encoded))


def read_chunk(script: bytes) -> bytes:
    """The data that a chunk's script carries."""
    return bytes(deflate.gzip_decompress(gzipped_data(script)))


def gzipped_data(script: bytes) -> bytes:
    return binascii.a2b_base64(script.split(b'"')[3])
