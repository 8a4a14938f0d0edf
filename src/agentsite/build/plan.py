"""The families of an archive, each with a fingerprint of everything that its facts depend on."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct, structs

from agentsite import __version__
from agentsite.analysis.prices import prices_fingerprint
from agentsite.archive.entry import Entry
from agentsite.archive.families import form_families, notes_by_session
from agentsite.archive.index import Indexed
from agentsite.config import Settings
from agentsite.model import Session, Spool
from agentsite.readers import all_readers
from agentsite.readers.common.finish import Origin, finish_family
from agentsite.readers.common.reader import Capture, Family
from agentsite.resources import PACKAGE
from agentsite.storage import fingerprint


class FamilyPlan(Struct):
    fingerprint: int
    entries: list[Entry]
    origins: dict[str, Origin]
    notes: dict[str, str]
    # The names that the user gave, by session key.
    titles: dict[str, str]
    # The sessions that get pages, if not all.
    shown: frozenset[str] | None = None

    @property
    def size(self) -> int:
        return sum(each.content.size for entry in self.entries for each in entry.streams.values())

    def shows(self, key: str) -> bool:
        return self.shown is None or key in self.shown

    def read(self, archive_folder: Path, settings: Settings, spool: Spool) -> list[Session]:
        """The family's sessions, not yet redacted."""
        captures = [entry.capture(archive_folder) for entry in self.entries]

        def read_all(captures: list[Capture]) -> list[Session]:
            family = Family(captures, self.notes, spool)
            return all_readers()[captures[0].head.reader].read(family) if captures else []

        sessions = read_all([capture for capture in captures if not capture.head.copy])
        if copies := read_all([capture for capture in captures if capture.head.copy]):
            from agentsite.readers.portable.merge import without_doubles

            sessions += without_doubles(sessions, copies)
        sessions = finish_family(sessions, self.origins, settings.automated_prefixes)
        for session in sessions:
            session.name = self.titles.get(session.key, session.name)
        return sessions

    def split(self) -> Iterator["FamilyPlan"]:
        return (structs.replace(self, entries=[entry]) for entry in self.entries)


def code_fingerprint() -> int:
    """An install from git changes the code without changing the version."""
    files = []
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "themes", "examples"})
        for name in sorted(names):
            state = os.stat(os.path.join(folder, name))
            files.append((name, state.st_size, state.st_mtime_ns))
    return fingerprint(__version__, files)


def plan_families(
    entries: Mapping[str, Indexed],
    all_origins: Mapping[str, Origin],
    settings: Settings,
    titles: Mapping[str, str],
    code: int,
) -> list[FamilyPlan]:
    # Aliases and machine labels count through each session's origin.
    shared = fingerprint(
        code,
        prices_fingerprint(),
        Path.home(),
        settings.redact,
        settings.prices,
        settings.automated_prefixes,
    )
    all_notes = notes_by_session(entries)
    # A subagent inside its parent's log has no entry, so its title could be for any family.
    loose_titles = {key: title for key, title in titles.items() if key not in entries}
    plans = []
    for keys in form_families(entries):
        held = [entries[key] for key in keys]
        origins = {key: all_origins[key] for key in keys}
        notes = {key: all_notes[key] for key in keys if key in all_notes}
        own_titles = loose_titles | {key: titles[key] for key in keys if key in titles}
        contents = [
            (each.entry.head, each.entry.source, each.damaged, _extents(each.entry))
            for each in held
        ]
        made_from = fingerprint(shared, contents, origins, notes, own_titles)
        plans.append(
            FamilyPlan(made_from, [each.entry for each in held], origins, notes, own_titles)
        )
    return plans


def _extents(entry: Entry) -> list[tuple[str, str]]:
    return [(name, stored.content.hash) for name, stored in entry.streams.items()]
