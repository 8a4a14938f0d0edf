"""Takes new and changed logs into the archive."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from agentsite.archive.discovery import Discovery, Found
from agentsite.archive.faults import reported
from agentsite.archive.holdings import Holdings, SessionRules
from agentsite.archive.index import SeenSource
from agentsite.archive.store import Archive, file_state
from agentsite.config import Settings
from agentsite.model import Problem
from agentsite.readers import all_readers
from agentsite.readers.common.projects import Checkout
from agentsite.readers.common.reader import Capture, UnsupportedLogError
from agentsite.storage import fingerprint

if TYPE_CHECKING:
    from agentsite.archive.update import Update, Updated

RunUpdates = Callable[[Callable[["Update"], "Updated"], Sequence["Update"]], Iterable["Updated"]]
# By session key: each log that holds the session, and what it holds.
_Arrivals = dict[str, list[tuple[Found, Capture, Checkout | None]]]


def known_agent(archive: Archive, path: str) -> str | None:
    seen = archive.index.sources.get(path)
    return seen.agent if seen and seen.sessions and seen.state == file_state(path) else None


class Sync:
    """One pass over the logs that were found. `run_updates` shares the work among processes."""

    def __init__(
        self, archive: Archive, settings: Settings, run_updates: RunUpdates, imported: bool
    ) -> None:
        self._archive = archive
        self._index = archive.index
        self._rules = SessionRules(settings)
        self._run_updates = run_updates
        self._imported = imported
        self._holdings = Holdings()
        self._captures: dict[str, list[Capture]] = {}
        # Sources that could not be read whole, and so are tried again next time.
        self._failed: set[str] = set()

    def run(self, discovery: Discovery) -> Holdings:
        archive, holdings, index = self._archive, self._holdings, self._index
        holdings.problems += discovery.problems
        forgotten, files = archive.forgotten(), archive.files()
        if unfinished := forgotten & files.keys():
            archive.forget(unfinished)
            files = archive.files()
        suspects = archive.changed_entries(files)
        # Entries are looked at first: their heads decide what is excluded with them.
        self._update({key: [] for key in suspects}, files)
        sources = {found.source.path: self._survey(found) for found in discovery.found}
        live = [session for seen in sources.values() for session in seen.sessions]
        holdings.left_out = self._rules.left_out(
            index.entries, live, forgotten, discovery.excluded_ids()
        )
        arrivals = self._arrivals(discovery.found, sources, suspects)
        self._update(arrivals, files)
        remembered = {path: seen for path, seen in sources.items() if path not in self._failed}
        changed = suspects or self._captures or remembered.keys() != index.sources.keys()
        if not self._imported:
            index.sources = remembered
        if changed:
            archive.save_index()
        self._hold(sources)
        holdings.problems += archive.damage(
            archive.files() if arrivals else files, holdings.left_out
        )
        return holdings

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
            checkout = self._rules.checkout(head) if found.local else None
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

    def _arrivals(
        self, found_logs: Iterable[Found], sources: Mapping[str, SeenSource], suspects: set[str]
    ) -> _Arrivals:
        """The sessions that the archive lacks, or that may have changed."""
        arrivals: _Arrivals = {}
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
                        arrivals.setdefault(key, []).append((found, capture, checkouts[key]))
        return arrivals

    def _update(self, arrivals: _Arrivals, files: Mapping[str, list[str]]) -> None:
        """Store and index these entries. One with no log is only checked."""
        if not arrivals:
            return
        from agentsite.archive.update import Incoming, Update, update_entry

        folder, entries = self._archive.sessions, self._index.entries
        updates = []
        for key, logs in arrivals.items():
            # A source of many sessions counts for each in equal part.
            shares = {f.source.path: len(self._captures[f.source.path]) for f, _, _ in logs}
            shares = shares or {str(folder / name): 1 for name in files.get(key, ())}
            updates.append(
                Update(
                    key,
                    [Incoming(c, checkout, f.machine, self._imported) for f, c, checkout in logs],
                    suspect=not logs or (key in entries and bool(entries[key].damaged)),
                    size=sum((file_state(path) or (0,))[0] // n for path, n in shares.items()),
                )
            )
        for key, indexed, problems in self._run_updates(partial(update_entry, folder), updates):
            entries.pop(key, None)
            if indexed:
                entries[key] = indexed
            self._holdings.problems += problems
            self._failed |= {problem.file for problem in problems}

    def _hold(self, sources: Mapping[str, SeenSource]) -> None:
        holdings = self._holdings
        holdings.unsupported = {p: s.unsupported for p, s in sources.items() if s.unsupported}
        holdings.keys_by_source = {
            path: [head.key for head, _ in seen.sessions] for path, seen in sources.items()
        }
        live = {key for keys in holdings.keys_by_source.values() for key in keys}
        for key, indexed in sorted(self._index.entries.items()):
            if indexed.entry.head.reader not in all_readers():
                message = "this agentsite has no reader for the session's agent; upgrade it"
                holdings.problems.append(Problem(f"{self._archive.sessions / key}.json", message))
                continue
            holdings.origins[key] = self._rules.origin(indexed.entry, key in live)
            if key not in holdings.left_out:
                holdings.entries[key] = indexed
