"""The results of Pi's tools."""

import re

from agentsite.model import ToolCall
from agentsite.readers.common.chat import text_and_files
from agentsite.readers.common.edits import use_diff
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import integer, readable, table, text

_EXITED = re.compile(r"Command exited with code (-?\d{1,10})")
_INTERRUPTED = ("Command aborted", "Operation aborted", "Skipped due to queued user message")
_DECLINED = ("Tool execution was blocked", "Blocked by user")
_READ_NOTES = ("[Showing lines ", "more lines in file. ")
_DIFF_LINE = re.compile(r"([-+ ]) *(\d{1,9})(?: (.*))?")


def complete(call: ToolCall, result: Record) -> None:
    call.output, call.attachments = text_and_files(result.get("content"))
    details = table(result.get("details"))
    before, _, last_line = call.output.rpartition("\n")
    call.incomplete = call.kind == "shell" and "fullOutputPath" in details
    if nested := table(result.get("nestedCalls")).get("calls"):
        call.arguments["nested calls"] = readable(nested)
    if result.get("isError"):
        call.status = "declined" if call.output.startswith(_DECLINED) else "failed"
        if last_line.startswith(_INTERRUPTED):
            call.status = "interrupted"
        elif exited := _EXITED.fullmatch(last_line):
            call.exit_code, call.output = int(exited[1]), before.rstrip("\n")
        return
    call.status = "ok"
    if call.kind == "shell":
        call.exit_code = 0
    elif call.kind == "read" and not call.attachments:
        call.first_line = integer(call.arguments.get("offset")) or 1
        if last_line.startswith("[") and any(mark in last_line for mark in _READ_NOTES):
            call.output, call.note = before.removesuffix("\n"), last_line
    elif call.edits:
        use_diff(call, details.get("patch") or _unified(text(details.get("diff"))))


def _unified(shown: str) -> str:
    """From Pi's own form, where added lines have their new number and all others their old one."""
    hunks: list[list[tuple[str, int, str]]] = [[]]
    for line in shown.split("\n"):
        if found := _DIFF_LINE.fullmatch(line):
            hunks[-1].append((found[1], int(found[2]), found[3] or ""))
        else:
            hunks.append([])
    lines, shift = [], 0
    for hunk in filter(None, hunks):
        old = sum(sign != "+" for sign, _, _ in hunk)
        new = sum(sign != "-" for sign, _, _ in hunk)
        start = hunk[0][1] - (shift if hunk[0][0] == "+" else 0)
        lines.append(f"@@ -{max(start, 0)},{old} +{max(start + shift, 0)},{new} @@")
        lines += [sign + content for sign, _, content in hunk]
        shift += new - old
    return "\n".join(lines)
