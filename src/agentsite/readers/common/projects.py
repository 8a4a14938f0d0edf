"""Which project a working folder belongs to."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from agentsite.readers.common.reader import Head

# Layouts that tools use for worktrees. `root` is the worktree; `name` is its repository.
_WORKTREES = [
    re.compile(f"(?P<root>{pattern})(?:/|$)")
    for pattern in (
        r".*?/\.codex/worktrees/(?P<worktree>[^/]+)/(?P<name>[^/]+)",
        r".*?/(?:\.cursor/worktrees|conductor/workspaces)/(?P<name>[^/]+)/(?P<worktree>[^/]+)",
        r"(?P<repository>(?:.*?/)?(?P<name>[^/]+))/\.(?:claude/)?worktrees/(?P<worktree>[^/]+)",
        r"(?P<repository>(?:.*?/)?(?P<name>[^/]+))[.-]worktrees/(?P<worktree>[^/]+)",
    )
]
_HOME = re.compile(r"(?:[a-z]:|/mnt/[a-z]|/[a-z])?/(?:users|home)/[^/]+|/root", re.I)
_LONGEST_PATH = 4096


class Checkout(Struct, frozen=True):
    """What was on disk around a working folder when its session was captured."""

    root: str
    # The main checkout, which differs from `root` for a worktree.
    repository: str


class Place(Struct, frozen=True):
    project: str | None = None
    root: str | None = None
    worktree: str | None = None
    # The project's name before aliases, and the folders that stand for it.
    spellings: tuple[str, ...] = ()


def find_checkout(cwd: str, home: Path) -> Checkout | None:
    """Look for the repository around `cwd`, reading nothing but git's own pointer file."""
    # A network path in a log must not make this machine contact a host.
    if not os.path.isabs(cwd) or cwd.startswith(("//", "\\\\")) or not os.path.isdir(cwd):
        return None
    for folder in (Path(cwd), *Path(cwd).parents):
        if folder == home:
            break
        if os.path.isdir(marker := folder / ".git"):
            return Checkout(str(folder), str(folder))
        if os.path.isfile(marker):
            try:
                with marker.open(encoding="utf-8", errors="replace") as file:
                    pointer = file.readline(_LONGEST_PATH).removeprefix("gitdir:").strip()
            except OSError:
                break
            git_folder = Path(os.path.normpath(folder / pointer))
            if git_folder.parent.name != "worktrees":
                return Checkout(str(folder), str(folder))
            common = git_folder.parent.parent
            return Checkout(str(folder), str(common.parent if common.name[:1] == "." else common))
    return None


def place_of(
    cwd: str | None, remote_name: str | None, checkout: Checkout | None, aliases: Mapping[str, str]
) -> Place:
    if not cwd or len(cwd) > _LONGEST_PATH:
        return Place()
    folder = _slashed(cwd)
    worktree = None
    if checkout:
        root, repository = checkout.root, _slashed(checkout.repository)
        name = _last_part(repository).removesuffix(".git")
        worktree = _last_part(_slashed(root)) if root != checkout.repository else None
    elif match := next(filter(None, (layout.match(folder) for layout in _WORKTREES)), None):
        root, name, worktree = cwd[: match.end("root")], match["name"], match["worktree"]
        repository = match.groupdict().get("repository", folder)
    else:
        root, repository, name = cwd, folder, _name_by_remote(folder, remote_name)
    if _HOME.fullmatch(repository) or repository == _slashed(os.path.expanduser("~")):
        name = "~"  # its last part is the user's name
    spellings = (name, repository, folder)
    alias = next((alias for key, alias in aliases.items() if matches(spellings, [key])), name)
    return Place(alias, root, worktree, (alias, *spellings))


def place_of_copy(head: Head, aliases: Mapping[str, str]) -> Place:
    """A portable session's project was settled where it was exported."""
    assert head.copy
    name, root = head.copy.project, head.copy.root
    spellings = tuple(each[:_LONGEST_PATH] for each in (name, root, head.cwd) if each)
    alias = next((alias for key, alias in aliases.items() if matches(spellings, [key])), name)
    return Place(alias, root, head.copy.worktree, (alias, *spellings) if alias else spellings)


def matches(spellings: Iterable[str], patterns: Iterable[str]) -> bool:
    """Whether a name or folder fits a pattern: a name, a glob, or a folder that holds it."""
    for pattern in patterns:
        forms = _forms(pattern.strip())
        is_folder = any("/" in form for form in forms)
        for spelling in map(_comparable, spellings):
            for form in forms:
                inside = is_folder and (
                    spelling.startswith(form + "/") or fnmatchcase(spelling, form + "/*")
                )
                if inside or spelling == form or fnmatchcase(spelling, form):
                    return True
    return False


def _forms(pattern: str) -> set[str]:
    """A folder under home is spelt in full in a log, and with `~` once that is redacted."""
    if pattern == "~":
        return {pattern}  # a project's name, and not all that lies under home
    expanded, home = (_comparable(os.path.expanduser(path)) for path in (pattern, "~"))
    under_home = f"{expanded}/".startswith(f"{home}/")
    return {_comparable(pattern), expanded, f"~{expanded[len(home) :]}" if under_home else expanded}


def _comparable(path: str) -> str:
    """macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", _slashed(path)).casefold()


def _name_by_remote(folder: str, remote_name: str | None) -> str:
    """The part of the path that is named after the remote repository, or else the last part."""
    if remote_name and not _HOME.fullmatch(folder):
        below_home = folder[match.end() :] if (match := _HOME.match(folder)) else folder
        for part in reversed(below_home.split("/")):
            if f"{part}-".casefold().startswith(f"{remote_name}-".casefold()):
                return part[: len(remote_name)]
    return _last_part(folder)


def _slashed(path: str) -> str:
    return path.replace("\\", "/").rstrip("/") or "/"


def _last_part(folder: str) -> str:
    return folder.rpartition("/")[2] or folder
