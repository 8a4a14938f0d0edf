"""What every target does, in order: connect, stage, and deliver once the user has agreed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentsite.analysis.summary import Summary
from agentsite.build.library import Scope
from agentsite.build.reporter import Reporter
from agentsite.errors import AgentsiteError
from agentsite.publish.contents import Contents
from agentsite.publish.scratch import sizes_in
from agentsite.publish.source import Report, SharedSource, open_shared
from agentsite.render.formats import size
from agentsite.storage import scratch_folder

SMALLER = (
    "Select fewer sessions (--since, --project, --session), leave out tool output with "
    "--detail conversation, or do without --with-images."
)


@dataclass
class Staged:
    """Scanned files in a scratch folder, exactly as they will be delivered."""

    folder: Path
    summaries: list[Summary]

    @cached_property
    def sizes(self) -> dict[str, int]:
        return sizes_in(self.folder)

    def check_files(self, limit: int, host: str) -> None:
        name = max(self.sizes, key=self.sizes.__getitem__, default=None)
        if name and self.sizes[name] > limit:
            raise AgentsiteError(
                f"{name} is {size(self.sizes[name])}, and {host} takes files of up to "
                f"{size(limit)}. {SMALLER}"
            )


class Target(ABC):
    """Its constructor checks what it can without the network, and changes nothing."""

    # For the confirmation: the destination, who can get the files, and what else to know.
    place: str
    audience: str
    caution = ""
    # Whether it has work to do even if no session is left, once some were withdrawn.
    withdraws = False

    def publish(
        self,
        scope: Scope,
        contents: Contents,
        reporter: Reporter,
        password: str | None,
        review: Callable[[Staged, Report], None],
        dry_run: bool,
    ) -> list[str]:
        """`review` may raise an error to stop it. The archive is free again by then."""
        with scratch_folder() as scratch:
            if not dry_run:
                self.connect(scratch)
            with open_shared(scope, contents, reporter, self.withdraws) as source:
                staged = self.stage(source, scratch, password)
                report = source.report()
            review(staged, report)
            if dry_run:
                return ["This was a dry run, so nothing was published."]
            return self.deliver(staged, scratch)

    def connect(self, scratch: Path) -> None:  # noqa: B027
        """Fail early if delivery could not work. A dry run skips this."""

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        from agentsite.publish.site import make_site

        return Staged(*make_site(source, scratch, password))

    @abstractmethod
    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        """Returns lines that tell the user where it now is."""
