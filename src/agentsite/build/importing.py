"""Adds logs and curation files from elsewhere to the archive."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agentsite.archive.discovery import discover_paths
from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.curation import is_curation_file, read_curation
from agentsite.model import Problem


@dataclass
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    curation_files: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def import_files(
    scope: Scope, paths: Sequence[Path], machine: str | None, reporter: Reporter
) -> Imported:
    curation_files = [path for path in paths if path.is_file() and is_curation_file(path)]
    curations = [read_curation(path) for path in curation_files]
    logs = [path for path in paths if path not in curation_files]
    discovery = discover_paths(logs, scope.settings, machine)
    result = Imported(curation_files=len(curations))
    with open_library(scope, reporter, capture=False) as library:
        for curation in curations:
            library.save_curation(library.curation.merged(curation.edits))
        before = {key: held.entry.streams for key, held in library.archive.index.entries.items()}
        library.capture(discovery, imported=True)
    holdings = library.holdings
    result.problems, result.skipped = holdings.problems, holdings.unsupported
    for path, keys in holdings.keys_by_source.items():
        for key in keys:
            if key not in holdings.entries:
                result.skipped[path] = holdings.left_out.get(key, "unreadable")
            elif key not in before:
                result.added += 1
            elif before[key] != holdings.entries[key].entry.streams:
                result.updated += 1
            else:
                result.unchanged += 1
    named = {problem.file for problem in result.problems}
    for place in discovery.locations:
        result.skipped |= {path: why for path, why in place.skipped.items() if path not in named}
    return result
