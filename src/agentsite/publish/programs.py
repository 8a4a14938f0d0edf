"""Runs the programs that publishing relies on, and keeps tokens out of what they say."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO

from agentsite.config import RedactSettings
from agentsite.errors import AgentsiteError
from agentsite.redact import Redactor

_SECRET_VARIABLE = re.compile("TOKEN|PASSWORD|SECRET")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUOTED_LINES = 12

Finished = subprocess.CompletedProcess[bytes]


def find_program(name: str, advice: str) -> str:
    if not (path := shutil.which(name)):
        raise AgentsiteError(f"`{name}` is not installed. {advice}")
    return os.path.abspath(path)


def run(
    command: Sequence[str],
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
) -> Finished:
    """No other program has a use for the site's password, so none is given it."""
    variables = os.environ if environment is None else environment
    given = {name: value for name, value in variables.items() if not name.startswith("AGENTSITE_")}
    return subprocess.run(
        command, cwd=cwd, env=given, stdin=stdin or subprocess.DEVNULL, capture_output=True
    )


def failure(summary: str, finished: Finished, secrets: Iterable[str] = ()) -> AgentsiteError:
    said = (finished.stderr.strip() or finished.stdout).decode(errors="replace")
    return AgentsiteError(f"{summary}\n{quoted(said, secrets)}".rstrip())


def quoted(said: str, secrets: Iterable[str] = ()) -> str:
    """The end of what a program or a server said, indented and without any token."""
    said = _CREDENTIALS.sub("", _ESCAPES.sub("", said))
    variables = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    for secret in (*secrets, *(value.strip() for value in variables if len(value) >= 8)):
        said = said.replace(secret, "[REDACTED:token]") if secret else said
    lines = Redactor(RedactSettings(), Path.home()).text(said).splitlines()
    return "\n".join([f"  {line.strip()[:400]}" for line in lines if line.strip()][-_QUOTED_LINES:])
