"""Codex: one JSON Lines "rollout" for each thread, from the CLI, the IDE extension or the app.

The format is defined in openai/codex (`codex-rs/protocol`, `codex-rs/rollout`). Checked in January
2027 against published logs up to release 0.147, and against a log of 0.177.
"""

from agentsite.readers.codex import files, guides
from agentsite.readers.common.reader import Reader, reading_in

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
    guides=guides.guides,
    read=reading_in(f"{__name__}.family"),
    endings=(".jsonl", ".jsonl.zst"),
)
