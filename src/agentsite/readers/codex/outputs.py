"""Reads a call's outcome from its output, which has no flag for failure."""

import re
from typing import Any, NamedTuple

from agentsite.model import Attachment, Status
from agentsite.readers.codex.content import split_content
from agentsite.readers.common.values import integer, parsed, table, text

# The command comes first in some releases, and may run over several lines.
_PROCESS_HEADER = re.compile(
    r"(?:Command: .{0,50000}?\n)??(?P<fields>(?:(?:Chunk ID|Wall time|Process|Original token count"
    r"|Exit code|Total output lines|Script)[: ][^\n]*\n){1,8})Output:\n?",
    re.S,
)
_EXIT_CODE = re.compile(r"(?:Process exited with code|Exit code:) (-?\d{1,10})")
_RUNNING = re.compile(r"running with (?:session|cell) ID (\w+)")
_TRUNCATED = re.compile(r"\d (?:tokens|chars|bytes) truncated|\[\.\.\. omitted \d+ of \d+ lines")
_DECLINED = re.compile(r"[^\n]{0,300}(?:rejected by (?:the )?user|rejected: user|Rejected\()")
_INTERRUPTED = re.compile(r"(?:Wall time: [^\n]*\n)?(?:aborted(?: by user[^\n]*+)?)\s*+$")
_FAILED = re.compile(
    r"(?:apply_patch verification|exec_command|write_stdin|execution|collab \w+|tool call) "
    r"(?:failed|error)|failed (?:in sandbox|to )"
    r"|unsupported (?:custom tool )?call|error[: ]|patch rejected",
    re.I,
)


class Outcome(NamedTuple):
    status: Status
    output: str
    attachments: list[Attachment]
    exit_code: int | None = None
    # The id under which a later call collects the rest.
    running: str | None = None
    script_ended: bool = False

    @property
    def truncated(self) -> bool:
        return ("truncated" in self.output or "omitted" in self.output) and bool(
            _TRUNCATED.search(self.output)
        )


def outcome_of(value: Any) -> Outcome:
    failed = table(value).get("success") is False
    texts, attachments = split_content(
        value.get("content", value) if type(value) is dict else value
    )
    output = "\n".join(texts)
    exit_code, running, script_ended = None, None, False
    if header := _PROCESS_HEADER.match(output):
        fields, output = header["fields"], output[header.end() :]
        output = output.removeprefix("\n") if len(texts) > 1 else output
        exit_code = int(exited[1]) if (exited := _EXIT_CODE.search(fields)) else None
        running = still[1] if (still := _RUNNING.search(fields)) else None
        failed |= fields.startswith("Script failed")
        script_ended = fields.startswith("Script") and not running
    elif _DECLINED.match(output):
        return Outcome("declined", output, attachments)
    elif _INTERRUPTED.match(output):
        return Outcome("interrupted", output, attachments)
    else:
        failed |= bool(_FAILED.match(output))
    if exit_code is None and output[:8].lstrip().startswith("{"):
        # Old releases wrap the output in JSON, and so do scripts that print a whole result.
        result = table(parsed(output))
        if "output" in result and result.keys() & {"metadata", "chunk_id"}:
            output = text(result["output"])
            exit_code = integer((table(result.get("metadata")) or result).get("exit_code"))
            running = str(result["session_id"]) if "session_id" in result else running
    status: Status = "failed" if failed or exit_code else "ok"
    return Outcome(status, output, attachments, exit_code, running, script_ended and not running)
