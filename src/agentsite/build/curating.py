"""Changes the archive's curation: from a served page, or by `hide` and `unhide`."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.build.library import Library, Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.curation import Curation
from agentsite.errors import AgentsiteError
from agentsite.selection import find_session


def curate(scope: Scope, curation: Curation, reporter: Reporter) -> None:
    with open_library(scope, reporter, capture=False) as library:
        library.save_curation(library.curation.merged(curation.edits))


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
        library.save_curation(library.curation.with_hidden(keys, value, library.now))
    return named
