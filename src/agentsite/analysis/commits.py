"""Finds the Git commits that a shell call made."""

import re

from agentsite.analysis.shell import commands, split_heredocs
from agentsite.analysis.text import shorten, without_escapes
from agentsite.model import ToolCall

_SUBJECT_LENGTH = 120
_CONFIRMATION = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_REFUSAL = re.compile(
    r"nothing (?:added )?to commit|no changes added to commit|^fatal: ", re.MULTILINE
)
_MESSAGE_OPTION = re.compile(r"--message=?|-[aqsvn]*m")
_LOG_LINE = re.compile(r"^([0-9a-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.*)", re.MULTILINE)


def commits_made(call: ToolCall) -> list[tuple[str, str]]:
    """The hash and subject of each. Either is empty if the log does not show it."""
    if call.kind != "shell" or "commit" not in call.target:
        return []
    runs = [
        command.words
        for command in commands(call.target)
        if command.name == "git commit" and {"--dry-run", "--help", "-h"}.isdisjoint(command.words)
    ]
    if not runs:
        return []
    output = without_escapes(call.output)
    # Git's own word holds even if a later command of the call failed.
    if confirmed := _CONFIRMATION.findall(output):
        return [(hash_, shorten(subject, _SUBJECT_LENGTH)) for hash_, subject in confirmed]
    # A quiet commit is often followed by `git log --oneline`.
    logged = {subject.strip(): hash_ for hash_, subject in reversed(_LOG_LINE.findall(output))}
    succeeded = call.status == "ok" and not _REFUSAL.search(output)
    bodies = split_heredocs(call.target)[1]
    subjects = [_subject(words, bodies[-1] if bodies and len(runs) == 1 else "") for words in runs]
    return [
        (logged.get(subject, ""), shorten(subject, _SUBJECT_LENGTH))
        for subject in subjects
        if succeeded or (subject and subject in logged)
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
