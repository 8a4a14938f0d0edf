"""The command that resumes a session, quoted so that a log cannot add to it."""

import re
import shlex

from agentsite.model import Session

_WINDOWS_FOLDER = re.compile(r"[A-Za-z]:[\\/]|~\\|\\\\")
_PLAIN_WORD = re.compile(r"[\w-]+", re.ASCII)
# PowerShell also ends a quotation at a curly quote.
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")


def resume_command(session: Session) -> str | None:
    """For PowerShell if the session ran on Windows, and otherwise for any Unix shell."""
    folder = session.cwd or ""
    # A terminal acts on control characters even inside quotes, and an id must not be an option.
    if not session.resume or not "".join([folder, *session.resume]).isprintable():
        return None
    if any(word in (session.id, session.parent_id) and word[:1] == "-" for word in session.resume):
        return None
    if _WINDOWS_FOLDER.match(folder):
        command = " ".join(map(_powershell_word, session.resume))
        return f"cd -LiteralPath {_powershell_word(folder)}; if ($?) {{ {command} }}"
    command = " ".join(map(_unix_word, session.resume))
    if folder == "~":
        return f"cd ~ && {command}"
    if folder.startswith("~/"):
        return f"cd ~/{_unix_word(folder[2:])} && {command}"
    return f"cd {_unix_word(folder)} && {command}" if folder.startswith("/") else command


def _unix_word(word: str) -> str:
    # fish reads a backslash inside single quotes as an escape, so it goes outside them.
    return "\\\\".join(map(shlex.quote, word.split("\\")))


def _powershell_word(word: str) -> str:
    if _PLAIN_WORD.fullmatch(word):
        return word
    return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
