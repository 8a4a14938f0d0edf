"""The last check before anything is shared: looks for secrets in the finished files themselves."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from agentsite.config import RedactSettings
from agentsite.errors import AgentsiteError
from agentsite.publish.passages import Passage, read_passages
from agentsite.publish.scratch import sizes_in
from agentsite.publish.source import SharedSource
from agentsite.redact.buffer import TextBuffer
from agentsite.redact.finding import Finding
from agentsite.redact.known import VAGUE_KINDS
from agentsite.redact.shared import SharedRedactor, Survey
from agentsite.redact.values import looks_random
from agentsite.render.assets import NOTICES

SHOWN_LEAKS = 20
_BATCH_CHARACTERS = 2**22
# About how many bytes of log are as much work as one byte of a finished file.
_WORK = 3
_INDEX = "chunks/search/"
# Libraries, as their makers released them.
_VENDORED = ("assets/vendor/", "assets/pagefind.js", "chunks/search/wasm.js", NOTICES)
_OPAQUE = ("assets/", "media/")

_KEY = re.compile(r"[a-z][a-z0-9-]*?-(?:[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_MASK = re.compile(rb"\[REDACTED:[a-z0-9-]*\\?\]?")
_LONGEST_MASK = 48
# A page is full of words, dates and amounts of its own, and one of them may be someone's password.
_PLAIN = re.compile(rb"(?:[A-Z]?[a-z]+|[A-Z]+)(?:[ _-]?[A-Z][a-z]+|[ _-][a-z]+)*|[\d\s.,:$%+-]*")
_CUT = "…".encode()


class Leak(NamedTuple):
    file: str
    place: str
    kind: str


class _File(NamedTuple):
    name: str
    size: int


def scan_folder(folder: Path, source: SharedSource) -> None:
    """Raises an error if a site, or a folder of Markdown or portable sessions, holds a secret."""
    sizes = {name: n for name, n in sizes_in(folder).items() if not name.startswith(_VENDORED)}
    files = [_File(name, n * _WORK) for name, n in sizes.items() if not name.startswith(_INDEX)]
    keys = "\n".join(summary.key for summary in source.selected).encode()
    job = _ScanJob(folder, source.settings.redact, source.survey, keys)
    leaks = list(chain.from_iterable(source.library.workers.map("Scanning", job, files)))
    if not leaks and (index := [folder / name for name in sizes if name.startswith(_INDEX)]):
        from agentsite.publish.index_scan import kinds_in_index

        chunks = (file.name for file in files if file.name.startswith("chunks/"))
        texts = (
            "\n".join({each.text for each in read_passages(folder / name, name)}) for name in chunks
        )
        leaks = [Leak("the search index", "", k) for k in kinds_in_index(index, source, texts)]
    if leaks:
        raise AgentsiteError(_describe(leaks, source))


@dataclass
class _ScanJob:
    folder: Path
    settings: RedactSettings
    survey: Survey
    # Pages are named after these, even if a log assigns one to a name such as SESSION_TOKEN.
    session_keys: bytes

    def __call__(self, file: _File) -> list[Leak]:
        path = self.folder / file.name
        if file.name.startswith(_OPAQUE):
            data = path.read_bytes()
            return [
                Leak(file.name, "", kind)
                for start, end, kind, _ in self._redactor.find_known_secrets(data)
                if looks_random(data[start:end].decode(errors="replace"))
            ]
        passages = chain([Passage(file.name)], read_passages(path, file.name))
        return [
            Leak(file.name, passage.place, kind)
            for batch in _batches(passages)
            for passage, kind in self._secrets_in(batch)
        ]

    def _secrets_in(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, str]]:
        buffer = TextBuffer(passage.text for passage in passages)
        data = buffer.plain
        findings = self._redactor.find_secrets(data)
        if not findings:
            return
        starts = [start for start, _ in buffer.bounds()]
        known = set(self._redactor.find_known_secrets(data))
        for found in findings:
            passage = passages[max(bisect_right(starts, found.start) - 1, 0)]
            if not _touches_mask(data, found) and (
                passage.verbatim or self._is_certain(data, found, found in known)
            ):
                yield passage, found.kind

    def _is_certain(self, data: bytes, found: Finding, is_known: bool) -> bool:
        """Shortened, escaped or put on one line, a placeholder or some code reads as a secret."""
        value = data[found.start : found.end]
        if _PLAIN.fullmatch(value.strip(b".,;:()")) or value in self.session_keys:
            return False
        is_cut = _CUT in data[found.start : found.end + len(_CUT)]
        is_telling = found.kind not in VAGUE_KINDS or looks_random(value.decode(errors="replace"))
        return is_known or (is_telling and not is_cut)

    @cached_property
    def _redactor(self) -> SharedRedactor:
        return SharedRedactor(self.settings, Path.home(), self.survey)


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Each text once in a batch, as verbatim if it ever is."""
    batch: dict[str, Passage] = {}
    size = 0
    for passage in passages:
        earlier = batch.get(passage.text)
        if not earlier or (passage.verbatim and not earlier.verbatim):
            batch[passage.text] = passage
            size += len(passage.text)
        if size > _BATCH_CHARACTERS:
            yield list(batch.values())
            batch, size = {}, 0
    yield list(batch.values())


def _touches_mask(data: bytes, found: Finding) -> bool:
    """To a rule, a mask stands where a secret does."""
    start, end = found.start, found.end
    masks = _MASK.finditer(data, max(0, start - _LONGEST_MASK), end + _LONGEST_MASK)
    return any(mask.start() < end and start < mask.end() for mask in masks)


def _describe(leaks: Sequence[Leak], source: SharedSource) -> str:
    """It gives neither values nor titles, which may hold one."""
    keys = {summary.key for summary in source.selected}
    lines: dict[str, None] = {}
    for file, place, kind in sorted(
        leaks, key=lambda leak: (not leak.place, len(leak.place), leak)
    ):
        key = _KEY.match(file.rpartition("/")[2])
        if key and key[0] in keys:
            where = ", ".join(filter(None, (f"session {key[0]}", place)))
        else:
            is_safe = not source.redactor.find_secrets(TextBuffer([file]).plain)
            where = file if is_safe else "the name of a file"
        lines[f"  {where}: {kind}"] = None
    shown = list(lines)[:SHOWN_LEAKS]
    if len(lines) > len(shown):
        shown.append(f"  and {len(lines) - len(shown):,} more")
    return "\n".join(
        [
            "Stopped, as the finished files still hold a secret. Nothing was shared.",
            *shown,
            "Add a pattern for it to redact.patterns in your settings, or leave the session out. "
            "If it is no secret, add it to redact.allow.",
        ]
    )
