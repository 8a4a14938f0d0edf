"""`publish pages`: a branch for GitHub Pages, which always holds one commit."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from agentsite.errors import AgentsiteError
from agentsite.publish.git import (
    ADDRESS,
    AUTHOR,
    Remote,
    ScratchRepository,
    check_branch,
    find_remote,
)
from agentsite.publish.source import SharedSource
from agentsite.publish.targets.target import SMALLER, Staged, Target
from agentsite.render.formats import size

SITE_LIMIT = 10**9
FILE_LIMIT = 10**8

_MESSAGE = "Publish the site\n\nPublished-by: agentsite\n"
# GitHub commits this file to the branch when the site is given its own domain.
_DOMAIN = "CNAME"
_MOST_COMMITS = 50


def check_limits(staged: Staged) -> None:
    staged.check_files(FILE_LIMIT, "GitHub")
    if (total := sum(staged.sizes.values())) > SITE_LIMIT:
        raise AgentsiteError(
            f"The site is {size(total)}, and GitHub Pages takes up to {size(SITE_LIMIT)}. {SMALLER}"
        )


class Pages(Target):
    audience = "anyone on the internet, as a Pages site is public even if its repository is private"
    caution = "It replaces what agentsite published to that branch before, and that history."

    def __init__(self, remote: str, branch: str) -> None:
        self._remote = find_remote(remote, Path.cwd())
        self._branch = check_branch(branch)
        self.place = f"the branch {branch} of {self._remote.url}"
        self._replaced: str | None = None
        self._domain = ""

    def connect(self, scratch: Path) -> None:
        repository = ScratchRepository(scratch / "before", self._remote)
        self._replaced = tip = repository.fetch(self._branch, _MOST_COMMITS)
        if tip is None:
            return
        first, *later = repository.git("rev-list", "--reverse", tip).split()
        headers, _, message = repository.git("cat-file", "commit", first).partition("\n\n")
        if message != _MESSAGE or "\nparent " in headers:
            raise self._not_ours("was not published by agentsite")
        if later:
            options = ("--format=", "--name-only", "--no-renames", "-m")
            touched = repository.git("log", *options, f"{first}..{tip}")
            if set(touched.split()) - {_DOMAIN}:
                raise self._not_ours("has commits that agentsite did not make")
        if repository.git("ls-tree", tip, _DOMAIN):
            self._domain = repository.git("cat-file", "blob", f"{tip}:{_DOMAIN}")

    def _not_ours(self, reason: str) -> AgentsiteError:
        return AgentsiteError(
            f"The branch {self._branch} of {self._remote.url} {reason}, so it stays as it is. "
            "Choose another with --branch, or delete it yourself."
        )

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        staged = super().stage(source, scratch, password)
        (staged.folder / ".nojekyll").touch()
        if self._domain:
            (staged.folder / _DOMAIN).write_bytes(self._domain.encode())
        check_limits(staged)
        return staged

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        repository = ScratchRepository(scratch / "after", self._remote)
        reference = f"refs/heads/{self._branch}"
        with open(scratch / "commit", "w+b") as stream:
            _write_commit(stream, reference, staged)
            stream.seek(0)
            repository.git("fast-import", "--quiet", stdin=stream)
        lease = f"--force-with-lease={reference}:{self._replaced or ''}"
        pushed = repository.attempt("push", "--quiet", lease, "origin", f"{reference}:{reference}")
        if pushed.returncode:
            moved = "Someone changed the branch meanwhile. " * (b"stale info" in pushed.stderr)
            raise repository.failure(f"{moved}The push to {self._remote.url} failed.", pushed)
        return [f"Pushed to {self.place}.", *self._addresses()]

    def _addresses(self) -> Iterator[str]:
        if self._remote.on_github and self._replaced is None:
            page = settings_page(self._remote)
            yield f"If Pages is off, choose the branch {self._branch} at {page}"
        if address := site_address(self._remote, self._domain):
            yield f"In a few minutes it is at {address}"


def settings_page(remote: Remote) -> str:
    if not remote.on_github:
        return "Settings > Pages"
    return "https://github.com/{}/{}/settings/pages".format(*remote.on_github)


def site_address(remote: Remote, domain: str) -> str | None:
    if not remote.on_github:
        return None
    if domain.strip():
        return f"https://{domain.split()[0]}/"
    owner, name = remote.on_github
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"


def _write_commit(stream: IO[bytes], reference: str, staged: Staged) -> None:
    """For `git fast-import`, so that none of the user's ignore rules or filters changes a file."""

    def write_data(data: bytes) -> None:
        stream.writelines([b"data %d\n" % len(data), data, b"\n"])

    committer = f"{AUTHOR} <{ADDRESS}> {int(time.time())} +0000"
    stream.write(f"commit {reference}\ncommitter {committer}\n".encode())
    write_data(_MESSAGE.encode())
    for name in staged.sizes:
        stream.write(f"M 100644 inline {name}\n".encode())
        write_data((staged.folder / name).read_bytes())
