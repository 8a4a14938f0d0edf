"""Codex: one JSON Lines "rollout" for each thread, from the CLI, the IDE extension or the app.

The format is defined in openai/codex (`codex-rs/protocol`, `codex-rs/rollout`). Checked in January
2027 against published logs up to release 0.147, and against a log of 0.177.
"""

from agentsite.model import Session
from agentsite.readers.codex import files
from agentsite.readers.common.reader import Family, Reader


def _read(family: Family) -> list[Session]:
    from agentsite.readers.codex.family import read_family

    return read_family(family)


READER = Reader(
    id=files.AGENT,
    label=files.LABEL,
    roots=files.roots,
    is_log=files.is_log,
    sniff=files.sniff,
    gather=files.gather,
    capture=files.capture,
    link=files.link,
    identify=files.identify,
    read=_read,
)
