"""Judges one tool call: whether it failed, why, and what to call it."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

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
_SEARCHERS = frozenset(("grep", "egrep", "rg", "ag", "git grep"))
_PRINTERS = _SEARCHERS | {"cat", "sed", "awk", "nl", "git show", "git diff"}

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
_FAILED_TEST = re.compile(
    r"^(?:\[[\w:-]+\] )?(?:--- )?FAIL|^[✗✕×●❌]|^\d+\) test |^npm (?:ERR!|error) (?!code)"
)
# Linters put this under each finding.
_LOCATION = re.compile(r"(?:--> )?\S+\.\w+:\d+:\d+(?: #|$)")
# Lines of a file, as a report quotes them and as a search, unlike a compiler, prints them.
_QUOTED = re.compile(r"(?:> *)?\d+(?::\s| \|)")
_MATCHED = re.compile(r"(?!\S+:\d+:\d+: )(?:(?:\S+[:-])?\d+[:-]|\S+\.\w+:(?! [A-Z]))")
_USAGE = re.compile(r"usage:", re.I)
_ADVICE = re.compile(r"(?:use|run|re-?run|try|see|please|for (?:more|full|help)|if you)\b", re.I)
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

    searches = not names.isdisjoint(_SEARCHERS)
    said = [
        index
        for index, line in enumerate(lines)
        if _FROM_SHELL.match(line)
        or not (_QUOTED.match(line) or (searches and _MATCHED.match(line)))
    ]
    # Help that follows a complaint may hold any word.
    help_at = next((index for index in said[1:] if _USAGE.match(lines[index])), len(lines))
    before_help = [index for index in said if index < help_at]
    # Python prints the error that ended the program last; most other programs lead with the cause.
    direction = -1 if "Traceback (most recent call last):" in lines else 1

    def having(sign: Callable[[str], object], among: list[int] = said) -> Iterator[int]:
        return (index for index in among[::direction] if sign(lines[index]))

    complaints = having(lambda line: line.startswith(speakers))
    # Most telling first.
    if only_prints:
        found = chain(having(_FROM_SHELL.search), complaints, having(_CRASH.search))
    else:
        found = chain(
            *(having(sign.search) for sign in (_CRASH, _FROM_SHELL, _DIAGNOSTIC, _FAILED_TEST)),
            (index - 1 for index in having(_LOCATION.match) if index),
            having(_TROUBLE.search, before_help),
            complaints,
        )
    is_all_content = only_prints and len(lines) > 3
    return next(found, None if is_all_content else _last_word(lines, before_help))


def _last_word(lines: list[str], among: list[int]) -> int | None:
    """The last line before any closing advice, or the one that introduces it."""
    advised_at = next(
        (n for n, index in enumerate(among) if n and _ADVICE.match(lines[index])), None
    )
    if not (among := among[:advised_at]):
        return None
    introduced = len(among) > 1 and lines[among[-2]].endswith(":")
    return among[-2 if introduced else -1]


def _lines(output: str) -> list[str]:
    if len(output) > 2 * _SEARCHED:
        output = f"{output[:_SEARCHED]}\n{output[-_SEARCHED:]}"
    output = _WRAPPER.sub("", without_escapes(output))
    lines = (line.strip().lstrip("┃│ ")[:400] for line in output.splitlines())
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
