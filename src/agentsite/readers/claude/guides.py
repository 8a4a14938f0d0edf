"""Claude Code's instruction files, memory index, skills and permission rules."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from agentsite.readers.claude.files import config_folders
from agentsite.readers.common.reader import Guide, guides_in

_KEYS = (
    *("permissions.defaultMode", "permissions.allow", "permissions.ask", "permissions.deny"),
    *("permissions.additionalDirectories", "sandbox.enabled", "model"),
)


def guides(home: Path, env: Mapping[str, str], project: str | None) -> Iterator[Guide]:
    if project:
        names = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        yield from guides_in(project, "instructions", *names)
        yield from guides_in(project, "skills", ".claude/skills")
        names_of_settings = (".claude/settings.json", ".claude/settings.local.json")
        yield from guides_in(project, "settings", *names_of_settings, keys=_KEYS)
    for config in config_folders(home, env):
        if project:
            folder = os.path.join(
                config, "projects", re.sub("[^A-Za-z0-9]", "-", project), "memory"
            )
            yield from guides_in(folder, "memory", "MEMORY.md")
        else:
            yield from guides_in(config, "instructions", "CLAUDE.md")
            yield from guides_in(config, "skills", "skills")
            yield from guides_in(config, "settings", "settings.json", keys=_KEYS)
