"""Qwen Code: one JSON Lines file for each session and subagent, in Google's content format.

The format is defined in QwenLM/qwen-code (`chatRecordingService.ts`). Checked in January 2027
against a published log of release 0.18, and against release 0.24.
"""

from agentsite.readers.common.reader import Reader, reading_in
from agentsite.readers.qwen import files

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
    read=reading_in(f"{__name__}.family"),
    endings=(".jsonl", ".json"),
)
