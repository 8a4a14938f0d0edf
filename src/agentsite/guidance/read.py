"""Reads what `find` found. A cloned repository chooses its own links, so they are not trusted."""

import os
import re
import stat
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from agentsite.guidance.find import Found, FoundFile, resolved_inside
from agentsite.guidance.model import Guidance, GuideFile, Setting, Unread
from agentsite.readers.common.reader import Guide

LARGEST_FILE = 2**18

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---", re.DOTALL)
_DESCRIPTION = re.compile(r"^description:(?:[ \t]*[>|][+-]?)?(.*(?:\n[ \t].*)*)", re.MULTILINE)


class _UnreadError(Exception):
    def __init__(self, reason: Unread) -> None:
        self.reason = reason


def read_guidance(found: Found) -> Guidance:
    """It is not yet redacted."""
    projects = {name: _read_all(each.files, True) for name, each in found.projects.items()}
    global_files = {label: _read_all(files, False) for label, files in found.global_files.items()}
    return Guidance(
        {name: files for name, files in projects.items() if files},
        {label: files for label, files in global_files.items() if files},
        {name: each.agents for name, each in found.projects.items()},
    )


def _read_all(found: Sequence[FoundFile], confined: bool) -> list[GuideFile]:
    """A link is followed to another of the fixed names, as from CLAUDE.md to AGENTS.md.

    Only the user's global files may lead out of their folder, as to a repository of dotfiles.
    """
    allowed = {(each.guide.kind, os.path.basename(each.path)) for each in found}
    allowed.add(("instructions", "AGENTS.md"))
    by_target: dict[str, GuideFile] = {}
    for guide, path, _ in found:
        name = guide.name.split("/")[-2] if guide.kind == "skills" else guide.name
        target = resolved_inside(path, guide.folder) if confined else os.path.realpath(path)
        if not target or (guide.kind, os.path.basename(target)) not in allowed:
            by_target[path] = GuideFile(guide.kind, name, unread="link")
        elif target in by_target:
            by_target[target].aliases += [name] * (name != by_target[target].name)
        else:
            by_target[target] = _read(guide, name, target)
    return [
        file
        for file in by_target.values()
        if file.text.strip() or file.settings or file.unread or file.kind == "skills"
    ]


def _read(guide: Guide, name: str, path: str) -> GuideFile:
    try:
        text = _text_of(path)
        if guide.kind == "settings":
            return GuideFile(guide.kind, name, settings=list(_settings(guide, text)))
        return GuideFile(guide.kind, name, _description(text) if guide.kind == "skills" else text)
    except _UnreadError as error:
        return GuideFile(guide.kind, name, unread=error.reason)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return GuideFile(guide.kind, name, unread="damaged")


def _text_of(path: str) -> str:
    """All of it or nothing: a cut could leave half of a secret, which no rule would know."""
    if not stat.S_ISREG(os.lstat(path).st_mode):
        raise _UnreadError("damaged")
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise _UnreadError("large")
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return data.decode(encoding, errors="replace").replace("\r\n", "\n")


def _description(skill: str) -> str:
    front = _FRONT_MATTER.match(skill)
    found = _DESCRIPTION.search(front[1]) if front else None
    text = found[1].strip() if found else ""
    return text[1:-1] if text[:1] in ("'", '"') and text.endswith(text[0]) else text


def _settings(guide: Guide, text: str) -> Iterator[Setting]:
    is_toml = guide.name.endswith(".toml")
    table = tomllib.loads(text) if is_toml else msgspec.json.decode(text.strip() or "{}")
    for key in guide.keys:
        value: Any = table
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        # A table under an allowed key would bring keys of its own.
        values = [
            each if isinstance(each, str) else str(each).lower()
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, str | int)
        ]
        if values:
            yield Setting(key, values)
