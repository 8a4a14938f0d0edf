"""Judges one tool call: whether it failed, why, and what to call it."""

import re

from agentsite.analysis.shell import Command, commands
from agentsite.analysis.text import shorten, without_escapes
from agentsite.model import ToolCall

LINE_LENGTH = 160
# Characters searched for the telling line, at each end of the output.
_SEARCHED = 8_000

# For these, exit code 1 is an answer: no match, a difference, not installed.
_QUESTIONS = frozenset(
    ("grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "git grep", "findstr", "pgrep", "pkill",
     "diff", "cmp", "git diff", "git check-ignore", "git merge-base",
     "test", "[", "[[", "which", "command", "type", "lsof")
)  # fmt: skip
# These only set the scene for the command that matters.
_SCENERY = frozenset(
    ("cd", "pushd", "popd", "echo", "printf", "pwd", "set", "export", "unset", "source", ".",
     "sleep", "true", "for", "mkdir")
)  # fmt: skip

_WRAPPER = re.compile(r"</?(?:tool_use_error|error)>")
_EXIT_LINE = re.compile(
    r"(?:error: )?(?:exit code:?|exit status|process exited with code) -?\d+", re.I
)
# Most telling first.
_SIGNS = (
    re.compile(
        r"^(?:E +)?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S"
        r"|^(?:fatal|panic): |panicked at"
    ),
    re.compile(
        r"\berror(?:\[\w+\]| TS\d+)?: \S|command not found|no such file|permission denied"
        r"|operation not permitted|^\S+:\d+:\d+: (?!warning|note)",
        re.I,
    ),
    re.compile(r"^(?:--- )?FAIL|^[✗✕×●]|^npm (?:ERR!|error) (?!code)|\bERROR\b"),
    re.compile(
        r"(?<!\b0 )\b(?:errors?|failed|cannot|can't|could not|unable to|not found|denied|invalid"
        r"|unknown|refused|rejected|timed out)\b",
        re.I,
    ),
)
_PATH = r"(?<![\w.~@+/\\-])(?:[A-Za-z]:)?[\w.~@+-]*(?:[/\\][\w.~@+*\[\]-]+)+[/\\]?"
_VARIABLE = (
    (re.compile(r"\b[a-z]{2,10}://[^\s'\"`)]+"), "<url>"),
    (re.compile(_PATH), "<path>"),
    (re.compile(r"(?<![\w.-])[\w.-]+\.[a-z]{1,5}(?=[:(]\d)"), "<path>"),
    (re.compile(r"\b(?=[a-f-]*\d)[0-9a-f]{7,}(?:-[0-9a-f]{4,})*\b|\b0x[0-9a-f]+\b"), "<id>"),
    (re.compile(r"(?<![\w.])\d+(?:[.,:]\d+)*"), "<n>"),
    (re.compile(r"""(?<!\w)(['"`])(?:(?!\1).){30,}(?:\1|…$)"""), "<text>"),
)  # fmt: skip


def is_failure(call: ToolCall) -> bool:
    """Declined and interrupted calls did not fail, and neither did a `grep` that found nothing."""
    if call.status != "failed":
        return False
    return not (call.kind == "shell" and call.exit_code == 1 and _answered_no(call))


def _answered_no(call: ToolCall) -> bool:
    # The exit code came from the end of one of the pipelines in the last `a && b && c`.
    deciding: list[str] = []
    for command in commands(call.target):
        if command.joint == "|":
            deciding[-1:] = [command.name]
        elif command.joint == "&&":
            deciding.append(command.name)
        else:
            deciding = [command.name]
    if _QUESTIONS.isdisjoint(deciding):
        return False
    if len(deciding) == 1:
        return True
    # Another command of the chain may have been the one to fail, but it would have said so.
    lines = _lines(call.output)
    if all(name in _QUESTIONS or name in _SCENERY for name in deciding):
        return not (lines and _SIGNS[1].search(lines[-1]))
    return not any(sign.search(line) for sign in _SIGNS for line in lines[-10:])


def telling_line(call: ToolCall) -> str:
    """The line of a failed call's output that best says what went wrong. It may be empty."""
    lines = _lines(call.output)
    if not lines:
        return ""
    if call.kind != "shell":
        return shorten(lines[0] if lines[0][-1] != ":" else " ".join(lines[:2]), LINE_LENGTH)
    # Python prints the error that ended the program last; most other programs lead with the cause.
    if "Traceback (most recent call last):" in lines:
        lines.reverse()
        fallback = lines[0]
    else:
        fallback = lines[-1]
    found = (line for sign in _SIGNS for line in lines if sign.search(line))
    return shorten(next(found, fallback), LINE_LENGTH)


def _lines(output: str) -> list[str]:
    if len(output) > 2 * _SEARCHED:
        output = f"{output[:_SEARCHED]}\n{output[-_SEARCHED:]}"
    lines = (line.strip()[:400] for line in _WRAPPER.sub("", without_escapes(output)).splitlines())
    return [line for line in lines if line and not _EXIT_LINE.fullmatch(line)]


def normalised_error(line: str) -> str:
    """A telling line without the paths, numbers and ids that differ from one time to the next."""
    for pattern, placeholder in _VARIABLE:
        line = pattern.sub(placeholder, line)
    return line


def command_names(call: ToolCall) -> list[str]:
    """What a call ran, without arguments or filters: `git push`, or for other tools their name."""
    parsed: list[Command] = commands(call.target) if call.kind == "shell" else []
    names = [command.name for command in parsed if command.joint != "|"]
    names = [name for name in names if name not in _SCENERY] or names
    return [shorten(name, 60) for name in names if name] or [shorten(call.name, 60)]


def blamed_command(call: ToolCall, error: str = "") -> str:
    """The one of a call's commands that the error names, or else the likeliest."""
    names = command_names(call)
    named = (name for name in names if f"{name.partition(' ')[0]}: " in error)
    return next(named, None) or next((name for name in names if " " in name), names[0])
