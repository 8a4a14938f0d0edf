"""The one source of sessions for other people. Exports and published sites are made from it.

Each selected family is read twice. The first pass learns the secrets and names of the whole
selection. The second removes what is not shared, masks the rest, and only then measures it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from agentsite.analysis.measure import Analyst
from agentsite.analysis.summary import Summary
from agentsite.build.library import Library, NothingFoundError, Scope, open_library
from agentsite.build.plan import FamilyPlan
from agentsite.build.reporter import Reporter
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.guidance.model import Guidance
from agentsite.guidance.read import read_guidance
from agentsite.model import Problem, Session, Spool
from agentsite.publish.contents import Contents
from agentsite.publish.excerpts import keep_detail, keep_turns
from agentsite.publish.omissions import detach, withhold
from agentsite.readers.common.projects import matches
from agentsite.redact.shared import (
    Masked,
    SharedRedactor,
    Survey,
    Surveyor,
    combined,
    survey_machine,
)

Result = TypeVar("Result")
# A shorter start of an id could also fit a subagent that only measuring finds.
_TELLING_ID = 8


class SharedFamily(NamedTuple):
    """Parents come before their subagents. The steps last only while the job runs."""

    sessions: list[Session]
    summaries: list[Summary]
    analyst: Analyst
    # The forks and subagents whose source or parent is in the archive, and is not shared.
    orphans: frozenset[str]


class Report(NamedTuple):
    """What the user is told. It never holds a masked value."""

    # Distinct values, by kind.
    masked: Counter[str]
    # How many of "attachment" and "instructions" were left out.
    withheld: Counter[str]
    problems: tuple[list[Problem], int]


class _Task(NamedTuple):
    plan: FamilyPlan
    selected: frozenset[str]
    # The sources of its forks that are excluded or forgotten.
    excluded: frozenset[str]
    # The family as a whole trips a fault, so each log is read alone, as in a build.
    faulty: bool

    @property
    def size(self) -> int:
        return self.plan.size


class SharedSource:
    """Get one from `open_shared`."""

    def __init__(self, library: Library, contents: Contents) -> None:
        self.settings = library.scope.settings
        self.library = library
        self.now = library.now
        # As the user's own site has them, so never for other people's eyes.
        self.selected = library.selected()
        self._withheld: Counter[str] = Counter()
        self._contents = contents
        self._tasks = _tasks(library, {summary.key for summary in self.selected})
        self._identities: set[Masked] = set()

    @cached_property
    def survey(self) -> Survey:
        """Every secret and name of the selection."""
        job = _SurveyJob(self.settings, self.library.archive.sessions)
        surveys = self.library.workers.map("Surveying", job, self._tasks)
        files = self._unmasked_guidance(self.selected).files()
        of_guidance = Surveyor(self.settings.redact, Path.home()).objects(files)
        return combined([survey_machine(Path.home()), of_guidance, *surveys])

    @cached_property
    def redactor(self) -> SharedRedactor:
        """For scanning what was written."""
        return SharedRedactor(self.settings.redact, Path.home(), self.survey)

    def map(self, label: str, job: Callable[[SharedFamily], Result]) -> Iterator[Result]:
        """Run `job` on each family, in any order and perhaps in other processes.

        `job` is pickled before its first call, and may then keep state in each process.
        """
        archive = self.library.archive.sessions
        sharing = _ShareJob(self.settings, archive, self._contents, self.survey, self.now, job)
        found_any = False
        for outcome in self.library.workers.map(label, sharing, self._tasks):
            if outcome:
                found_any = True
                self._identities |= outcome.identities
                self._withheld += outcome.withheld
                yield outcome.result
        if self._tasks and not found_any:
            raise AgentsiteError("No selected session has any of those turns.")

    def guidance(self, summaries: Sequence[Summary]) -> Guidance:
        """The instruction files of the shared sessions' projects and agents, if asked for."""
        guidance = self._unmasked_guidance(summaries)
        self._identities |= self.redactor.objects(guidance.files())
        return guidance

    def _unmasked_guidance(self, summaries: Sequence[Summary]) -> Guidance:
        wanted = self._contents.instructions
        return read_guidance(self.library.guides(summaries)) if wanted else Guidance()

    def report(self) -> Report:
        """Complete once `map` has run."""
        masked = self.survey.secret_counts() + Counter(kind for kind, _ in self._identities)
        return Report(masked, self._withheld, self.library.problems(self.selected))

    @cached_property
    def withdrawn(self) -> set[str]:
        """The keys of the sessions that are hidden, forgotten or excluded by the settings."""
        return self.library.hidden_keys().union(self.library.holdings.left_out)

    def relatives_of_withdrawn(self) -> set[str]:
        """Selected sessions whose earlier copies may quote or point to a withdrawn one."""
        return {
            key
            for task in self._tasks
            for family in [self.library.facts[task.plan.fingerprint].summaries]
            if task.excluded or any(each.key in self.withdrawn for each in family)
            for key in task.selected
        }


