"""Finds the Git commits that a shell call made."""

import re
from typing import NamedTuple

from agentsite.analysis.edits import TOOK_EFFECT
from agentsite.analysis.shell import commands, split_heredocs
from agentsite.analysis.text import shorten, without_escapes
from agentsite.model import ToolCall

_SUBJECT_LENGTH = 120
_NO_COMMIT = frozenset(("--dry-run", "--help", "-h"))
_CONFIRMATION = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_REFUSAL = re.compile(
    r"nothing (?:added )?to commit|no changes added to commit|^fatal: ", re.MULTILINE
)
_MESSAGE_OPTION = re.compile(r"--message=?|-[aqsvn]*m")
_LOG_LINE = re.compile(r"^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.*)", re.MULTILINE)


class MadeCommit(NamedTuple):
    # Either is empty if the log does not show it.
    hash: str
    subject: str
    amends: bool


def commits_made(call: ToolCall) -> list[MadeCommit]:
    if call.kind != "shell" or "commit" not in call.target:
        return []
    parsed = commands(call.target)
    runs = [
        command.words
        for command in parsed
        if command.name == "git commit" and _NO_COMMIT.isdisjoint(command.words)
    ]
    if not runs:
        return []
    amends = len(runs) == 1 and "--amend" in runs[0]
    output = without_escapes(call.output)
    # Git's own word holds even if a later command of the call failed.
    found: list[tuple[str, str]] = _CONFIRMATION.findall(output)
    if not found and not call.polling:
        found = _quiet_commits(call, runs, output, [command.name for command in parsed])
    return [MadeCommit(id_, shorten(subject, _SUBJECT_LENGTH), amends) for id_, subject in found]


def _quiet_commits(
    call: ToolCall, runs: list[list[str]], output: str, names: list[str]
) -> list[tuple[str, str]]:
    """Those that Git did not confirm. They are often followed by `git log --oneline`."""
    logged = [(id_, subject.strip()) for id_, subject in _LOG_LINE.findall(output)]
    hashes = {subject: id_ for id_, subject in reversed(logged)}
    succeeded = call.status in TOOK_EFFECT and not _REFUSAL.search(output)
    bodies = split_heredocs(call.target)[1]
    subjects = [_subject(words, bodies[-1] if bodies and len(runs) == 1 else "") for words in runs]
    logged_after = "git log" in names and names.index("git log") > names.index("git commit")
    if subjects == [""] and succeeded and logged and logged_after:
        return logged[:1]
    return [
        (hashes.get(subject, ""), subject)
        for subject in subjects
        if succeeded or (subject and subject in hashes)
    ]


def _subject(words: list[str], heredoc: str) -> str:
    message = heredoc if "-" in words else ""
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if option := _MESSAGE_OPTION.match(word):
            message = word[option.end() :] or following
            break
    if message.startswith("$"):
        message = heredoc
    return message.strip().partition("\n")[0].strip()
