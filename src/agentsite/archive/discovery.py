"""Finds the logs on this machine: in the agents' folders, in configured ones, or at given paths."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agentsite.archive.faults import reported
from agentsite.archive.store import file_state
from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.model import Problem
from agentsite.readers import all_readers
from agentsite.readers.common.folders import files_under
from agentsite.readers.common.projects import matches
from agentsite.readers.common.reader import Reader, Source
from agentsite.readers.common.sample import Sample

# Gives the agent of a file that has not changed since it was last recognised.
KnownAgent = Callable[[str], str | None]
_EXCLUDED = "excluded source"
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


class Found(NamedTuple):
    agent: str
    source: Source
    machine: str | None
    # Written on this machine, so its working folder means something here.
    local: bool


@dataclass
class Location:
    """A place that was searched, and the files found there."""

    path: str
    # The agent whose folder it is by default, or None for a path that the user named.
    agent: str | None
    exists: bool
    logs: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)


@dataclass
class Discovery:
    locations: list[Location] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def excluded_ids(self) -> set[str]:
        """The ids in the names of excluded files, which are never opened."""
        return {
            found
            for location in self.locations
            for file, reason in location.skipped.items()
            if reason == _EXCLUDED
            for found in re.findall(_UUID, os.path.basename(file))
        }


def discover(settings: Settings, known_agent: KnownAgent) -> Discovery:
    search, home = _Search(settings, known_agent), Path.home()
    # Configured sources come first, so that their labels apply where a default folder is the same.
    for source in settings.sources:
        if not search.anywhere(source.path, source.machine or settings.machine).exists:
            search.result.problems.append(Problem(source.path, "this configured source is missing"))
    for reader in all_readers().values() if settings.discover else ():
        with reported(reader.label, search.result.problems):
            for root in dict.fromkeys(reader.roots(home, os.environ)):
                search.agent_folder(reader.id, os.path.abspath(root))
    return search.result


def discover_paths(paths: Sequence[Path], settings: Settings, machine: str | None) -> Discovery:
    search = _Search(settings, lambda path: None)
    for path in paths:
        if not search.anywhere(os.path.abspath(path), machine).exists:
            raise AgentsiteError(f"{path} does not exist.")
    return search.result


def is_excluded(file: str, patterns: Sequence[str]) -> bool:
    return matches([file, os.path.realpath(file)], patterns)


def _may_be_log(file: str, reader: Reader) -> bool:
    in_own_folder = bool(reader.telltale_folder) and reader.telltale_folder in file.split(os.sep)
    return in_own_folder or file.lower().endswith(reader.endings)


def _legible(path: str) -> str:
    return path.encode(errors="replace").decode()


class _Search:
    def __init__(self, settings: Settings, known_agent: KnownAgent) -> None:
        self.result = Discovery()
        self._settings = settings
        self._known_agent = known_agent
        self._seen: set[str] = set()

    def agent_folder(self, agent: str, folder: str) -> None:
        location = self._visit(folder, agent)
        is_log = all_readers()[agent].is_log
        files = [folder] if os.path.isfile(folder) else files_under(folder, self._unreadable)
        logs = self._new(location, filter(is_log, files))
        self._gather(location, {agent: logs}, self._settings.machine, local=True)

    def anywhere(self, path: str, machine: str | None) -> Location:
        location = self._visit(path, None)
        is_file = os.path.isfile(path)
        files = [path] if is_file else self._log_files(path)
        by_agent: dict[str, list[str]] = {}
        for file in self._new(location, files):
            if agent := self._known_agent(file) or self._recognise(file, location, is_file):
                logs = by_agent.setdefault(agent, [])
                logs.append(file)
                if is_file:
                    with reported(file, self.result.problems):
                        logs += self._new(location, all_readers()[agent].subagent_logs(file))
        self._gather(location, by_agent, machine, local=False)
        return location

    def _visit(self, path: str, agent: str | None) -> Location:
        self.result.locations.append(location := Location(path, agent, os.path.exists(path)))
        return location

    def _log_files(self, folder: str) -> list[str]:
        files = files_under(folder, self._unreadable)
        endings = tuple({ending for reader in all_readers().values() for ending in reader.endings})
        telltales = {reader.telltale_folder for reader in all_readers().values()} - {""}
        return [
            file
            for file in files
            if file.lower().endswith(endings) or not telltales.isdisjoint(file.split(os.sep))
        ]

    def _new(self, location: Location, files: Iterable[str]) -> list[str]:
        excluded = self._settings.exclude.sources
        new = []
        for file in files:
            if excluded and is_excluded(file, excluded):
                location.skipped[file] = _EXCLUDED
            elif not file.isascii() and (legible := _legible(file)) != file:
                self.result.problems.append(Problem(legible, "its name is not UTF-8; rename it"))
            elif file not in self._seen:
                self._seen.add(file)
                new.append(file)
        return new

    def _recognise(self, file: str, location: Location, named: bool) -> str | None:
        sample = Sample(file)
        readers = all_readers().values()
        claims = []
        for reader in readers if named else (r for r in readers if _may_be_log(file, r)):
            with reported(file, self.result.problems):
                claims += [reader.id] if reader.sniff(sample) else []
        if len(claims) == 1:
            return claims[0]
        is_empty = not (file_state(file) or (0,))[0]
        reason = "empty" if is_empty else "not a log of any supported agent"
        reason = f"it could be a log of {' or '.join(claims)}" if claims else reason
        location.skipped[file] = reason
        # Folders hold all kinds of JSON, but JSON Lines that cannot be read may well be a log.
        if sample.damage and not sample.records and (named or ".jsonl" in sample.name):
            self.result.problems.append(sample.damage[0])
        elif named or claims:
            self.result.problems.append(Problem(file, reason))
        return None

    def _gather(
        self, location: Location, by_agent: dict[str, list[str]], machine: str | None, local: bool
    ) -> None:
        for agent, logs in by_agent.items():
            with reported(location.path, self.result.problems):
                for source in all_readers()[agent].gather(logs) if logs else ():
                    location.logs.append(source.path)
                    self.result.found.append(Found(agent, source, machine, local))
                    for part in source.files() + source.consulted if location.skipped else ():
                        location.skipped.pop(part, None)

    def _unreadable(self, error: OSError) -> None:
        self.result.problems.append(Problem(str(error.filename), error.strerror or str(error)))
