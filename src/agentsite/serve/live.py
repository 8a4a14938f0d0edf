"""Keeps a served site in step with its logs, settings and curation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from agentsite.build.curating import curate
from agentsite.build.library import CURATION_FILE, Scope
from agentsite.build.reporter import Reporter
from agentsite.build.site import BuildReport, build_site
from agentsite.config import Settings
from agentsite.curation import Curation
from agentsite.render.theme_files import ThemeFiles
from agentsite.serve.server import LiveSite
from agentsite.serve.watch import Watcher
from agentsite.storage import fingerprint


class LiveBuild:
    def __init__(
        self, scope: Scope, folder: Path, report: BuildReport, settings: Callable[[], Settings]
    ) -> None:
        """`report` is that of the first build. `settings` reads them afresh."""
        self._scope = scope
        self._report = report
        self._settings = settings
        own = [folder, scope.settings.cache_folder, scope.settings.archive_folder / "sessions"]
        self._watcher = Watcher([*own, *filter(None, [scope.scratch])])
        self.site = LiveSite(folder)
        if not (scope.paths or report.demo):
            self.site.save_curation = self._curate
        self._publish()

    def changes(self, settings_files: Sequence[Path]) -> Iterator[None]:
        def places() -> Iterator[str | Path]:
            settings = self._scope.settings
            yield from (place.path for place in self._report.locations)
            yield from settings_files
            yield from (settings.archive_folder / name for name in (CURATION_FILE, "forgotten"))
            yield from self._theme_folders

        return self._watcher.changes(places)

    def rebuild(self) -> BuildReport:
        self._scope = replace(self._scope, settings=self._settings())
        self._report = build_site(self._scope, self.site.folder, Reporter(), self._report.demo)
        self._publish()
        return self._report

    def _publish(self) -> None:
        files, theme = self._report.files, ThemeFiles(self._scope.settings)
        self._theme_folders = theme.folders
        self.site.live_script = Path(theme.paths["js/live.js"]).read_bytes()
        self.site.files = files
        self.site.revision = f"{fingerprint(sorted(files.items())):x}"

    def _curate(self, curation: Curation) -> None:
        curate(self._scope, curation, Reporter())
        self._watcher.poke()