@contextmanager
def open_shared(
    scope: Scope, contents: Contents, reporter: Reporter, withdraws: bool = False
) -> Iterator[SharedSource]:
    """Raises an error if nothing is selected, unless the caller `withdraws` and so has work."""
    with open_library(scope, reporter) as library:
        _check_exclusions(library)
        _keep_named_families(library)
        source = SharedSource(library, contents)
        if not (source.selected or (withdraws and source.withdrawn)):
            raise nothing_to_share(library)
        yield source


def nothing_to_share(library: Library) -> AgentsiteError:
    error = NothingFoundError(library)
    if library.facts or library.holdings.left_out:
        return error
    reasons = [f"{problem.file}: {problem.message}" for problem in error.problems]
    return AgentsiteError(f"{error} {[*reasons, '`agentsite sources` shows where it looked.'][0]}")


def _check_exclusions(library: Library) -> None:
    """A mistyped one would share just what it was meant to keep back."""
    for pattern in library.scope.selection.excluded_projects:
        names = {
            name for each in library.measure() for name in (each.project or "unknown", each.cwd)
        }
        if not matches(filter(None, names), [pattern]):
            raise AgentsiteError(
                f"--exclude-project {pattern} matches no project, so it would leave nothing out. "
                "`agentsite list` shows the projects."
            )


def _keep_named_families(library: Library) -> None:
    """So that one session can be shared without first measuring all the others."""
    wanted = tuple(name.strip().lower() for name in library.scope.selection.sessions)
    if not wanted or len(library.facts) == len(library.plans):
        return
    fitting = [
        (plan, name)
        for plan in library.plans
        for head in (entry.head for entry in plan.entries)
        for name in wanted
        if name == head.key or (len(name) >= _TELLING_ID and head.id.lower().startswith(name))
    ]
    # `latest`, and a subagent inside its parent's log, are known only by measuring.
    if {name for _, name in fitting} == set(wanted):
        library.plans = list({plan.fingerprint: plan for plan, _ in fitting}.values())


def _tasks(library: Library, selected: set[str]) -> list[_Task]:
    tasks = []
    for plan in library.plans:
        facts = library.facts[plan.fingerprint]
        if keys := selected.intersection(summary.key for summary in facts.summaries):
            sources = (summary.forked_from for summary in facts.summaries)
            excluded = frozenset(key for key in sources if key and key in library.holdings.left_out)
            tasks.append(_Task(plan, frozenset(keys), excluded, bool(facts.failures)))
    return tasks


@dataclass
class _Job:
    settings: Settings
    archive_folder: Path

    def read(self, task: _Task, spool: Spool) -> list[Session]:
        plans = task.plan.split() if task.faulty else [task.plan]
        return [
            session
            for plan in plans
            if not task.faulty or plan.entries[0].head.key in task.selected
            for session in plan.read(self.archive_folder, self.settings, spool)
        ]


class _SurveyJob(_Job):
    def __call__(self, task: _Task) -> Survey:
        # What an unselected relative gives away about a secret still serves to mask it.
        with Spool() as spool:
            return self._surveyor.survey(self.read(task, spool))

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor(self.settings.redact, Path.home())


@dataclass
class _Outcome(Generic[Result]):
    result: Result
    identities: set[Masked]
    withheld: Counter[str]


@dataclass
class _ShareJob(_Job, Generic[Result]):
    contents: Contents
    survey: Survey
    now: float
    job: Callable[[SharedFamily], Result]

    def __call__(self, task: _Task) -> _Outcome[Result] | None:
        contents, renamed = self.contents, task.plan.titles
        with Spool() as spool:
            whole = self.read(task, spool)
            sessions = [session for session in whole if session.key in task.selected]
            if contents.turns:
                sessions = keep_turns(sessions, contents.turns, renamed)
            if not sessions:
                return None
            absent = task.excluded.union(each.key for each in whole)
            absent -= {each.key for each in sessions}
            orphans = frozenset(
                each.key for each in sessions if absent & {each.forked_from, each.parent}
            )
            keep_detail(sessions, contents.detail)
            absent_ids = _ids(whole) - _ids(sessions)
            detach(sessions, absent, absent_ids, renamed)
            withheld = withhold(sessions, contents)
            identities = self._redactor.redact(sessions, absent_ids)
            summaries = self._analyst.summarise(sessions)
            result = self.job(SharedFamily(sessions, summaries, self._analyst, orphans))
        return _Outcome(result, identities, withheld)

    @cached_property
    def _redactor(self) -> SharedRedactor:
        return SharedRedactor(self.settings.redact, Path.home(), self.survey)

    @cached_property
    def _analyst(self) -> Analyst:
        return Analyst(self.settings, self.now)


def _ids(sessions: Sequence[Session]) -> set[str]:
    return {name for each in sessions for name in (each.id, each.id.removeprefix("agent-"))}
