"""An export: made in a scratch folder, scanned there, and only then put in place."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.publish.placing import check_replaceable, place
from agentsite.publish.portable_export import Placed, PortableExport
from agentsite.publish.scan import scan_folder
from agentsite.publish.source import SharedSource, nothing_to_share
from agentsite.selection import outermost
from agentsite.storage import scratch_folder

Format = Literal["html", "md", "json"]


@dataclass(frozen=True)
class ExportOptions:
    format: Format
    # A file or a folder, or an open stream. A file in a folder is named after its session.
    output: Path | IO[bytes]
    force: bool = False
    password: str | None = None
    depth: int | None = None
    machine: str | None = None


class Exported(NamedTuple):
    summaries: list[Summary]
    # None for a stream.
    path: Path | None
    size: int
    # For portable sessions.
    placed: Placed | None = None


def export(source: SharedSource, options: ExportOptions) -> Exported:
    with scratch_folder() as scratch:
        (staged := scratch / "staged").mkdir()
        if options.format == "json":
            return _export_portable(source, options, staged)
        with open(finished := scratch / "finished", "wb") as file:
            summaries = _write_file(source, options, staged, file)
        size = finished.stat().st_size
        if not isinstance(options.output, Path):
            with open(finished, "rb") as file:
                shutil.copyfileobj(file, options.output)
            return Exported(summaries, None, size)
        target = options.output
        if target.is_dir():
            sessions = outermost(summaries)
            is_named = len(sessions) == 1 and options.password is None
            target /= f"{sessions[0].key if is_named else 'sessions'}.{options.format}"
        check_replaceable(target, options.force)
        place(finished, target)
        return Exported(summaries, target, size)


def _write_file(
    source: SharedSource, options: ExportOptions, staged: Path, file: IO[bytes]
) -> list[Summary]:
    if options.format == "md":
        from agentsite.publish.markdown_export import join_markdown, write_markdown

        summaries = write_markdown(source, staged, options.depth)
        scan_folder(staged, source)
        join_markdown(staged, summaries, file)
        return summaries
    from agentsite.publish.one_file import write_one_file

    return write_one_file(source, staged, file, options.password)


def _export_portable(source: SharedSource, options: ExportOptions, staged: Path) -> Exported:
    output = options.output
    if not isinstance(output, Path):
        raise AgentsiteError("Portable sessions are a folder of files. Name one with -o.")
    made = PortableExport(source, staged, options.machine)
    if output.is_dir() or not (output.exists() or output.suffix.lower() == ".json"):
        placed = made.place_in(output, options.force)
    elif len(made.files) <= 1:
        placed = made.place(dict.fromkeys(made.files, output), options.force)
    else:
        raise AgentsiteError(
            f"These are {len(made.files):,} sessions and subagents, each a file. Give -o a folder."
        )
    if not (made.files or placed.removed):
        raise nothing_to_share(source.library)
    files = (*placed.written, *placed.unchanged, *placed.fuller)
    return Exported(made.summaries, output, sum(path.stat().st_size for path in files), placed)
