"""Codex's instruction files, skills and permission rules."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from agentsite.readers.codex.files import codex_home
from agentsite.readers.common.reader import Guide, guides_in

_KEYS = (
    *("approval_policy", "sandbox_mode", "sandbox_workspace_write.network_access"),
    *("sandbox_workspace_write.writable_roots", "model", "model_reasoning_effort"),
)


def guides(home: Path, env: Mapping[str, str], project: str | None) -> Iterator[Guide]:
    folder, own = (project, ".codex/") if project else (str(codex_home(home, env)), "")
    yield from guides_in(folder, "instructions", "AGENTS.md", "AGENTS.override.md")
    yield from guides_in(project or home, "skills", ".agents/skills")
    yield from guides_in(folder, "skills", f"{own}skills")
    yield from guides_in(folder, "rules", f"{own}rules/default.rules")
    yield from guides_in(folder, "settings", f"{own}config.toml", keys=_KEYS)
