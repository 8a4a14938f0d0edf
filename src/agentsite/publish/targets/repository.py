"""`publish repo`: this machine's portable sessions, in its own folder of a private repository."""

import http.client
import re
import urllib.request
from contextlib import suppress
from pathlib import Path

from agentsite.errors import AgentsiteError
from agentsite.publish.git import Remote, ScratchRepository, check_branch
from agentsite.publish.portable_export import PortableExport
from agentsite.publish.source import SharedSource
from agentsite.publish.targets.pages import FILE_LIMIT
from agentsite.publish.targets.target import Staged, Target

SESSIONS_FOLDER = "sessions"
_MACHINE = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,62}[A-Za-z0-9])?")
# Other machines may be pushing at the same hour.
_ATTEMPTS = 5


def check_machine(name: str | None) -> str:
    if not (name and _MACHINE.fullmatch(name)):
        raise AgentsiteError(
            "Give this machine a name of letters, digits and hyphens, such as --machine laptop. "
            "Readers of the site will see it."
        )
    return name


class Repository(Target):
    audience = "anyone who can read the repository, and the readers of any site made from it"
    caution = "Hidden, forgotten and excluded sessions leave that folder, and stay in the history."
    withdraws = True
    _export: PortableExport

    def __init__(
        self, remote: Remote, branch: str | None, machine: str | None, public: bool
    ) -> None:
        self._remote = remote
        self._branch = branch and check_branch(branch)
        self._machine = check_machine(machine)
        self._public = public
        self._folder = f"{SESSIONS_FOLDER}/{self._machine}"
        self.place = f"the folder {self._folder} of {self._remote.url}, as portable sessions"

    def connect(self, scratch: Path) -> None:
        default = ScratchRepository(scratch / "before", self._remote).default_branch()
        self._branch = self._branch or default or "main"
        if not self._public and _is_public(self._remote):
            raise AgentsiteError(
                f"Anyone can read {self._remote.url}, and portable sessions are not encrypted. "
                "Make the repository private, or pass --public."
            )

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        (folder := scratch / "portable").mkdir()
        self._export = PortableExport(source, folder, self._machine)
        staged = Staged(folder, self._export.summaries)
        staged.check_files(FILE_LIMIT, "GitHub")
        return staged

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        repository = ScratchRepository(scratch / "after", self._remote)
        repository.git("sparse-checkout", "set", "--cone", self._folder)
        branch = self._branch or "main"
        tip = repository.fetch(branch, 1)
        for _ in range(_ATTEMPTS):
            if tip:
                repository.git("checkout", "--quiet", "--force", "--detach", tip)
            lines, has_changed = self._commit(repository)
            if not has_changed:
                return lines
            pushed = repository.attempt("push", "--quiet", "origin", f"HEAD:refs/heads/{branch}")
            if not pushed.returncode:
                return lines
            if tip == (tip := repository.fetch(branch, 1)):
                break
        raise repository.failure(f"The push to {self._remote.url} failed.", pushed)

    def _commit(self, repository: ScratchRepository) -> tuple[list[str], bool]:
        placed = self._export.place_in(repository.folder / self._folder, force=False)
        counts = f"{len(placed.written):,} written, {len(placed.removed):,} removed"
        lines = [f"Pushed to {self._remote.url}: {counts}, {len(placed.unchanged):,} unchanged."]
        if has_changed := bool(placed.written or placed.removed):
            repository.git("add", "--all", "--force", "--", self._folder)
            subject = f"Update the sessions of {self._machine}"
            repository.git("commit", "--quiet", "--no-gpg-sign", "-m", subject, "-m", f"{counts}.")
        else:
            lines = [f"{self._remote.url} is up to date."]
        if placed.fuller:
            lines.append(f"{len(placed.fuller):,} already held more than this, and stayed so.")
        return lines, has_changed


def _is_public(remote: Remote) -> bool:
    """Whether its host offers it to someone who has not signed in."""
    url = (
        "https://github.com/{}/{}.git".format(*remote.on_github) if remote.on_github else remote.url
    )
    if not url.startswith(("http://", "https://")):
        return False
    address = f"{url.rstrip('/')}/info/refs?service=git-upload-pack"
    with (
        suppress(OSError, ValueError, http.client.HTTPException),
        urllib.request.urlopen(address, timeout=30) as reply,
    ):
        return str(reply.headers.get("Content-Type")).startswith("application/x-git-")
    return False
