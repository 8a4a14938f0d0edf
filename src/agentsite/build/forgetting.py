"""Removes sessions from the archive and the cache for good."""

from collections.abc import Sequence
from typing import NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.errors import AgentsiteError
from agentsite.selection import find_session


class Forgetting(NamedTuple):
    sessions: list[Summary]
    # Forks that stay, and whose logs repeat part of those sessions.
    forks: list[Summary]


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
        library.save_curation(library.curation.without(keys))
