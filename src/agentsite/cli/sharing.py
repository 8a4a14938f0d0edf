"""What `export` and `publish` have in common: options, the password and the report."""

import functools
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from agentsite.cli.options import Command
from agentsite.cli.terminal import counted
from agentsite.model import Detail

if TYPE_CHECKING:
    from agentsite.publish.source import Report

PASSWORD_VARIABLE = "AGENTSITE_PASSWORD"

encrypt_option = click.option(
    "--encrypt", is_flag=True,
    help=f"Encrypt under a password, from {PASSWORD_VARIABLE} or a prompt.",
)  # fmt: skip
from_option = click.option(
    "--from", "paths", multiple=True, type=click.Path(path_type=Path), metavar="PATH",
    help="Take sessions from these logs, and not from the archive.",
)  # fmt: skip

_CONTENTS_OPTIONS = [
    click.option(
        "--detail", type=click.Choice(get_args(Detail)), default="full", show_default=True,
        help="What you typed; also the agent's replies; or everything.",
    ),
    click.option("--turns", metavar="RANGE", help="Only these turns, from 1: 3, 3-5, 3- or -5."),
    click.option(
        "--with-images", is_flag=True, help="Keep images and PDFs, which cannot be redacted."
    ),
    click.option(
        "--with-instructions", is_flag=True,
        help="Add instruction files, memory index, skills and rules, also your global ones.",
    ),
]  # fmt: skip
_IDENTITIES = {
    "email": ("e-mail address", "e-mail addresses"),
    "user": ("user name", "user names"),
    "host": ("host name", "host names"),
}


def with_contents(command: Command) -> Command:
    """Add the options that say how much is shared. The command gets them as `contents`."""

    @functools.wraps(command)
    def run(
        detail: Detail, turns: str | None, with_images: bool, with_instructions: bool, **given: Any
    ) -> Any:
        from agentsite.publish.contents import Contents, parse_turns

        span = None if turns is None else parse_turns(turns)
        return command(contents=Contents(detail, span, with_images, with_instructions), **given)

    for option in reversed(_CONTENTS_OPTIONS):
        run = option(run)
    return run


def ask_password() -> str:
    """From the environment or the terminal, never from an argument. A weak one is refused."""
    from agentsite.publish.encryption import check_password

    if password := os.environ.get(PASSWORD_VARIABLE, "").rstrip("\r\n"):
        check_password(password)
        return password
    if not sys.stdin.isatty():
        raise click.ClickException(
            f"--encrypt needs a password. Set {PASSWORD_VARIABLE}, or run it in a terminal."
        )
    password = str(click.prompt("Password", hide_input=True, err=True))
    check_password(password)
    if click.prompt("Password again", hide_input=True, err=True) != password:
        raise click.ClickException("The two passwords differ.")
    return password


def masking_report(report: "Report", may_hold_images: bool = True) -> list[str]:
    """Lines that say what was masked and left out. They never hold a value."""
    masked = report.masked
    secrets = Counter({kind: n for kind, n in masked.items() if kind not in _IDENTITIES})
    parts = [counted(masked[kind], *names) for kind, names in _IDENTITIES.items() if masked[kind]]
    if secrets:
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in secrets.most_common())
        parts.insert(0, f"{counted(secrets.total(), 'secret')} ({kinds})")
    lines = [f"Masked {', '.join(parts)}" if parts else "Found no secret, address or name to mask"]
    if number := report.withheld["attachment"]:
        what = counted(number, "image or attachment", "images and attachments")
        lines.append(
            f"Left out {what}" + "; --with-images keeps them, unredacted" * may_hold_images
        )
    if number := report.withheld["instructions"]:
        what = counted(number, "instruction file")
        lines.append(f"Left out {what}; --with-instructions keeps them")
    return lines
