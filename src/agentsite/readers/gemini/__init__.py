"""Gemini CLI: a log of operations for each session and subagent, or in old releases a document.

The format is defined in google-gemini/gemini-cli (`chatRecordingService.ts`). Checked in January
2027 against published logs and against release 0.72.
"""

from agentsite.readers.common.documents import part_identity
from agentsite.readers.common.reader import Reader, reading_in
from agentsite.readers.gemini import files, guides

READER = Reader(
    id=files.AGENT,
    label=files.LABEL,
    roots=files.roots,
    is_log=files.is_log,
    sniff=files.sniff,
    gather=files.gather,
    capture=files.capture,
    identify=part_identity("id"),
    guides=guides.guides,
    read=reading_in(f"{__name__}.chat"),
    endings=(".jsonl", ".json"),
)
