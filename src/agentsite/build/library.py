"""Every session that a command can see: captured, grouped into families, and measured on demand."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from agentsite.analysis.days import find_zone
from agentsite.analysis.summary import Summary
from agentsite.archive.discovery import Discovery, discover, discover_paths
from agentsite.archive.holdings import Holdings
from agentsite.archive.store import Archive, holds_history, open_archive
from agentsite.archive.sync import Sync, known_agent
from agentsite.build.cache import Cache, Facts
from agentsite.build.plan import FamilyPlan, code_fingerprint, plan_families
from agentsite.build.reporter import Reporter
from agentsite.build.workers import Workers
from agentsite.config import Settings
from agentsite.curation import Curation, read_curation, write_curation
from agentsite.errors import AgentsiteError
from agentsite.guidance.find import Found, find_guidance
from agentsite.model import Problem
from agentsite.output.writer import Written
from agentsite.selection import Selection
from agentsite.storage import fingerprint, scratch_folder

if TYPE_CHECKING:
    from agentsite.build.family import Destination, FamilyJob

CURATION_FILE = "curation.json"


@dataclass(frozen=True)
class Scope:
    """With paths, a command sees just those logs, and leaves the user's archive and cache alone."""

    settings: Settings
    paths: Sequence[Path] = ()
    selection: Selection = Selection()  # noqa: RUF009
    jobs: int | None = None
    # Where to keep a stand-in archive from one build to the next, instead of a temporary folder.
    scratch: Path | None = None


class Library:
    """Get one from `open_library`."""

    def __init__(self, scope: Scope, archive: Archive, cache: Cache, workers: Workers) -> None:
        self.scope = scope
        self.archive = archive
        self.cache = cache
        self.workers = workers
        self.now = time.time()
        self.discovery = Discovery()
        self.holdings = Holdings()
        self.plans: list[FamilyPlan] = []
        self.facts: dict[int, Facts] = {}
        self._saved: set[int] = set()
        self._changed = False

    @cached_property
    def curation(self) -> Curation:
        return read_curation(self.archive.folder / CURATION_FILE)

    def save_curation(self, curation: Curation) -> None:
        if curation != self.curation:
            write_curation(self.archive.folder / CURATION_FILE, curation)
            self.curation = curation

    def capture(self, discovery: Discovery, imported: bool = False) -> None:
        """Take new and changed logs into the archive."""
        run = partial(self.workers.map, "Capturing")
        self.discovery = discovery
        self.holdings = Sync(self.archive, self.scope.settings, run, imported).run(discovery)

    def plan(self, with_excluded: bool = False) -> None:
        """Form the families, and see which of them are still measured."""
        index = self.archive.index
        origins, titles = self.holdings.origins, self.curation.titles()
        entries = (
            {key: index.entries[key] for key in origins} if with_excluded else self.holdings.entries
        )
        self.plans = plan_families(entries, origins, self.scope.settings, titles, index.version)
        cached = self.cache.load()
        self._saved = set(cached)
        self.facts = {
            plan.fingerprint: facts
            for plan in self.plans
            if (facts := cached.get(plan.fingerprint)) and not facts.expired(self.now)
        }

    def job(self, destination: "Destination | None" = None) -> "FamilyJob":
        from agentsite.build.family import FamilyJob

        settings = self.scope.settings
        return FamilyJob(settings, self.now, self.archive.sessions, self.cache, destination)

    def process(
        self, label: str, job: "FamilyJob", plans: Sequence[FamilyPlan]
    ) -> dict[int, dict[str, Written]]:
        """Run families through `job`, keep their facts, and return the files that each wrote."""
        files = {}
        for made_from, facts, written in self.workers.map(label, job, plans):
            self.facts[made_from], files[made_from] = facts, written
            self._changed = True
        return files

    def save(self) -> None:
        if self._changed or self._saved != self.facts.keys():
            self.cache.save(self.facts)
            self._saved, self._changed = set(self.facts), False

    def measure(self, plans: Sequence[FamilyPlan] | None = None) -> list[Summary]:
        """Every session of these families, or of all. Parents come before their subagents."""
        plans = self.plans if plans is None else plans
        if stale := [plan for plan in plans if plan.fingerprint not in self.facts]:
            self.process("Reading", self.job(), stale)
        self.save()
        return [each for plan in plans for each in self.facts[plan.fingerprint].summaries]

    def hidden_keys(self, plans: Sequence[FamilyPlan] | None = None) -> set[str]:
        """The sessions that the user hid, and their subagents."""
        hidden = self.curation.hidden()
        for summary in self.measure(plans) if hidden else ():
            if summary.parent in hidden:
                hidden.add(summary.key)
        return hidden

    def selected(self, with_hidden: bool = False) -> list[Summary]:
        """The sessions that the selection chooses."""
        hidden = set() if with_hidden else self.hidden_keys()
        visible = [summary for summary in self.measure() if summary.key not in hidden]
        if not self.scope.selection:
            return visible
        return self.scope.selection.choose(visible, find_zone(self.scope.settings.timezone))

    def guides(self, summaries: Sequence[Summary]) -> Found:
        """The instruction files, skills and rules of these sessions' projects and agents."""
        machine = self.scope.settings.machine
        return find_guidance(summaries, self.holdings, self.discovery.locations, machine)

    def problems(self, summaries: Sequence[Summary]) -> tuple[list[Problem], int]:
        """What could not be read: the problems that are named, and the number of all."""
        failures = [problem for facts in self.facts.values() for problem in facts.failures]
        named = [*self.holdings.problems, *failures]
        total = len(named) + sum(summary.problem_count for summary in summaries)
        for summary in summaries:
            # Redaction may have changed the path, and the user needs one that opens.
            if summary.problems and (held := self.holdings.entries.get(summary.key)):
                named += [structs.replace(p, file=held.entry.source) for p in summary.problems]
            else:
                named += summary.problems
        return named, total


class NothingFoundError(AgentsiteError):
    """No session is left to show. The message says why."""

    def __init__(self, library: Library) -> None:
        if any(facts.summaries for facts in library.facts.values()):
            matched = "No session matches the selection."
            why = matched if library.scope.selection else "Every session is hidden."
        elif library.holdings.left_out:
            why = "Every session that was found is excluded or forgotten."
        else:
            why = "Found no sessions."
        super().__init__(why)
        self.locations = library.discovery.locations
        self.problems = library.problems(())[0]


@contextmanager
def open_library(scope: Scope, reporter: Reporter, capture: bool = True) -> Iterator[Library]:
    """Waits until no other command is using the archive."""
    settings = scope.settings
    with ExitStack() as stack:
        folder = settings.archive_folder
        discovery = None
        if scope.paths:
            discovery = discover_paths(scope.paths, settings, settings.machine)
        elif capture and not holds_history(folder):
            discovery = discover(settings, lambda path: None)
        if scope.paths or (discovery and not discovery.found):
            scratch = scope.scratch or stack.enter_context(scratch_folder())
            folder, cache = scratch / "archive", Cache(scratch / "cache")
        else:
            cache = Cache(settings.cache_folder / f"{fingerprint(folder):016x}")
        waiting = partial(
            reporter.note, "Waiting for another agentsite to finish with the archive."
        )
        archive = stack.enter_context(open_archive(folder, code_fingerprint(), waiting))
        cache.prepare()
        library = Library(scope, archive, cache, stack.enter_context(Workers(scope.jobs, reporter)))
        if capture:
            library.capture(discovery or discover(settings, partial(known_agent, archive)))
            library.plan()
        yield library
