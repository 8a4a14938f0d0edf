"""Judges one tool call: whether it failed, why, and what to call it."""

import re
from collections.abc import Callable

from agentsite.analysis.shell import commands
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

# These seldom fail, so in a longer command line another one is the suspect.
_ROUTINE = frozenset(
    ("git add", "git status", "git log", "git diff", "cat", "ls", "sed", "head", "tail", "wc",
     "gofmt", "rm", "cp", "chmod")
)  # fmt: skip
# These print files, whose lines may speak of errors without being one.
_PRINTERS = frozenset(("cat", "sed", "awk", "nl", "grep", "rg", "git show", "git diff", "git grep"))

_WRAPPER = re.compile(r"</?(?:tool_use_error|error)>")
_ASIDE = re.compile(
    r"(?:error: )?(?:exit code:?|exit status|process exited with code) -?\d+$"
    r"|(?:hint|note|help|warn(?:ing)?)\b|\W*$",
    re.I,
)
_CRASH = re.compile(
    r"^(?:E +)?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S|^(?:fatal|panic): |panicked at"
)
# The shell or the harness speaking, and not one of the commands.
_FROM_SHELL = re.compile(r"^(?:\(eval\)|(?:/\S*/)?(?:ba|z)?sh|Blocked):")
_DIAGNOSTIC = re.compile(
    r"\berror(?:\[[\w-]+\]| TS\d+)?: \S|command not found|no such file|permission denied"
    r"|operation not permitted|^\S+:\d+:\d+: (?!warning|note)",
    re.I,
)
_FAILED_TEST = re.compile(r"^(?:--- )?FAIL|^[✗✕×●]|^\d+\) test |^npm (?:ERR!|error) (?!code)")
_TROUBLE = re.compile(
    r"(?<!\b0 )\b(?:errors?|failed|cannot|can't|could not|unable to|not found|not recognized"
    r"|denied|invalid|unknown|refused|rejected|ignored|timed out)\b",
    re.I,
)
_PATH = r"(?<![\w.~@+!/\\-])(?:[A-Za-z]:)?[\w.~@+!-]*(?:[/\\][\w.~@+!*\[\]-]+)+[/\\]?"
_VARIABLE = (
    (re.compile(r"^E +"), ""),
    (re.compile(r"\b[a-z]{2,10}://[^\s'\"`)]+"), "<url>"),
    (re.compile(_PATH), "<path>"),
    (re.compile(r"(?<![\w.-])[\w.-]+\.[a-z]{1,5}(?=[:(]\d)"), "<path>"),
    (re.compile(r"\b(?=[a-f-]*\d)[0-9a-f]{6,}(?:-[0-9a-f]{4,})*\b|\b0x[0-9a-f]+\b"), "<id>"),
    # An HTTP status or an exit code says which problem it is.
    (re.compile(r"(?<![\w.])(?<!code )(?<!status )(?<!HTTP )\d+(?:[.,:]\d+)*"), "<n>"),
    (re.compile(r"""(?<![\w>])(['"`])(?=\S)(?:(?!\1).){30,}(?:\1|…$)"""), "<text>"),
    (re.compile(r"(?<=<path>)…$"), ""),
)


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
        return not (lines and _DIAGNOSTIC.search(lines[-1]))
    signs = (_CRASH, _DIAGNOSTIC, _FAILED_TEST, _TROUBLE)
    return not any(sign.search(line) for sign in signs for line in lines[-10:])


def telling_line(call: ToolCall) -> str:
    """The line of a failed call's output that best says what went wrong. It may be empty."""
    lines = _lines(call.output)
    if not lines:
        return ""
    index = _shell_error(call, lines) if call.kind == "shell" else 0
    if index is None:
        return ""
    # A bare heading such as "Script error:" needs the line after it.
    heading = len(lines[index]) < 40 and lines[index].endswith(":")
    return shorten(" ".join(lines[index : index + 1 + heading]), LINE_LENGTH)


def _shell_error(call: ToolCall, lines: list[str]) -> int | None:
    parsed = commands(call.target)
    speakers = tuple(f"{command.words[0]}: " for command in parsed)
    names = {command.name for command in parsed if command.joint != "|"} - _SCENERY
    only_prints = bool(names) and names <= _PRINTERS

    def complains(line: str) -> bool:
        return line.startswith(speakers)

    # Most telling first.
    signs: list[Callable[[str], object]] = [_CRASH.search, _FROM_SHELL.search]
    if only_prints:
        signs = [_FROM_SHELL.search, complains, _CRASH.search]
    else:
        signs += [_DIAGNOSTIC.search, _FAILED_TEST.search, _TROUBLE.search, complains]
    # Python prints the error that ended the program last; most other programs lead with the cause.
    order = range(len(lines))[:: -1 if "Traceback (most recent call last):" in lines else 1]
    found = (index for sign in signs for index in order if sign(lines[index]))
    return next(found, None if only_prints and len(lines) > 3 else len(lines) - 1)


def _lines(output: str) -> list[str]:
    if len(output) > 2 * _SEARCHED:
        output = f"{output[:_SEARCHED]}\n{output[-_SEARCHED:]}"
    lines = (line.strip()[:400] for line in _WRAPPER.sub("", without_escapes(output)).splitlines())
    return [line for line in lines if not _ASIDE.match(line)]


def normalised_error(line: str) -> str:
    """A telling line without the paths, numbers and ids that differ from one time to the next."""
    for pattern, placeholder in _VARIABLE:
        line = pattern.sub(placeholder, line)
    return line


def command_names(call: ToolCall) -> list[str]:
    """What a call ran, without arguments or filters: `git push`, or for other tools their name."""
    parsed = commands(call.target) if call.kind == "shell" and not call.polling else []
    names = [command.name for command in parsed if command.joint != "|"]
    names = [name for name in names if name not in _SCENERY] or names
    return [short for name in names if (short := shorten(name, 60))] or [shorten(call.name, 60)]


def _is_named(program: str, error: str) -> bool:
    return f" {program}: " in f" {error}" or error.endswith(f": {program}")


def blamed_command(call: ToolCall, error: str = "") -> str:
    """The one of a call's commands that the error names, or else the likeliest."""
    names = command_names(call)
    named = (name for name in names if _is_named(name.partition(" ")[0], error))
    if _FROM_SHELL.match(error) and "command not found" not in error:
        return shorten(call.name, 60)
    suspects = (name for name in names if name not in _ROUTINE)
    return next(named, None) or next(suspects, names[0])
