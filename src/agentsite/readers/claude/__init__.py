"""Claude Code: one JSON Lines file for each session and subagent.

Anthropic publishes no schema. Checked in January 2027 against published logs of 1.0 to 2.1.
"""

from agentsite.readers.claude import files, guides
from agentsite.readers.common.reader import Reader, reading_in

READER = Reader(
    id=files.AGENT,
    label=files.LABEL,
    roots=files.roots,
    is_log=files.is_log,
    sniff=files.sniff,
    gather=files.gather,
    subagent_logs=files.subagent_logs,
    capture=files.capture,
    link=files.link,
    identify=files.identify,
    guides=guides.guides,
    read=reading_in(f"{__name__}.family"),
)
