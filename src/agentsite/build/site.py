"""A build: from logs to a finished output folder, doing only what is stale."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import Summary, page_of
from agentsite.archive.discovery import Location
from agentsite.archive.store import holds_history
from agentsite.build.cache import DamagedCacheError
from agentsite.build.library import Library, NothingFoundError, Scope, open_library
from agentsite.build.plan import FamilyPlan
from agentsite.build.reporter import Reporter
from agentsite.build.search_index import SearchIndex
from agentsite.model import Problem
from agentsite.output.folder import OutputFolder, claim, holds_site
from agentsite.output.writer import Written
from agentsite.render.theme_files import theme_fingerprint
from agentsite.resources import shipped
from agentsite.storage import fingerprint

if TYPE_CHECKING:
    from agentsite.build.family import FamilyJob

_SITE_GROUP = "site"


@dataclass
class BuildReport:
    summaries: list[Summary]
    # How many of them had their pages made again.
    rebuilt: int
    files: Mapping[str, Written]
    secrets: Counter[str]
    unknown_records: Counter[str]
    problems: list[Problem]
    problem_count: int
    locations: list[Location]
    demo: bool


def build_site(scope: Scope, folder: Path, reporter: Reporter, demo: bool = False) -> BuildReport:
    # A folder that is not ours is refused before any log is read.
    holds_site(folder)
    if demo:
        scope = replace(scope, paths=[shipped("examples")])
    with open_library(scope, reporter) as library:
        if not (plans := _plans_with_pages(library)):
            _refuse_empty_site(library, folder)
        waiting = partial(reporter.note, f"Waiting for another agentsite to finish with {folder}.")
        with claim(folder, waiting) as output:
            try:
                return _Build(library, output, demo).run(plans)
            except DamagedCacheError:
                library.facts.clear()
                library.save()
    return build_site(scope, folder, reporter, demo)


def is_first_run(scope: Scope, folder: Path, error: NothingFoundError) -> bool:
    """No logs, no archive, no configured source and no site: there is nothing to disturb."""
    settings = scope.settings
    asked_for = scope.paths or scope.selection or settings.sources
    met_logs = error.problems or any(place.logs or place.skipped for place in error.locations)
    return not (
        asked_for or met_logs or holds_history(settings.archive_folder) or holds_site(folder)
    )


def _plans_with_pages(library: Library) -> list[FamilyPlan]:
    """Only families that may lose a session are read before their pages are made."""
    hidden = library.curation.hidden()
    if not (hidden or library.scope.selection):
        return library.plans
    # A hidden session with no log of its own could be in any family.
    if library.scope.selection or not hidden <= library.holdings.origins.keys():
        doubtful = library.plans
        wanted: set[str] = {summary.key for summary in library.selected()}
    else:
        doubtful = [plan for plan in library.plans if not hidden.isdisjoint(plan.origins)]
        wanted = {summary.key for summary in library.measure(doubtful)}
        wanted -= library.hidden_keys(doubtful)
    for plan in doubtful:
        keys = {summary.key for summary in library.facts[plan.fingerprint].summaries}
        plan.shown = None if keys and keys <= wanted else frozenset(keys & wanted)
    return [plan for plan in library.plans if plan.shown != frozenset()]


def _refuse_empty_site(library: Library, folder: Path) -> None:
    """An empty site still replaces one that shows a session since forgotten, excluded or hidden."""
    withdrawn = [*library.holdings.left_out, *library.curation.hidden()]
    if not any((folder / page_of(key)).exists() for key in withdrawn):
        raise NothingFoundError(library)


class _Build:
    def __init__(self, library: Library, output: OutputFolder, demo: bool) -> None:
        self._library = library
        self._output = output
        self._demo = demo
        settings = library.scope.settings
        self._calendar = Calendar(settings.timezone)
        self._look = fingerprint(
            library.archive.index.version,
            theme_fingerprint(settings),
            settings.title,
            settings.language,
            self._calendar.name,
            demo,
        )

    def run(self, plans: Sequence[FamilyPlan]) -> BuildReport:
        library = self._library
        rebuilt = self._write_families(plans)
        library.save()
        families = [library.facts[plan.fingerprint] for plan in plans]
        summaries, documents = [], []
        for plan, facts in zip(plans, families, strict=True):
            summaries += [each for each in facts.summaries if plan.shows(each.key)]
            documents += [each for each in facts.documents if plan.shows(each.key)]
        if plans and not summaries:
            _refuse_empty_site(library, self._output.folder)
        index = SearchIndex(self._output, documents, library.archive.index.version)
        library.workers.release()
        if index.keep_if_current():
            self._write_site(plans, summaries)
        else:
            from concurrent.futures import ThreadPoolExecutor

            # Pagefind is another process, so the pages are made while it works.
            with ThreadPoolExecutor(1) as thread:
                pages = thread.submit(self._write_site, plans, summaries)
                index.update(library.cache)
                pages.result()
        files = self._output.commit()
        secrets: Counter[str] = Counter()
        unknown: Counter[str] = Counter()
        for facts in families:
            if facts.secrets or facts.unknown_records:
                secrets.update(facts.secrets)
                unknown.update(facts.unknown_records)
        problems, count = library.problems(summaries)
        places = library.discovery.locations
        return BuildReport(
            summaries, rebuilt, files, secrets, unknown, problems, count, places, self._demo
        )

    @cached_property
    def _job(self) -> "FamilyJob":
        from agentsite.build.family import Destination

        return self._library.job(
            Destination(self._output.folder, self._output.previous, self._demo)
        )

    def _pages_fingerprint(self, plan: FamilyPlan) -> int:
        revision = self._library.facts[plan.fingerprint].revision
        return fingerprint(self._look, plan.fingerprint, revision, sorted(plan.shown or ()))

    def _is_current(self, plan: FamilyPlan) -> bool:
        facts = self._library.facts.get(plan.fingerprint)
        if facts is None:
            return False
        wanted = plan.shown or {summary.key for summary in facts.summaries}
        indexed = wanted <= {document.key for document in facts.documents}
        return indexed and self._output.is_intact(_group(plan), self._pages_fingerprint(plan))

    def _write_families(self, plans: Sequence[FamilyPlan]) -> int:
        stale = []
        for plan in plans:
            if self._is_current(plan):
                self._output.keep(_group(plan))
            else:
                stale.append(plan)
        files = self._library.process("Building", self._job, stale) if stale else {}
        for plan in stale:
            self._output.replace(
                _group(plan), self._pages_fingerprint(plan), files[plan.fingerprint]
            )
        return sum(len(self._library.facts[plan.fingerprint].documents) for plan in stale)

    def _write_site(self, plans: Sequence[FamilyPlan], summaries: Sequence[Summary]) -> None:
        library = self._library
        # The pages show the date of the build, and ranges such as "the last 7 days".
        today = self._calendar.day_at(library.now)
        guides = library.guides(summaries)
        pages = list(map(self._pages_fingerprint, plans))
        made_from = fingerprint(today, library.curation, pages, guides)
        if self._output.is_intact(_SITE_GROUP, made_from):
            self._output.keep(_SITE_GROUP)
            return
        from agentsite.guidance.read import read_guidance
        from agentsite.render.site import SiteInfo, render_site

        guidance = read_guidance(guides)
        self._job.redactor.objects(guidance.files())
        info = SiteInfo(built_at=library.now, curation=library.curation, guidance=guidance)
        render_site(self._job.theme, summaries, self._output.writer(_SITE_GROUP, made_from), info)


def _group(plan: FamilyPlan) -> str:
    return f"family/{next(iter(plan.origins))}"
