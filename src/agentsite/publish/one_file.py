"""Sessions as one HTML file that needs nothing else: their pages, chunks and libraries."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.config import Settings
from agentsite.output.chunks import read_chunk, write_chunk
from agentsite.output.writer import STATE_FOLDER, FolderWriter
from agentsite.publish.encryption import Vault
from agentsite.publish.packing import SiteFiles
from agentsite.publish.shell import render_shell, take_apart
from agentsite.publish.source import SharedFamily, SharedSource, outermost
from agentsite.render.assets import BASE_BUNDLE
from agentsite.render.catalog import newest_first
from agentsite.render.guidance import GuidanceLists
from agentsite.render.session import SessionRenderer
from agentsite.render.theme import Theme

_INDEX = "index.html"
# What a chunk holds if it needs the library. The page's other libraries are always needed.
_SIGNS = {
    "anser": (b'"ansi":',),
    "diff": (b'"view":"diff"',),
    "highlight": (b'"view":"diff"', b'"view":"code"', b'"view":"command"', b'"view":"output"'),
}


class Pages(NamedTuple):
    """A small site in a folder, ready to be scanned and then packed."""

    folder: Path
    home: str
    summaries: list[Summary]
    theme: Theme


def render_pages(source: SharedSource, folder: Path) -> Pages:
    """`folder` is an empty scratch folder."""
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    job = _PagesJob(source.settings, folder)
    summaries = newest_first([each for family in source.map("Rendering", job) for each in family])
    theme, writer = job.theme, FolderWriter(folder, {})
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
    for library in _needed(theme.assets.libraries_of(BASE_BUNDLE, "session", "custom"), folder):
        theme.assets.write_library(library, writer)
    return Pages(folder, _INDEX if has_index else sessions[0].page, summaries, theme)


def write_one_file(pages: Pages, file: IO[bytes], password: str | None = None) -> None:
    theme, files = pages.theme, SiteFiles(pages.folder)
    notices = theme.assets.notices(among=files.paths)
    vault = None if password is None else Vault(password)
    if vault:
        shell = render_shell(theme, files, vault=vault, home_path=pages.home, notices=notices)
    else:
        home = take_apart(files, pages.home)
        shell = render_shell(theme, files, home=home, home_path=pages.home, notices=notices)
        files.paths = [path for path in files.paths if path not in (pages.home, *home.styles)]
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
    folder: Path

    def __reduce__(self) -> tuple[Any, ...]:
        """Each process makes its own theme."""
        return _PagesJob, tuple(getattr(self, field.name) for field in fields(self))

    def __call__(self, family: SharedFamily) -> list[Summary]:
        renderer = SessionRenderer(self.theme, family.analyst)
        renderer.render(family.sessions, family.summaries, FolderWriter(self.folder, {}))
        return family.summaries

    @cached_property
    def theme(self) -> Theme:
        return Theme(self.settings, standalone=True)
