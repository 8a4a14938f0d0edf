"""What every target does, in order: connect, stage, and deliver once the user has agreed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.publish.source import SharedSource
from agentsite.render.formats import size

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
        """By each file's path inside the folder."""
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.stat().st_size for path in paths}

    def check_files(self, limit: int, host: str) -> None:
        name = max(self.sizes, key=self.sizes.__getitem__)
        if self.sizes[name] > limit:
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

    def connect(self, scratch: Path) -> None:  # noqa: B027
        """Fail early if delivery could not work. A dry run skips this."""

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        from agentsite.publish.site import make_site

        return Staged(*make_site(source, scratch, password))

    @abstractmethod
    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        """Returns lines that tell the user where it now is."""
