"""The curation file: which sessions the user starred, renamed or hid, and which steps they pinned.

It is a list of timed edits. The latest edit of a thing wins, so files merge in any order, and
undoing something in one browser is not reversed by an older file from another.
"""

import json
import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from agentsite.errors import AgentsiteError
from agentsite.storage import replace_file

FORMAT = "agentsite-curation"
VERSION = 1
TITLE_LIMIT = 500
SIZE_LIMIT = 64 * 2**20


class _Edit(Struct, frozen=True, tag_field="field", forbid_unknown_fields=True):
    # The session's key, as in the name of its page.
    session: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,100}\Z")]
    # Seconds since the epoch. A time in milliseconds would outrank every later edit.
    at: Annotated[float, Meta(le=10**10)]


class Star(_Edit, frozen=True, tag="starred"):
    value: bool


class Hide(_Edit, frozen=True, tag="hidden"):
    value: bool


class Rename(_Edit, frozen=True, tag="title"):
    # Empty gives the session its own title back.
    value: Annotated[str, Meta(max_length=TITLE_LIMIT)]


class Pin(_Edit, frozen=True, tag="pinned"):
    step: Annotated[int, Meta(ge=0)]
    value: bool


Edit = Star | Hide | Rename | Pin


class Curation(Struct, frozen=True):
    """At most one edit for each thing, in a fixed order."""

    edits: tuple[Edit, ...] = ()

    def merged(self, edits: Iterable[Edit]) -> "Curation":
        # The value breaks ties, so that the order of merging never matters.
        oldest_first = sorted((*self.edits, *edits), key=lambda e: (_target(e), e.at, e.value))
        return Curation(tuple({_target(edit): edit for edit in oldest_first}.values()))

    def with_hidden(self, keys: Iterable[str], value: bool, now: float) -> "Curation":
        # It must win even over an edit from a machine whose clock runs ahead.
        latest = {edit.session: edit.at for edit in self.edits if isinstance(edit, Hide)}
        return self.merged(Hide(key, max(now, latest.get(key, 0) + 1), value) for key in keys)

    def without(self, keys: Container[str]) -> "Curation":
        return Curation(tuple(edit for edit in self.edits if edit.session not in keys))

    def hidden(self) -> set[str]:
        """The keys of the sessions to leave out of the site."""
        return {edit.session for edit in self.edits if isinstance(edit, Hide) and edit.value}

    def titles(self) -> dict[str, str]:
        """New titles by session key. They have not been redacted."""
        return {e.session: e.value for e in self.edits if isinstance(e, Rename) and e.value}


class _Header(Struct):
    format: object = None
    version: object = None


class _File(Struct):
    format: str
    version: int
    edits: list[Edit]


def is_curation_file(path: Path) -> bool:
    with path.open("rb") as file:
        # An editor that sorts keys moves "format" to the end.
        ends = file.read(512)
        file.seek(max(path.stat().st_size - 512, 0))
        ends = (ends + file.read(512)).replace(b"\0", b"")  # as good as decoding UTF-16, for this
    return bool(re.search(rf'"format"\s*:\s*"{FORMAT}"'.encode(), ends))


def parse_curation(data: bytes, origin: object) -> Curation:
    """`origin` names the data in error messages."""
    if len(data) > SIZE_LIMIT:
        raise AgentsiteError(
            f"{origin} is over the curation file's limit of {SIZE_LIMIT >> 20} MB."
        )
    try:
        # Editors on Windows add a byte order mark, or save as UTF-16.
        text = data.decode(json.detect_encoding(data))
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise AgentsiteError(f'{origin} is not a curation file: it lacks "format": "{FORMAT}".')
        if not isinstance(header.version, int):
            raise AgentsiteError(f'{origin}: "version" must be a whole number, without quotes.')
        if header.version != VERSION:
            raise AgentsiteError(
                f"{origin} is a version {header.version} curation file, and this agentsite reads "
                f"version {VERSION}. Upgrade agentsite."
            )
        return Curation().merged(msgspec.json.decode(text, type=_File).edits)
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise AgentsiteError(f"{origin} is not a valid curation file: {error}") from None


def read_curation(path: Path) -> Curation:
    """Empty if there is no such file."""
    try:
        with path.open("rb") as file:
            return parse_curation(file.read(SIZE_LIMIT + 1), path)
    except FileNotFoundError:
        return Curation()


def write_curation(path: Path, curation: Curation) -> None:
    """Replace the file in one step. Whoever merges into it holds the archive's lock."""
    data = msgspec.json.encode(_File(FORMAT, VERSION, list(curation.edits)))
    replace_file(path, msgspec.json.format(data) + b"\n", durable=True)


def _target(edit: Edit) -> tuple[str, str, int]:
    return edit.session, type(edit).__name__, edit.step if isinstance(edit, Pin) else 0
