"""Where a workflow gets agentsite. Never by name: that name on PyPI is someone else's package."""

import json
import os
import re
import shutil
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from agentsite.errors import AgentsiteError

# In the user's repository, for a copy of what only this machine has.
COPY_FOLDER = Path(".github", "agentsite")

_ARCHIVES = (".whl", ".tar.gz")
# What building the package takes.
_SOURCE = ("pyproject.toml", "README.md", "LICENSE", "src", "themes", "examples")
_ADVICE = (
    "Give --install-from the https URL of agentsite's git repository, or the path of its source "
    "folder or wheel."
)


class Installation(NamedTuple):
    # What `pip install` is given, in the root of the repository.
    requirement: str
    # The files to copy into the repository, by their path in it.
    copies: dict[Path, Path]

    def copy_into(self, repository: Path) -> None:
        if (repository / COPY_FOLDER).exists():
            shutil.rmtree(repository / COPY_FOLDER)
        for copy, original in self.copies.items():
            (repository / copy).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, repository / copy)


def find_installation(given: str | None, repository: Path) -> Installation:
    """From what the user gave, or else from where this installation came."""
    origin = given or _recorded_origin()
    if origin.startswith("file:"):
        origin = url2pathname(urlsplit(origin).path)
    if not re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:", origin):
        return _from_path(Path(origin).expanduser().resolve(), repository.resolve())
    if not re.fullmatch(r"(?:git\+)?https://[^/@\s]+/[^\s?]+", origin):
        raise AgentsiteError(
            f"A hosted runner can fetch only an https URL that needs no credentials. {_ADVICE}"
        )
    is_complete = origin.startswith("git+") or urlsplit(origin).path.endswith((*_ARCHIVES, ".zip"))
    return Installation(origin if is_complete else f"git+{origin}", {})


def _recorded_origin() -> str:
    """Installers note it in direct_url.json, unless they got the package from an index."""
    try:
        record = json.loads(metadata.distribution("agentsite").read_text("direct_url.json") or "")
        url = str(record["url"])
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        raise AgentsiteError(
            f"This installation does not say where it came from. {_ADVICE}"
        ) from None
    if "vcs_info" in record and not url.startswith("file:"):
        return f"git+{url}@{record['vcs_info']['commit_id']}"
    return url


def _from_path(path: Path, repository: Path) -> Installation:
    is_source = (path / "src" / "agentsite").is_dir() and (path / "pyproject.toml").is_file()
    if not (is_source or (path.is_file() and path.name.endswith(_ARCHIVES))):
        raise AgentsiteError(f"{path} is neither agentsite's source folder nor a wheel. {_ADVICE}")
    if path.is_relative_to(repository):
        return Installation(f"./{path.relative_to(repository).as_posix()}", {})
    if not is_source:
        copy = COPY_FOLDER / path.name
        return Installation(f"./{copy.as_posix()}", {copy: path})
    files = [path / name for name in _SOURCE if (path / name).is_file()]
    for name in _SOURCE:
        for folder, subfolders, names in os.walk(path / name):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            files += (Path(folder, name) for name in names)
    copies = {COPY_FOLDER / file.relative_to(path): file for file in sorted(files)}
    return Installation(f"./{COPY_FOLDER.as_posix()}", copies)
