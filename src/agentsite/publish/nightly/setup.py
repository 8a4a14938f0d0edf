"""What `init nightly` writes for one machine, given the user's answers."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from agentsite.analysis.days import find_zone
from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.publish.git import find_remote
from agentsite.publish.nightly import workflow
from agentsite.publish.nightly.installation import find_installation
from agentsite.publish.targets.pages import settings_page
from agentsite.publish.targets.repository import check_machine
from agentsite.readers.common.projects import matches


class Nightly:
    """Making one checks the clone, and writes nothing."""

    def __init__(self, clone: Path, public: bool, install_from: str | None, force: bool) -> None:
        self.root, self._branch = workflow.find_clone(clone)
        self.workflow = self.root / workflow.WORKFLOW
        self._remote = find_remote("origin", self.root)
        self._public = public
        # Another machine may have written it, and its owner may have edited it.
        is_kept = self.workflow.is_file() and not (force and install_from)
        if is_kept and workflow.is_encrypted(self.workflow) == public:
            if not force:
                now = "under a password" if public else "without a password, as --public does"
                raise AgentsiteError(f"{self.workflow} publishes {now}. --force writes it anew.")
            is_kept = False
        # None if the workflow stays as it is.
        self.installation = None if is_kept else find_installation(install_from, self.root)

    def push_arguments(self, machine: str, projects: Sequence[str] | None) -> list[str]:
        """The job reads the remote from the clone, so that a token in its URL stays out of it."""
        where = [f"--clone={self.root}", f"--branch={self._branch}"]
        where += [f"--machine={check_machine(machine)}"]
        what = ["--all"] if projects is None else [f"--project={name}" for name in projects]
        return ["publish", "repo", *where, *what, *["--public"] * self._public, "--yes"]

    def files(self, settings: Settings) -> dict[Path, bytes]:
        if not self.installation:
            return {}
        # A runner's own zone is UTC, which would move sessions to other days.
        name = getattr(find_zone(settings.timezone), "key", None)
        zone = name if name and name != "local" else "UTC"
        text = workflow.render_workflow(self.installation, self._branch, zone, self._public)
        return {self.workflow: text}

    def steps(self) -> list[tuple[str, str]]:
        """What is left for the user to do at GitHub, and how."""
        if not self.installation:
            return []
        readers = "Anyone on the internet can read it" if self._public else "It needs a password"
        source = f"Choose GitHub Actions as the source of the Pages site. {readers}"
        password = "Store a long password. The workflow fails without it"
        commit = 'git add -f .github; git commit -m "Publish sessions" .github'
        return [
            (source, settings_page(self._remote)),
            *[(password, "gh secret set AGENTSITE_PASSWORD")] * (not self._public),
            ("Push the workflow, from the clone", f"{commit}; git push origin HEAD:{self._branch}"),
        ]


def count_projects(settings: Settings, given: Sequence[str], reporter: Reporter) -> Counter[str]:
    """Sessions by project. Raises an error if there are none, or if a `given` one has none."""
    with open_library(Scope(settings), reporter) as library:
        sessions = [summary for summary in library.selected() if not summary.parent]
    counts = Counter(summary.project or "unknown" for summary in sessions)
    spellings = {*counts, *(summary.cwd for summary in sessions if summary.cwd)}
    for pattern in given:
        if not (pattern.strip() and matches(spellings, [pattern])):
            raise AgentsiteError(
                f"No session is of the project {pattern!r}. `agentsite list` shows the projects."
            )
    if not counts:
        raise AgentsiteError("Found no sessions. `agentsite sources` shows where it looked.")
    return counts


def literal_pattern(project: str) -> str:
    """A chosen name must not be read as a glob, nor `~` as all of the home folder."""
    return re.sub(r"[*?[~]", r"[\g<0>]", project)
