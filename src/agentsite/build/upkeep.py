"""Changes to the archive that the user asks for: importing, curating and forgetting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.archive.discovery import discover_paths
from agentsite.build.library import CURATION_FILE, Library, Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.curation import Curation, is_curation_file, read_curation, write_curation
from agentsite.errors import AgentsiteError
from agentsite.model import Problem
from agentsite.selection import find_session


@dataclass
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    curation_files: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


class Forgetting(NamedTuple):
    sessions: list[Summary]
    # Forks that stay, and whose logs repeat part of those sessions.
    forks: list[Summary]


def import_files(
    scope: Scope, paths: Sequence[Path], machine: str | None, reporter: Reporter
) -> Imported:
    curation_files = [path for path in paths if path.is_file() and is_curation_file(path)]
    curations = [read_curation(path) for path in curation_files]
    logs = [path for path in paths if path not in curation_files]
    discovery = discover_paths(logs, scope.settings, machine)
    result = Imported(curation_files=len(curations))
    with open_library(scope, reporter, capture=False) as library:
        for curation in curations:
            _merge_curation(library, curation)
        before = {key: held.entry.streams for key, held in library.archive.index.entries.items()}
        library.capture(discovery, imported=True)
    holdings = library.holdings
    result.problems, result.skipped = holdings.problems, holdings.unsupported
    for path, keys in holdings.keys_by_source.items():
        for key in keys:
            if key not in holdings.entries:
                result.skipped[path] = holdings.left_out.get(key, "unreadable")
            elif key not in before:
                result.added += 1
            elif before[key] != holdings.entries[key].entry.streams:
                result.updated += 1
            else:
                result.unchanged += 1
    named = {problem.file for problem in result.problems}
    for place in discovery.locations:
        result.skipped |= {path: why for path, why in place.skipped.items() if path not in named}
    return result


def curate(scope: Scope, curation: Curation, reporter: Reporter) -> None:
    with open_library(scope, reporter, capture=False) as library:
        _merge_curation(library, curation)


def hidden_sessions(scope: Scope, reporter: Reporter) -> list[Summary]:
    with open_library(scope, reporter) as library:
        return _hidden(library)


def _hidden(library: Library) -> list[Summary]:
    keys = library.curation.hidden()
    return [summary for summary in library.measure() if summary.key in keys]


def set_hidden(scope: Scope, ids: Sequence[str], value: bool, reporter: Reporter) -> list[Summary]:
    with open_library(scope, reporter) as library:
        among = library.measure() if value else _hidden(library)
        try:
            named = [find_session(among, wanted) for wanted in ids]
        except AgentsiteError:
            if value:
                raise
            raise AgentsiteError(
                "Each id must name one hidden session. `agentsite unhide` lists them."
            ) from None
        keys = [summary.key for summary in named]
        _merge_curation(library, library.curation.with_hidden(keys, value, library.now))
    return named


def _merge_curation(library: Library, curation: Curation) -> None:
    library.curation = library.curation.merged(curation.edits)
    write_curation(library.archive.folder / CURATION_FILE, library.curation)


def plan_forgetting(scope: Scope, ids: Sequence[str], reporter: Reporter) -> Forgetting:
    # Excluding a project hides what was captured before, and that too can be forgotten.
    with open_library(scope, reporter) as library:
        library.plan(with_excluded=True)
        summaries = library.measure()
        # What is excluded must not stay in the cache.
        library.plan()
        library.save()
    named = [find_session(summaries, wanted) for wanted in ids]
    doomed: set[str | None] = {summary.key for summary in named}
    for summary in named:
        if summary.key not in library.archive.index.entries and summary.parent not in doomed:
            raise AgentsiteError(
                f"{summary.id} is part of its parent's log. Forget {summary.parent_id} instead."
            )
    copied = set(doomed)
    for summary in summaries:
        if summary.parent in doomed:
            doomed.add(summary.key)
        if summary.forked_from in copied:
            copied.add(summary.key)
    return Forgetting(
        [summary for summary in summaries if summary.key in doomed],
        [summary for summary in summaries if summary.key in copied - doomed],
    )


def forget(scope: Scope, keys: Sequence[str], reporter: Reporter) -> None:
    with open_library(scope, reporter, capture=False) as library:
        doomed: set[str | None] = set(keys)
        # Some subagents' logs hold no conversation, and so were not listed.
        heads = [held.entry.head for held in library.archive.index.entries.values()]
        library.archive.forget({*keys, *(head.key for head in heads if head.parent in doomed)})
        library.cache.save(
            {
                made_from: facts
                for made_from, facts in library.cache.load().items()
                if doomed.isdisjoint(summary.key for summary in facts.summaries)
            }
        )
        if (curation := library.curation.without(keys)) != library.curation:
            write_curation(library.archive.folder / CURATION_FILE, curation)
