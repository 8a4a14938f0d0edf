"""Captures new and changed logs, and says which archived sessions belong in the site."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from agentsite.archive.discovery import Discovery, Found, is_excluded
from agentsite.archive.entry import Entry
from agentsite.archive.faults import reported
from agentsite.archive.index import Indexed, SeenSource
from agentsite.archive.store import DAMAGED_SUFFIX, Archive, file_state, files_signature
from agentsite.config import Settings
from agentsite.model import Problem
from agentsite.readers import all_readers
from agentsite.readers.common.finish import Origin
from agentsite.readers.common.lineage import depths
from agentsite.readers.common.projects import (
    Checkout,
    Place,
    find_checkout,
    matches,
    place_of,
    place_of_copy,
)
from agentsite.readers.common.reader import Capture, Head, UnsupportedLogError
from agentsite.storage import fingerprint

if TYPE_CHECKING:
    from agentsite.archive.update import Update, Updated

RunUpdates = Callable[[Callable[["Update"], "Updated"], Sequence["Update"]], Iterable["Updated"]]


@dataclass
class Holdings:
    """The sessions of the archive that the settings allow, by key."""

    entries: dict[str, Indexed] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    # Why each of the others was left out.
    left_out: dict[str, str] = field(default_factory=dict)
    # The sessions in each log that was found.
    keys_by_source: dict[str, list[str]] = field(default_factory=dict)
    # Logs that their reader knows it cannot read, and why.
    unsupported: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def known_agent(archive: Archive, path: str) -> str | None:
    seen = archive.index.sources.get(path)
    return seen.agent if seen and seen.sessions and seen.state == file_state(path) else None


def sync(
    archive: Archive,
    discovery: Discovery,
    settings: Settings,
    run: RunUpdates,
    imported: bool = False,
) -> Holdings:
    return _Sync(archive, settings, imported).run(discovery, run)


class _Sync:
    def __init__(self, archive: Archive, settings: Settings, imported: bool) -> None:
        self._archive = archive
        self._index = archive.index
        self._settings = settings
        self._imported = imported
        self._holdings = Holdings()
        self._captures: dict[str, list[Capture]] = {}
        # Sources that could not be read whole, and so are tried again next time.
        self._failed: set[str] = set()
        self._find_checkout = cache(partial(find_checkout, home=Path.home()))
        self._place_of_folder = cache(partial(place_of, aliases=settings.aliases))

    def run(self, discovery: Discovery, run: RunUpdates) -> Holdings:
        holdings, index = self._holdings, self._index
        holdings.problems += discovery.problems
        forgotten, files = self._archive.forgotten(), self._archive.files()
        if unfinished := forgotten & files.keys():
            self._archive.forget(unfinished)
            files = self._archive.files()
        suspects = self._suspects(files)
        # Entries are looked at first: their heads decide what is excluded with them.
        self._update(run, {key: [] for key in suspects}, suspects, files)
        sources = {found.source.path: self._survey(found) for found in discovery.found}
        holdings.left_out = self._left_out(discovery, sources, forgotten)
        incoming = self._incoming(discovery.found, sources, suspects)
        self._update(run, incoming, suspects, files)
        holdings.keys_by_source = {
            path: [head.key for head, _ in seen.sessions] for path, seen in sources.items()
        }
        holdings.unsupported = {p: s.unsupported for p, s in sources.items() if s.unsupported}
        remembered = {path: seen for path, seen in sources.items() if path not in self._failed}
        changed = (
            suspects or incoming or self._captures or remembered.keys() != index.sources.keys()
        )
        if not self._imported:
            index.sources = remembered
        if changed:
            self._archive.save_index()
        self._select()
        self._report_damage(self._archive.files() if incoming else files)
        return holdings

    def _suspects(self, files: Mapping[str, list[str]]) -> set[str]:
        """The entries that are new to the index, or whose files changed behind its back."""
        suspects = {key for key in files if key not in self._index.entries}
        for key, indexed in self._index.entries.items():
            names = [f"{key}.json", *(stored.file for stored in indexed.entry.streams.values())]
            if files_signature(self._archive.sessions, names) != indexed.signature:
                suspects.add(key)
        return suspects

    def _survey(self, found: Found) -> SeenSource:
        source = found.source
        states = [file_state(path) for path in source.files()]
        signature = fingerprint(found.agent, found.machine, found.local, states, source.sidecars)
        seen = None if self._imported else self._index.sources.get(source.path)
        if seen and seen.signature == signature:
            return seen
        # A new label must reach every session, changed or not.
        stamps = seen.stamps if seen and seen.machine == found.machine else {}
        seen = SeenSource(found.agent, found.machine, states[0], signature, [], stamps=stamps)
        captures = self._capture(found)
        seen.unsupported = self._holdings.unsupported.get(source.path, "")
        for head in (capture.head for capture in captures):
            checkout = self._find_checkout(head.cwd) if found.local and head.cwd else None
            seen.sessions.append((head, checkout))
        return seen

    def _capture(self, found: Found) -> list[Capture]:
        """As many of a source's sessions as can be had."""
        path, problems = found.source.path, self._holdings.problems
        if path not in self._captures:
            self._captures[path] = captures = []
            self._failed.add(path)
            with reported(path, problems):
                try:
                    for capture in all_readers()[found.agent].capture(found.source):
                        captures.append(capture)
                except UnsupportedLogError as error:
                    self._holdings.unsupported[path] = str(error)
                self._failed.discard(path)
        return self._captures[path]

    def _left_out(
        self, discovery: Discovery, sources: Mapping[str, SeenSource], forgotten: set[str]
    ) -> dict[str, str]:
        """A subagent goes wherever its parent goes."""
        left_out = dict.fromkeys(forgotten, "forgotten")
        exclude = self._settings.exclude
        if not (forgotten or exclude.projects or exclude.sources):
            return left_out
        entries = [indexed.entry for indexed in self._index.entries.values()]
        known: list[tuple[Head, Checkout | None]] = [(e.head, e.checkout) for e in entries]
        known += [session for seen in sources.values() for session in seen.sessions]
        excluded = cache(partial(matches, patterns=exclude.projects))
        for head, checkout in known if exclude.projects else ():
            # A log from elsewhere has no checkout, but may be a copy of one of this machine's.
            around = checkout or (self._find_checkout(head.cwd) if head.cwd else None)
            if any(excluded(self._place(head, each).spellings) for each in {checkout, around}):
                left_out.setdefault(head.key, "excluded project")
        live = {head.key for seen in sources.values() for head, _ in seen.sessions}
        for entry in entries if exclude.sources else ():
            if entry.head.key not in live and is_excluded(entry.source, exclude.sources):
                left_out.setdefault(entry.head.key, "excluded source")
        parents = {head.key: head.parent for head, _ in known}
        excluded_ids = discovery.excluded_ids()
        for head, _ in known if excluded_ids else ():
            if head.parent_id in excluded_ids and head.parent not in parents:
                left_out.setdefault(head.key, "excluded source")
        for key in sorted(parents, key=depths(parents).__getitem__):
            if (parent := parents[key]) in left_out:
                left_out.setdefault(key, left_out[parent])
        return left_out

    def _incoming(
        self, found_logs: Iterable[Found], sources: Mapping[str, SeenSource], suspects: set[str]
    ) -> dict[str, list[tuple[Found, Capture, Checkout | None]]]:
        incoming: dict[str, list[tuple[Found, Capture, Checkout | None]]] = {}
        for found in found_logs:
            seen = sources[found.source.path]
            checkouts = {head.key: checkout for head, checkout in seen.sessions}
            wanted: list[str] = [key for key in checkouts if key not in self._holdings.left_out]
            held = {key for key in wanted if key in self._index.entries and key not in suspects}
            if wanted == seen.captured and len(held) == len(wanted):
                continue
            stamps, seen.captured, seen.stamps = seen.stamps, wanted, {}
            for capture in self._capture(found):
                key = capture.head.key
                if key in checkouts and key not in self._holdings.left_out:
                    seen.stamps |= {key: capture.stamp} if capture.stamp else {}
                    if not (key in held and stamps.get(key) == capture.stamp):
                        incoming.setdefault(key, []).append((found, capture, checkouts[key]))
        return incoming

    def _update(
        self,
        run: RunUpdates,
        incoming: Mapping[str, list[tuple[Found, Capture, Checkout | None]]],
        suspects: set[str],
        files: Mapping[str, list[str]],
    ) -> None:
        """Store and index these entries."""
        if not incoming:
            return
        from agentsite.archive.update import Incoming, Update, update_entry

        updates = []
        for key, logs in incoming.items():
            indexed = self._index.entries.get(key)
            shares = {f.source.path: len(self._captures[f.source.path]) for f, _, _ in logs}
            shares = shares or {
                str(self._archive.sessions / name): 1 for name in files.get(key, ())
            }
            updates.append(
                Update(
                    key,
                    [Incoming(c, checkout, f.machine, self._imported) for f, c, checkout in logs],
                    suspect=bool(indexed and indexed.damaged) if logs else key in suspects,
                    size=sum((file_state(path) or (0,))[0] // n for path, n in shares.items()),
                )
            )
        for key, indexed, problems in run(partial(update_entry, self._archive.sessions), updates):
            self._index.entries.pop(key, None)
            if indexed:
                self._index.entries[key] = indexed
            self._holdings.problems += problems
            self._failed |= {problem.file for problem in problems}

    def _select(self) -> None:
        holdings = self._holdings
        live = {key for keys in holdings.keys_by_source.values() for key in keys}
        for key, indexed in sorted(self._index.entries.items()):
            entry, head = indexed.entry, indexed.entry.head
            if head.reader not in all_readers():
                message = "this agentsite has no reader for the session's agent; upgrade it"
                holdings.problems.append(Problem(f"{self._archive.sessions / key}.json", message))
                continue
            gone = key not in live and not os.path.exists(entry.source)
            place = self._place(head, entry.checkout)
            holdings.origins[key] = Origin(place, self._machine(entry), gone)
            if key not in holdings.left_out:
                holdings.entries[key] = indexed

    def _place(self, head: Head, checkout: Checkout | None) -> Place:
        if head.copy:
            return place_of_copy(head, self._settings.aliases)
        return self._place_of_folder(head.cwd, head.remote_name, checkout)

    def _machine(self, entry: Entry) -> str | None:
        """A portable session is not from this machine, but its source may be given a label."""
        if entry.head.copy and entry.machine in (None, self._settings.machine):
            return entry.head.copy.machine
        return entry.machine

    def _report_damage(self, files: Mapping[str, list[str]]) -> None:
        def report(name: str, message: str) -> None:
            self._holdings.problems.append(Problem(str(self._archive.sessions / name), message))

        for key, names in sorted(files.items()):
            if key in self._holdings.left_out:
                continue
            indexed = self._index.entries.get(key)
            for name in sorted(names):
                if name.endswith(DAMAGED_SUFFIX):
                    report(name, "damaged, and set aside; the session was captured again")
                elif not indexed and (name.endswith(".json") or f"{key}.json" not in names):
                    report(name, "this archive entry is damaged; its files are kept")
            for name in indexed.damaged if indexed else ():
                report(name, "this archive file is damaged or missing; what is readable is shown")
