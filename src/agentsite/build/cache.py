"""The cache: what each family's logs gave, redacted, so that unchanged families are skipped."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import xxhash
from msgspec import Struct

from agentsite.analysis.summary import Summary
from agentsite.model import Problem
from agentsite.search.state import Document
from agentsite.storage import load_derived, save_derived


class Facts(Struct, kw_only=True):
    """What is known of a family. Parents come before their subagents."""

    summaries: list[Summary] = []
    # Changes whenever the summaries do.
    revision: int = 0
    # For the sessions whose index text is in the cache.
    documents: list[Document] = []
    secrets: dict[str, int] = {}
    unknown_records: dict[str, int] = {}
    # Logs that could not be read at all.
    failures: list[Problem] = []

    def expired(self, now: float) -> bool:
        return any(each.expires_at and each.expires_at <= now for each in self.summaries)


class DamagedCacheError(Exception):
    pass


class Cache:
    """Only the holder of the archive's lock may use its cache."""

    def __init__(self, folder: Path) -> None:
        self._facts = folder / "facts"
        self._texts = folder / "text"
        self._full_texts = folder / "full-text"

    def prepare(self) -> None:
        self._facts.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._texts.mkdir(exist_ok=True)
        self._full_texts.mkdir(exist_ok=True)

    def load(self) -> dict[int, Facts]:
        """By the fingerprint of all that the family's facts were made from."""
        return load_derived(self._facts, dict[int, Facts]) or {}

    def save(self, facts: Mapping[int, Facts]) -> None:
        """Keep these and nothing else, so that what was removed or redacted leaves no trace."""
        save_derived(self._facts, facts)
        kept = {_name(document) for family in facts.values() for document in family.documents}
        _keep_only(self._texts, kept)
        kept = {
            _full_text_name(made_from, summary.key)
            for made_from, family in facts.items()
            for summary in family.summaries
        }
        _keep_only(self._full_texts, kept)

    def write_text(self, key: str, text: bytes, recency: float) -> Document:
        document = Document(key, xxhash.xxh3_64_intdigest(text), len(text), recency)
        with open(os.path.join(self._texts, _name(document)), "wb") as file:
            file.write(text)
        return document

    def read_text(self, document: Document) -> bytes:
        with suppress(OSError), open(os.path.join(self._texts, _name(document)), "rb") as file:
            if xxhash.xxh3_64_intdigest(text := file.read()) == document.digest:
                return text
        raise DamagedCacheError

    def full_text_path(self, made_from: int, key: str) -> str:
        """Of a session of the family with that fingerprint. See `search/full_text.py`."""
        return os.path.join(self._full_texts, _full_text_name(made_from, key))


def _keep_only(folder: Path, names: set[str]) -> None:
    for name in set(os.listdir(folder)) - names:
        os.remove(folder / name)


def _full_text_name(made_from: int, key: str) -> str:
    return f"{key}.{made_from:x}"


def _name(document: Document) -> str:
    return f"{document.key}.{document.digest:x}"
