"""`agentsite export`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from agentsite.cli.options import language_option, with_scope
from agentsite.cli.sharing import (
    ask_password,
    encrypt_option,
    from_option,
    masking_report,
    with_contents,
)
from agentsite.cli.terminal import (
    TerminalReporter,
    counted,
    counted_sessions,
    print_problems,
    short_path,
    warn,
)

if TYPE_CHECKING:
    from agentsite.build.library import Scope
    from agentsite.publish.contents import Contents
    from agentsite.publish.export import Exported, Format

_FORMAT_OF_ENDING: dict[str, "Format"] = {".md": "md", ".markdown": "md", ".json": "json"}


@click.command("export", short_help="Write sessions as one HTML file, Markdown or portable JSON.")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--format", "format_", type=click.Choice(["html", "md", "json"]),
    help="[default: by the ending of OUT, or html]",
)  # fmt: skip
@click.option(
    "-o", "--output", metavar="OUT",
    help="A file, or - to print it; for json, a folder. [default: named after the session]",
)  # fmt: skip
@with_contents
@click.option(
    "--depth", type=click.IntRange(0), metavar="N", help="md: levels of subagents. [default: all]"
)
@click.option("--machine", metavar="NAME", help="json: label the sessions as this machine's.")
@encrypt_option
@click.option("--force", is_flag=True, help="Replace a file that is no export, or a fuller one.")
@from_option
@language_option
@with_scope()
def command(
    scope: "Scope",
    contents: "Contents",
    ids: tuple[str, ...],
    format_: "Format | None",
    output: str | None,
    depth: int | None,
    machine: str | None,
    encrypt: bool,
    force: bool,
) -> None:
    """Write sessions for other people, with secrets, e-mail addresses and names masked.

    An ID is a session's id, the start of one, or `latest`. Its subagents go with it. With no ID and
    no selection, every session that is not hidden is exported.

    \b
    Examples:
      agentsite export latest -o session.html
      agentsite export fa812bfe --turns 3-5 --detail conversation -o notes.md
      agentsite export --project shop --format json --machine laptop -o sessions
    """
    from agentsite.publish.export import ExportOptions, export
    from agentsite.publish.source import open_shared

    format_ = format_ or _FORMAT_OF_ENDING.get(Path(output or "").suffix.lower(), "html")
    for option, is_given, formats in (
        ("--depth", depth is not None, ["md"]),
        ("--machine", machine is not None, ["json"]),
        ("--encrypt", encrypt, ["html"]),
        ("--with-images", contents.images, ["html", "json"]),
    ):
        if is_given and format_ not in formats:
            raise click.UsageError(f"{option} needs --format {' or '.join(formats)}.")
    target = sys.stdout.buffer if output == "-" else _path(output, format_)
    password = ask_password() if encrypt else None
    options = ExportOptions(format_, target, force, password, depth, machine)
    sessions = (*ids, *scope.selection.sessions)
    scope = replace(scope, selection=msgspec.structs.replace(scope.selection, sessions=sessions))
    with open_shared(scope, contents, TerminalReporter(), withdraws=format_ == "json") as source:
        exported = export(source, options)
        report = source.report()
    for line in (_headline(exported, encrypt), *masking_report(report, format_ != "md")):
        click.echo(line, err=exported.path is None)
    print_problems(*report.problems)
    if exported.placed and (foreign := exported.placed.foreign):
        warn(
            f"{counted(len(foreign), 'file')} of hidden, forgotten or excluded sessions came from "
            f"another machine and stayed, such as {short_path(foreign[0])}."
        )
    if exported.placed and (fuller := exported.placed.fuller):
        warn(
            f"{counted(len(fuller), 'file')} already held more than this export and stayed "
            f"unchanged, such as {short_path(fuller[0])}. --force replaces them."
        )


def _path(typed: str | None, format_: "Format") -> Path:
    if not typed:
        return Path("sessions" if format_ == "json" else ".")
    path = Path(typed).expanduser()
    if typed.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
    return path


def _headline(exported: "Exported", encrypted: bool) -> str:
    from agentsite.render.formats import size

    what = counted_sessions(exported.summaries)
    where = f" to {short_path(exported.path)}" if exported.path else ""
    facts = [size(exported.size), *["encrypted"] * encrypted]
    if placed := exported.placed:
        facts.append(f"{len(placed.written):,} written, {len(placed.unchanged):,} unchanged")
        facts += [f"{len(placed.removed):,} removed"] * bool(placed.removed)
    return f"Exported {what}{where} ({', '.join(facts)})"
