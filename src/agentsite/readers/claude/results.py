"""Completes a tool call with its result."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import Status, ToolCall
from agentsite.readers.claude.files import TOOL_RESULTS
from agentsite.readers.common.anthropic import split_content
from agentsite.readers.common.reader import Record, Stream, read_text
from agentsite.readers.common.values import count, items, table, tables, text

_DECLINED = re.compile(
    r"The user doesn't want to (?:proceed|take this action)"
    r"|Claude requested permissions to "
    r"|Permission (?:to use|for this) .{0,2000}denied"
    r"|This (?:Bash )?command (?:contains multiple operations|requires approval)"
    r"|[^\n]{1,500} was blocked\. For security",
    re.S,
)
# From 2.0.31 a command's error begins with its exit code.
_UNMARKED_RELEASES = re.compile(r"2\.0\.(?:[12]?\d|30)")
_FASTEST_TYPING = 15  # characters a second
_PROSE = re.compile(r"[^\W\d_]+,? \S+ ")
_DIAGNOSTIC = (
    r"(?i)\n|: |\b(?:error|fail|fatal|cannot|could not|unable|invalid|denied|not found|no such"
    r"|nothing to|timed out|has been|does not)"
)
_FEEDBACK = re.compile(r"(?:the user said|reason for the rejection):\s*")
_AFTER_FEEDBACK = "Note: The user's next message may contain"
_EXIT_CODE = re.compile(r"Exit code (-?\d{1,10})\n?")
_SAVED_TO = re.compile(r"Full output saved to: ([^\n]+)")
_NUMBERED_LINE = re.compile(r"\n *+[0-9]++[→\t]")
_FIRST_NUMBER = re.compile(r" *(\d{1,9})[→\t]")
_REMINDER, _REMINDER_END = "<system-reminder>", "</system-reminder>"


def take_result(
    call: ToolCall, block: Record, record: Record, details: Record, sidecars: Mapping[str, Stream]
) -> str:
    """Give the call its outcome, and return its output. `details` is the result as data."""
    texts, attachments = split_content(block.get("content"))
    output, call.note = _split_reminders("\n".join(texts))
    if output.startswith("<tool_use_error>"):
        output = output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    elif output.startswith("<persisted-output>"):
        output = _saved_output(call, output, details, sidecars)
    call.attachments += attachments
    call.status = _status(output, block, record, details)
    if call.status == "ok":
        return _use_details(call, output, details)
    if call.status == "declined" and (said := _FEEDBACK.search(output)):
        call.feedback = output[said.end() :].partition(_AFTER_FEEDBACK)[0].strip()
    elif call.status == "failed" and (exited := _EXIT_CODE.match(output)):
        call.exit_code = int(exited[1])
        return output[exited.end() :]
    elif call.status == "failed" and _is_typed_refusal(call, block.get("content"), record):
        call.status, call.feedback, output = "declined", output, ""
    return output


def _is_typed_refusal(call: ToolCall, content: Any, record: Record) -> bool:
    """Early in release 2.0, what the user typed on declining could be logged as the call's error.

    No field tells the two apart. So it must be one line of words, which is worded like no
    diagnostic, and came after a wait in which a person could have typed it.
    """
    said, waited = text(content), (call.ended_at or 0) - (call.at or call.ended_at or 0)
    return (
        call.kind in ("shell", "edit", "write")
        and bool(_UNMARKED_RELEASES.fullmatch(text(record.get("version"))))
        and waited >= 2 + len(said) / _FASTEST_TYPING
        and bool(_PROSE.match(said))
        and not re.search(_DIAGNOSTIC, said)
    )


def _status(output: str, block: Record, record: Record, details: Record) -> Status:
    denial = record.get("toolDenialKind")
    if denial == "interrupted" or details.get("interrupted") is True:
        return "interrupted"
    if not block.get("is_error"):
        return "ok"
    if output.startswith("[Request interrupted by user"):
        return "interrupted"
    return "declined" if denial or _DECLINED.match(output) else "failed"


def _split_reminders(output: str) -> tuple[str, str]:
    """Take off the reminders that the harness appends to a result."""
    if _REMINDER_END not in output[-40:]:
        return output, ""
    notes = []
    end = len(output)
    while (tail := output[max(end - 40, 0) : end].rstrip()).endswith(_REMINDER_END):
        start = output.rfind(_REMINDER, 0, end)
        if start < 0 or (start and output[start - 1] != "\n"):
            break
        end = max(end - 40, 0) + len(tail)
        notes.append(output[start + len(_REMINDER) : end - len(_REMINDER_END)].strip())
        end = start
    return (output[:end].rstrip("\n"), "\n\n".join(reversed(notes))) if notes else (output, "")


def _saved_output(
    call: ToolCall, preview: str, details: Record, sidecars: Mapping[str, Stream]
) -> str:
    """Only the path's last part is used, to pick among the session's own captured files."""
    named = _SAVED_TO.search(preview)
    path = named[1] if named else text(details.get("persistedOutputPath"))
    saved = sidecars.get(TOOL_RESULTS + re.split(r"[/\\]", path.strip())[-1])
    if saved and (content := read_text(saved)):
        return content
    call.incomplete = True
    return preview.removeprefix("<persisted-output>").removesuffix("</persisted-output>").strip()


def _use_details(call: ToolCall, output: str, details: Record) -> str:
    if call.kind == "shell":
        # A non-zero exit that means "no match" or "differs" is explained, but not recorded.
        unknown = details.keys() & {"backgroundTaskId", "returnCodeInterpretation"}
        call.exit_code = None if unknown else 0
    elif call.edits:
        if details.get("type") == "update":
            call.edits[0].action = "update"
        if hunks := tables(details.get("structuredPatch")):
            call.edits[0].diff = "\n".join(map(_hunk, hunks))
    elif call.questions:
        answers = table(details.get("answers"))
        for asked in call.questions:
            asked.answer = text(answers.get(asked.text)) or None
    elif call.kind == "read" and (first := _FIRST_NUMBER.match(output)):
        content, numbered = _NUMBERED_LINE.subn("\n", output[first.end() :])
        if numbered == output.rstrip("\n").count("\n"):
            call.first_line = int(first[1])
            return content
    return output


def _hunk(hunk: Record) -> str:
    old, old_lines, new, new_lines = (
        count(hunk.get(name)) for name in ("oldStart", "oldLines", "newStart", "newLines")
    )
    header = f"@@ -{old},{old_lines} +{new},{new_lines} @@"
    return "\n".join([header, *map(text, items(hunk.get("lines")))])
