"""Portable sessions: what `agentsite export --format json` writes. Each keeps its real agent.

docs/portable-sessions.md defines the format.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from agentsite.readers.common.reader import PORTABLE, Capture, Links, Reader, Source, reading_in

if TYPE_CHECKING:
    from agentsite.readers.common.sample import Sample


def is_portable(start: bytes) -> bool:
    """By a file's first bytes, whatever its version."""
    return bool(re.match(rb'\s*\{\s*"format"\s*:\s*"agentsite-session"', start))


def _sniff(sample: "Sample") -> bool:
    return is_portable(sample.head)


def _capture(source: Source) -> Iterable[Capture]:
    from agentsite.readers.portable.family import capture

    return [capture(source)]


def _link(capture: Capture) -> Links:
    from agentsite.readers.portable.family import link

    return link(capture)


READER = Reader(
    id=PORTABLE,
    label="Portable session",
    roots=lambda home, env: [],
    is_log=lambda path: False,
    sniff=_sniff,
    capture=_capture,
    link=_link,
    read=reading_in(f"{__name__}.family"),
    endings=(".json",),
)
