"""A build: from logs to a finished output folder, doing only what is stale."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import Summary
from agentsite.archive.discovery import Location
from agentsite.archive.store import holds_history
from agentsite.build.cache import DamagedCacheError, Facts
from agentsite.build.library import Library, Scope, open_library
from agentsite.build.plan import FamilyPlan
from agentsite.build.reporter import Reporter
from agentsite.errors import AgentsiteError
from agentsite.model import Problem
from agentsite.output.folder import OutputFolder, claim, holds_site
from agentsite.output.writer import Written
from agentsite.render.theme_files import theme_fingerprint
from agentsite.resources import shipped
from agentsite.search.state import IndexState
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


class NothingFoundError(AgentsiteError):
    def __init__(self, message: str, library: Library) -> None:
        super().__init__(message)
        self.locations = library.discovery.locations
        self.problems = library.problems(())[0]


class _IndexMemo(msgspec.Struct):
    code: int
    documents: int
    state: IndexState


def build_site(scope: Scope, folder: Path, reporter: Reporter, demo: bool = False) -> BuildReport:
    holds_site(folder)
    if demo:
        scope = replace(scope, paths=[shipped("examples")])
    with open_library(scope, reporter) as library:
        shown = _choose(library)
        if not library.plans or shown == set():
            raise NothingFoundError(_why_empty(library), library)
        waiting = partial(reporter.note, f"Waiting for another agentsite to finish with {folder}.")
        with claim(folder, waiting) as output:
            try:
                return _Build(library, output, shown, demo).run()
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


def _choose(library: Library) -> set[str] | None:
    """The keys of the sessions that get pages, or None for all."""
    if library.scope.selection or library.curation.hidden():
        return {summary.key for summary in library.selected()}
    return None


def _why_empty(library: Library) -> str:
    if any(facts.summaries for facts in library.facts.values()):
        return "No session matches the selection." if library.scope.selection else "All are hidden."
    if library.holdings.left_out:
        return (
            "Every session that was found is excluded or forgotten. "
            "An earlier site shows them until you delete its folder."
        )
    return "Found no sessions."


class _Build:
    def __init__(
        self, library: Library, output: OutputFolder, shown: set[str] | None, demo: bool
    ) -> None:
        self._library = library
        self._output = output
        self._shown = shown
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

    def run(self) -> BuildReport:
        library = self._library
        plans = self._plans()
        rebuilt = self._write_families(plans)
        library.save()
        families = [library.facts[plan.fingerprint] for plan in plans]
        summaries = [
            each for facts in families for each in facts.summaries if self._is_shown(each.key)
        ]
        if not summaries:
            raise NothingFoundError(_why_empty(library), library)
        self._write_index_and_site(families, plans, summaries)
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

    def _is_shown(self, key: str) -> bool:
        return self._shown is None or key in self._shown

    def _plans(self) -> list[FamilyPlan]:
        if self._shown is None:
            return self._library.plans
        plans = []
        for plan in self._library.plans:
            keys = {summary.key for summary in self._library.facts[plan.fingerprint].summaries}
            if shown := keys & self._shown:
                plan.shown = None if shown == keys else frozenset(shown)
                plans.append(plan)
        return plans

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

    def _write_index_and_site(
        self, families: Sequence[Facts], plans: Sequence[FamilyPlan], summaries: Sequence[Summary]
    ) -> None:
        """Pagefind is another process, so the pages are made while it works."""
        failures: list[BaseException] = []

        def write_site() -> None:
            try:
                self._library.workers.release()
                self._write_site(plans, summaries)
            except BaseException as error:
                failures.append(error)

        (pages := threading.Thread(target=write_site)).start()
        try:
            self._write_index(families)
        finally:
            pages.join()
        if failures:
            raise failures[0]

    def _write_index(self, families: Sequence[Facts]) -> None:
        output, library = self._output, self._library
        documents = {
            document.key: document
            for facts in families
            for document in facts.documents
            if self._is_shown(document.key)
        }
        code = library.archive.index.version
        wanted = fingerprint([(each.key, each.digest) for each in documents.values()])
        memo = None
        with suppress(msgspec.MsgspecError):
            memo = msgspec.msgpack.decode(output.memo, type=_IndexMemo)
        state = memo.state if memo and memo.code == code else None

        def intact(group: str) -> bool:
            return output.is_intact(f"index/{group}")

        if not (memo and state and memo.documents == wanted and all(map(intact, state.groups))):
            from agentsite.search.shards import update_index

            state = update_index(
                list(documents.values()),
                state,
                lambda group: output.writer(f"index/{group}"),
                lambda key: library.cache.read_text(documents[key]),
                intact,
            )
            output.memo = msgspec.msgpack.encode(_IndexMemo(code, wanted, state))
        for group in state.groups:
            output.keep(f"index/{group}")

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
        info = SiteInfo(
            built_at=library.now, demo=self._demo, curation=library.curation, guidance=guidance
        )
        render_site(self._job.theme, summaries, self._output.writer(_SITE_GROUP, made_from), info)


def _group(plan: FamilyPlan) -> str:
    return f"family/{next(iter(plan.origins))}"
