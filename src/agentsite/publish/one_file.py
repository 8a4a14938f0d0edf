"""Sessions as one HTML file that needs nothing else: their pages, chunks and libraries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from agentsite.analysis.summary import Summary
from agentsite.config import Settings
from agentsite.output.chunks import read_chunk, write_chunk
from agentsite.publish.packing import SiteFiles
from agentsite.publish.scan import scan_folder
from agentsite.publish.scratch import ScratchWriter
from agentsite.publish.shell import render_shell, take_apart
from agentsite.publish.source import SharedFamily, SharedSource
from agentsite.render.assets import BASE_BUNDLE
from agentsite.render.catalog import newest_first
from agentsite.render.guidance import GuidanceLists
from agentsite.render.session import SessionRenderer
from agentsite.render.theme import Theme
from agentsite.selection import outermost

_INDEX = "index.html"
# What a chunk holds if it needs the library. The page's other libraries are always needed.
_SIGNS = {
    "anser": (b'"ansi":',),
    "diff": (b'"view":"diff"',),
    "highlight": (b'"view":"diff"', b'"view":"code"', b'"view":"command"', b'"view":"output"'),
}


def write_one_file(
    source: SharedSource, folder: Path, file: IO[bytes], password: str | None
) -> list[Summary]:
    """A small site is made and scanned in the scratch `folder`, and then packed."""
    job = _PagesJob(source.settings, writer := ScratchWriter(folder))
    summaries = newest_first([each for family in source.map("Rendering", job) for each in family])
    home = _write_surroundings(source, summaries, job.theme, writer)
    scan_folder(folder, source)
    _pack(SiteFiles(folder), home, job.theme, file, password)
    return summaries


def _write_surroundings(
    source: SharedSource, summaries: list[Summary], theme: Theme, writer: ScratchWriter
) -> str:
    """The assets, and a list if there are several sessions. Returns the first page's path."""
    sessions = outermost(summaries)
    lists = GuidanceLists(theme, guidance := source.guidance(summaries))
    if has_index := len(sessions) > 1 or bool(guidance.files()):
        theme.write_page(
            writer,
            "standalone/index",
            _INDEX,
            sessions=sessions,
            own_guides={name: lists.of_project(name) for name in sorted(guidance.projects)},
            global_guides=lists.global_lists,
        )
        theme.assets.write_bundles(writer, "standalone")
    write_chunk(writer, "curation", [])
    theme.assets.write_bundles(writer, BASE_BUNDLE, "session", "custom", *theme.assets.on_demand)
    theme.assets.write_static(writer)
    libraries = theme.assets.libraries_of(BASE_BUNDLE, "session", "custom")
    for library in _needed(libraries, writer.folder):
        theme.assets.write_library(library, writer)
    return _INDEX if has_index else sessions[0].page


def _pack(
    files: SiteFiles, home_path: str, theme: Theme, file: IO[bytes], password: str | None
) -> None:
    notices = theme.assets.notices(among=files.paths)
    vault = home = None
    if password is None:
        home = take_apart(files, home_path)
    else:
        from agentsite.publish.encryption import Vault

        vault = Vault(password)
    shell = render_shell(theme, files, vault=vault, home=home, home_path=home_path, notices=notices)
    if home:
        files.paths = [path for path in files.paths if path not in (home_path, *home.styles)]
    file.write(shell.start)
    for name, encoded in files.packed(vault):
        file.write(
            b'<script type="text/plain" data-file="%b">%b</script>\n' % (name.encode(), encoded)
        )
    file.write(shell.end)


def _needed(libraries: Sequence[str], folder: Path) -> list[str]:
    unseen = {name: _SIGNS[name] for name in libraries if name in _SIGNS}
    for path in folder.glob("chunks/*.js"):
        if not unseen:
            break
        data = read_chunk(path.read_bytes())
        unseen = {
            name: signs for name, signs in unseen.items() if not any(s in data for s in signs)
        }
    return [name for name in libraries if name not in unseen]


@dataclass
class _PagesJob:
    settings: Settings
    writer: ScratchWriter

    def __call__(self, family: SharedFamily) -> list[Summary]:
        renderer = SessionRenderer(self.theme, family.analyst)
        renderer.render(family.sessions, family.summaries, self.writer)
        return family.summaries

    @cached_property
    def theme(self) -> Theme:
        return Theme(self.settings, standalone=True)
