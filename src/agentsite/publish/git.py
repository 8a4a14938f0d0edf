"""Talks to a remote from a scratch repository, so that the user's own is only ever read."""

import base64
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from agentsite.errors import AgentsiteError
from agentsite.publish.programs import Finished, failure, find_program, run

# Commits carry neither the user's name nor their address.
AUTHOR, ADDRESS = "agentsite", "agentsite@localhost"

_WITH_CREDENTIALS = re.compile(r"(?is)(https?://)([^/]*)@([^/]*)(.*)")
_GITHUB = re.compile(r"(?i)(?:\w+://)?(?:[\w-]+@)?github\.com[:/]([\w-]+)/([\w.-]+?)(?:\.git)?/?")
_IS_ADDRESS = re.compile(r"[\w+.-]+://|[^/\\]{2,}:")
# What a hook or an alias sets, which would point git back at the user's repository.
_LOCATING = re.compile(
    "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|OBJECT_DIRECTORY"
    "|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE)"
)
_ACCESS_SETTINGS = r"^(http|credential|url)\.|^core\.(sshcommand|askpass)$"
_PLAIN_FILES = [("core.autocrlf", "false"), ("core.symlinks", "false"), ("gc.auto", "0")]


@dataclass(frozen=True)
class Remote:
    # It holds no credentials, so it may be shown and be an argument.
    url: str
    # How to reach it. They travel in the environment.
    settings: list[tuple[str, str]] = field(default_factory=list, repr=False)
    secrets: list[str] = field(default_factory=list, repr=False)

    @property
    def on_github(self) -> tuple[str, str] | None:
        """Its owner and name."""
        match = _GITHUB.fullmatch(self.url)
        return (match[1], match[2]) if match else None


def _git() -> str:
    return find_program("git", "Install it and try again.")


def ask_git(folder: Path, *arguments: str) -> str | None:
    """What git answers about the user's repository, or None if it fails."""
    finished = run([_git(), *arguments], cwd=folder)
    return None if finished.returncode else os.fsdecode(finished.stdout).rstrip("\r\n")


def check_branch(name: str) -> str:
    if name[:1] == "-" or ask_git(Path(), "check-ref-format", f"refs/heads/{name}") is None:
        raise AgentsiteError(f"{name!r} cannot be the name of a branch.")
    return name


def find_remote(given: str, folder: Path) -> Remote:
    """`given` is a URL, a path, or the name of a remote of the repository at `folder`."""
    url, base = given, folder
    is_name = re.fullmatch(r"\w[\w.-]*", given)
    if is_name and (known := ask_git(folder, "remote", "get-url", "--push", given)):
        url, base = known, Path(ask_git(folder, "rev-parse", "--show-toplevel") or folder)
    if url[:1] == "-" or not url.isprintable():
        raise AgentsiteError("That remote is neither a URL nor a path.")
    if not _IS_ADDRESS.match(url):
        url = os.path.abspath(base / os.path.expanduser(url))
        if not os.path.isdir(url):
            raise AgentsiteError(
                f"{folder.absolute()} has no git remote {given!r}. Run this in a clone of the "
                "repository, or add one with `git remote add`."
            )
    listed = ask_git(
        folder, "config", "--local", "--includes", "-z", "--get-regexp", _ACCESS_SETTINGS
    )
    entries = (entry.partition("\n") for entry in (listed or "").split("\0") if entry)
    settings = [(name, value if has_value else "true") for name, has_value, value in entries]
    secrets = [value.rpartition(" ")[2] for name, value in settings if name.endswith("extraheader")]
    if not (match := _WITH_CREDENTIALS.fullmatch(url)):
        return Remote(url, settings, secrets)
    # git would hand the whole URL to its helper as an argument, where anyone can read it.
    site = match[1] + match[3]
    user, has_password, password = map(unquote, match[2].partition(":"))
    if has_password or _is_token(user):
        encoded = base64.b64encode(f"{user}:{password}".encode()).decode()
        header = f"http.{site}/.extraheader"
        settings += [(header, ""), (header, f"Authorization: Basic {encoded}")]
        secrets += [encoded, *filter(_is_token, [user]), password]
    else:
        settings.append((f"credential.{site}.username", user))
    return Remote(site + match[4], settings, secrets)


def _is_token(user: str) -> bool:
    return len(user) >= 20 and "@" not in user and any(map(str.isdigit, user))


class ScratchRepository:
    def __init__(self, folder: Path, remote: Remote) -> None:
        self.folder = folder
        self._remote = remote
        self._environment = {k: v for k, v in os.environ.items() if not _LOCATING.fullmatch(k)}
        for role in ("AUTHOR", "COMMITTER"):
            self._environment |= {f"GIT_{role}_NAME": AUTHOR, f"GIT_{role}_EMAIL": ADDRESS}
        count = int(self._environment.get("GIT_CONFIG_COUNT") or 0)
        for name, value in (*remote.settings, *_PLAIN_FILES):
            self._environment[f"GIT_CONFIG_KEY_{count}"] = name
            self._environment[f"GIT_CONFIG_VALUE_{count}"] = value
            self._environment["GIT_CONFIG_COUNT"] = str(count := count + 1)
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--template=")
        self.git("remote", "add", "origin", remote.url)

    def attempt(self, *arguments: str, stdin: IO[bytes] | None = None) -> Finished:
        command = [_git(), *arguments]
        return run(command, cwd=self.folder, environment=self._environment, stdin=stdin)

    def git(self, *arguments: str, stdin: IO[bytes] | None = None) -> str:
        finished = self.attempt(*arguments, stdin=stdin)
        if finished.returncode:
            raise self.failure(f"`git {arguments[0]}` failed for {self._remote.url}.", finished)
        return finished.stdout.decode(errors="replace")

    def failure(self, summary: str, finished: Finished) -> AgentsiteError:
        return failure(summary, finished, self._remote.secrets)

    def default_branch(self) -> str | None:
        listed = self.git("ls-remote", "--symref", "origin", "HEAD")
        match = re.search(r"(?m)^ref: refs/heads/(\S+)\tHEAD$", listed)
        return match[1] if match else None

    def fetch(self, branch: str, depth: int) -> str | None:
        """The branch's last commit, or None if it does not exist. Files come only when needed."""
        reference = f"refs/heads/{branch}"
        if f"\t{reference}\n" not in self.git("ls-remote", "origin", reference):
            return None
        options = ("--quiet", "--no-tags", f"--depth={depth}", "--filter=blob:none")
        self.git("fetch", *options, "origin", f"+{reference}:refs/remotes/origin/{branch}")
        return self.git("rev-parse", f"refs/remotes/origin/{branch}").strip()
