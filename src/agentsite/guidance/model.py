"""Guidance as pages show it. As in a session, every field typed `str` is redacted."""

from typing import Literal, NamedTuple

from msgspec import Struct

from agentsite.readers.common.reader import GuideKind

Unread = Literal["link", "large", "damaged"]


class Setting(Struct):
    key: str
    values: list[str]


class GuideFile(Struct):
    kind: GuideKind
    # A skill's name, or else the file's.
    name: str
    # For a skill, its description.
    text: str = ""
    settings: list[Setting] = []
    unread: Unread | None = None
    # The other names that lead to this file.
    aliases: list[str] = []


class Guidance(NamedTuple):
    """By project name, and by the agent's label. Only what has a file is there."""

    projects: dict[str, list[GuideFile]] = {}  # noqa: RUF012
    global_files: dict[str, list[GuideFile]] = {}  # noqa: RUF012
    # The labels of the agents that worked on each project.
    agents: dict[str, list[str]] = {}  # noqa: RUF012

    def files(self) -> list[GuideFile]:
        groups = (*self.projects.values(), *self.global_files.values())
        return [file for group in groups for file in group]
