"""Which of the agents' fixed names exist for each project. Every build asks, so it is light."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from agentsite.analysis.summary import Summary
from agentsite.archive.discovery import Location
from agentsite.archive.holdings import Holdings
from agentsite.archive.store import file_state
from agentsite.readers import all_readers
from agentsite.readers.common.reader import Guide

MOST_SKILLS = 500
SKILL_FILE = "SKILL.md"


class FoundFile(NamedTuple):
    # For a skill, its name is that of the skill's own file.
    guide: Guide
    path: str
    state: tuple[int, int, int]


class FoundProject(NamedTuple):
    files: list[FoundFile]
    # The labels of the agents that worked on it.
    agents: list[str]


class Found(NamedTuple):
    """It changes whenever one of the files does."""

    projects: dict[str, FoundProject]
    # By the agent's label.
    global_files: dict[str, list[FoundFile]]


def find_guidance(
    summaries: Sequence[Summary],
    holdings: Holdings,
    locations: Sequence[Location],
    machine: str | None,
) -> Found:
    """Only a log in its agent's own folder on this machine says where a project is."""
    own, named = (
        tuple(os.path.join(each.path, "") for each in locations if bool(each.agent) == is_own)
        for is_own in (True, False)
    )
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    agents: dict[str, set[str]] = defaultdict(set)
    for summary in summaries if own else ():
        if summary.parent or not summary.project or not (held := holdings.entries.get(summary.key)):
            continue
        entry, source = held.entry, held.entry.source + os.sep
        is_foreign = entry.imported or entry.head.copy or entry.machine not in (None, machine)
        if source.startswith(own) and not source.startswith(named) and not is_foreign:
            root = holdings.origins[summary.key].place.root
            folders[summary.project][
                entry.checkout.repository if entry.checkout else root or ""
            ] += 1
            agents[summary.project].add(summary.agent)

    home, readers = Path.home(), all_readers()
    global_files = {
        readers[agent].label: _existing(readers[agent].guides(home, os.environ, None), False)
        for agent in sorted(set().union(*agents.values()))
    }
    # The home folder can be a project too.
    taken = {file.path for files in global_files.values() for file in files}
    projects = {}
    for name, counts in folders.items():
        files = []
        if folder := next((each for each, _ in counts.most_common() if _is_here(each)), None):
            guides = (
                g for reader in readers.values() for g in reader.guides(home, os.environ, folder)
            )
            files = [file for file in _existing(guides, True) if file.path not in taken]
        projects[name] = FoundProject(files, sorted(readers[agent].label for agent in agents[name]))
    return Found(projects, global_files)


def resolved_inside(path: str, folder: str) -> str | None:
    """Where the path leads, unless that is outside the folder."""
    target = os.path.realpath(path)
    return target if target.startswith(os.path.join(os.path.realpath(folder), "")) else None


def _is_here(folder: str) -> bool:
    # A network path in a log must not make this machine contact a host.
    is_remote = folder[:2].replace("\\", "/") == "//"
    return os.path.isabs(folder) and not is_remote and os.path.isdir(folder)


def _existing(guides: Iterable[Guide], confined: bool) -> list[FoundFile]:
    found = {}
    for guide in guides:
        for each in _skills(guide, confined) if guide.kind == "skills" else [guide]:
            path = os.path.join(each.folder, each.name)
            if state := file_state(path):
                found[path] = FoundFile(each, path, state)
    return list(found.values())


def _skills(guide: Guide, confined: bool) -> Iterator[Guide]:
    path = os.path.join(guide.folder, guide.name)
    if os.path.isdir(path) and (not confined or resolved_inside(path, guide.folder)):
        with suppress(OSError):
            names = sorted(name for name in os.listdir(path) if name.isprintable())
            for name in names[:MOST_SKILLS]:
                yield guide._replace(name=f"{guide.name}/{name}/{SKILL_FILE}")
