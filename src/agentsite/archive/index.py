"""What was last seen of each source and entry, so that unchanged ones are not opened again.

It is derived data. It lies in the archive, and not in the cache, because it is not redacted.
"""

from msgspec import Struct

from agentsite.archive.entry import Entry
from agentsite.readers.common.projects import Checkout
from agentsite.readers.common.reader import Head


class SeenSource(Struct, array_like=True, gc=False):
    agent: str
    machine: str | None
    # Of the log itself, then of all that its capture depends on.
    state: tuple[int, int, int] | None
    signature: int
    sessions: list[tuple[Head, Checkout | None]]
    # The keys of those that were captured. The others are excluded or forgotten.
    captured: list[str] = []
    stamps: dict[str, str] = {}
    # Why it cannot be read, if its reader knows that.
    unsupported: str = ""


class Indexed(Struct, array_like=True, gc=False):
    entry: Entry
    # Of the entry's files on disk.
    signature: int
    # Packed 64-bit hashes of the ids in its `Links`.
    ties: bytes
    records: bytes
    notes: dict[int, str]
    # Files of the entry that do not hold what they should.
    damaged: list[str]


class Index(Struct):
    # Of the code that made it.
    version: int
    sources: dict[str, SeenSource] = {}
    entries: dict[str, Indexed] = {}
