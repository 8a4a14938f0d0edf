"""Gemini CLI's instruction files, skills and permission rules."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from agentsite.readers.common.folders import overridden
from agentsite.readers.common.reader import Guide, guides_in

_KEYS = ("tools.core", "tools.allowed", "tools.exclude", "model.name")


def guides(home: Path, env: Mapping[str, str], project: str | None) -> Iterator[Guide]:
    folder = project or overridden(env, "GEMINI_CLI_HOME", home)
    yield from guides_in(folder, "instructions", "GEMINI.md" if project else ".gemini/GEMINI.md")
    yield from guides_in(folder, "skills", ".gemini/skills")
    yield from guides_in(folder, "settings", ".gemini/settings.json", keys=_KEYS)
