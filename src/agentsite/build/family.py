"""Everything from reading a family's logs to writing its pages. This runs in worker processes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from agentsite.analysis.measure import Analyst
from agentsite.archive.faults import describe_fault
from agentsite.build.cache import Cache, Facts
from agentsite.build.plan import FamilyPlan
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.model import Problem, Spool
from agentsite.output.writer import FolderWriter, Written
from agentsite.redact import Redactor
from agentsite.search.document import index_text
from agentsite.search.full_text import read_blocks, write_full_text
from agentsite.storage import fingerprint

if TYPE_CHECKING:
    from agentsite.render.session import SessionRenderer
    from agentsite.render.theme import Theme


class Destination(NamedTuple):
    folder: Path
    previous: Mapping[str, Written | None]
    demo: bool


class FamilyResult(NamedTuple):
    fingerprint: int
    facts: Facts
    files: dict[str, Written]


@dataclass
class FamilyJob:
    """Without a destination, families are only measured."""

    settings: Settings
    now: float
    archive_folder: Path
    cache: Cache
    destination: Destination | None

    def __call__(self, plan: FamilyPlan) -> FamilyResult:
        # All attempts share a writer, which so owns what a failed one left behind.
        place = self.destination
        writer = FolderWriter(place.folder, place.previous) if place else None
        result = FamilyResult(plan.fingerprint, Facts(), writer.files if writer else {})
        attempt = partial(self._attempt, total=result.facts, writer=writer)
        if fault := attempt(plan):
            # One log that trips a fault in agentsite must not hide its relatives.
            for alone in plan.split():
                if own_fault := attempt(alone) if len(plan.entries) > 1 else fault:
                    source = self.redactor.text(alone.entries[0].source)
                    result.facts.failures.append(Problem(source, own_fault))
        result.facts.revision = fingerprint(result.facts.summaries)
        return result

    def _attempt(self, plan: FamilyPlan, total: Facts, writer: FolderWriter | None) -> str | None:
        """Add the family to `total`, or say what went wrong."""
        try:
            with Spool() as spool:
                facts = self._process(plan, spool, writer)
        except (AgentsiteError, OSError):
            raise
        except Exception as error:
            return describe_fault(error)
        total.summaries += facts.summaries
        total.documents += facts.documents
        total.secrets = dict(Counter(total.secrets) + Counter(facts.secrets))
        total.unknown_records = dict(
            Counter(total.unknown_records) + Counter(facts.unknown_records)
        )
        return None

    def _process(self, plan: FamilyPlan, spool: Spool, writer: FolderWriter | None) -> Facts:
        sessions = plan.read(self.archive_folder, self.settings, spool)
        secrets = self.redactor.redact(sessions)
        unknown: Counter[str] = Counter()
        for session in sessions:
            unknown.update(session.unknown_records)
        summaries = self._analyst.summarise(sessions)
        facts = Facts(summaries=summaries, secrets=secrets, unknown_records=unknown)
        full_text = partial(self.cache.full_text_path, plan.fingerprint)
        for session in sessions:
            write_full_text(session, full_text(session.key))
        if writer is None:
            return facts
        shown = [
            (session, summary)
            for session, summary in zip(sessions, summaries, strict=True)
            if plan.shows(session.key)
        ]
        self._renderer.render([pair[0] for pair in shown], [pair[1] for pair in shown], writer)
        for session, summary in shown:
            text = index_text(read_blocks(full_text(session.key)), bool(session.parent))
            facts.documents.append(self.cache.write_text(session.key, text, summary.ended_at or 0))
        return facts

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.settings.redact, home=Path.home())

    @cached_property
    def _analyst(self) -> Analyst:
        return Analyst(self.settings, self.now)

    @cached_property
    def _renderer(self) -> "SessionRenderer":
        from agentsite.render.session import SessionRenderer

        return SessionRenderer(self.theme, self._analyst)

    @cached_property
    def theme(self) -> "Theme":
        from agentsite.render.theme import Theme

        return Theme(self.settings, demo=bool(self.destination and self.destination.demo))
