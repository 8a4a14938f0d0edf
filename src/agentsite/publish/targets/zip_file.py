"""`publish zip`: an archive that works offline once it is unpacked."""

import zipfile
from contextlib import suppress
from pathlib import Path

from agentsite.errors import AgentsiteError
from agentsite.publish.placing import place
from agentsite.publish.source import SharedSource
from agentsite.publish.targets.target import Staged, Target

DEFAULT_NAME = "sessions.zip"
_COMMENT = b"Made by agentsite. Unpack it all, then open index.html."


class ZipFile(Target):
    audience = "anyone who gets the file"

    def __init__(self, path: Path) -> None:
        self._path = (path / DEFAULT_NAME if path.is_dir() else path).absolute()
        self.place = f"the file {self._path}"
        self._check_replaceable()

    def stage(self, source: SharedSource, scratch: Path, password: str | None) -> Staged:
        site = super().stage(source, scratch, password)
        (folder := scratch / "zip").mkdir()
        with zipfile.ZipFile(folder / DEFAULT_NAME, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = _COMMENT
            for name in site.sizes:
                archive.write(site.folder / name, name)
        return Staged(folder, site.summaries)

    def deliver(self, staged: Staged, scratch: Path) -> list[str]:
        self._check_replaceable()
        place(staged.folder / DEFAULT_NAME, self._path)
        return [f"Wrote {self._path}. Its reader unpacks it all, then opens index.html."]

    def _check_replaceable(self) -> None:
        if not self._path.exists() or (self._path.is_file() and not self._path.stat().st_size):
            return
        if self._path.is_file():
            with suppress(zipfile.BadZipFile), zipfile.ZipFile(self._path) as archive:
                if archive.comment == _COMMENT:
                    return
        raise AgentsiteError(
            f"{self._path} exists and was not published by agentsite. Choose another name with -o."
        )
