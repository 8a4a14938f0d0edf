"""`publish dir`: a folder that any static host can serve."""

import filecmp
import os
import re
from contextlib import suppress
from pathlib import Path

from agentsite.errors import AgentsiteError
from agentsite.output.folder import LITTER
from agentsite.output.writer import STATE_FOLDER
from agentsite.publish.placing import place
from agentsite.publish.targets.target import Staged, Target
from agentsite.storage import replace_file

# Names the published files and nothing else, so that the next run removes just those.
FILE_LIST = ".published"
_HEADING = "# Files that `agentsite publish` wrote, and will replace or remove."
# A folder that has only these is ready for a first site.
_HOSTING = {".git", ".gitattributes", ".gitkeep", ".nojekyll", "CNAME"}
# The list may have come with a stranger's repository, so it cannot name anything outside.
_OWNABLE = re.compile(r"(?:\w[\w.@+~-]*/)*\w[\w.@+~-]*")


class Folder(Target):
    audience = "anyone who gets the folder, or can reach the host that you put it on"

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self.place = f"the folder {self._folder}"
        if self._owned():
            self.caution = "It replaces the site that was published there."

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        folder, owned, names = self._folder, self._owned(), set(staged.sizes)
        for parent in {parent for name in owned | names for parent in Path(name).parents[:-1]}:
            if (folder / parent).is_symlink():
                raise AgentsiteError(f"{folder / parent} is a link. Remove it and try again.")
        for name in sorted(names - owned):
            if os.path.lexists(folder / name):
                raise AgentsiteError(
                    f"{folder / name} was not made by agentsite, and the site needs that name. "
                    "Move it away."
                )
        folder.mkdir(parents=True, exist_ok=True)
        # Whatever an interrupted run leaves behind is then the next one's to remove.
        self._write_list(owned | names)
        for name in sorted(names, key=lambda name: name.endswith(".html")):
            target = folder / name
            if target.is_symlink():
                target.unlink()
            if not (target.is_file() and filecmp.cmp(staged.folder / name, target, shallow=False)):
                place(staged.folder / name, target)
        self._remove(owned - names)
        self._write_list(names)
        return [f"Open {(folder / 'index.html').as_uri()}"]

    def _owned(self) -> set[str]:
        """Raises an error if the folder is not one to publish to."""
        folder = self._folder
        if (folder / STATE_FOLDER).exists():
            raise AgentsiteError(
                f"{folder} holds your own site, which is not for other people. "
                "Choose another folder with -o."
            )
        with suppress(OSError):
            lines = (folder / FILE_LIST).read_text("utf-8", "replace").splitlines()
            if lines[:1] == [_HEADING]:
                return set(filter(_OWNABLE.fullmatch, lines))
        if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - LITTER - _HOSTING):
            raise AgentsiteError(
                f"{folder} is not empty and was not published by agentsite. "
                "Choose another folder with -o."
            )
        return set()

    def _write_list(self, names: set[str]) -> None:
        replace_file(self._folder / FILE_LIST, "\n".join([_HEADING, *sorted(names), ""]).encode())

    def _remove(self, names: set[str]) -> None:
        for name in names:
            with suppress(FileNotFoundError, IsADirectoryError):
                (self._folder / name).unlink()
        for parent in sorted({p for name in names for p in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (self._folder / parent).rmdir()
