"""`agentsite import`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentsite.cli.options import expand_wildcards, with_scope
from agentsite.cli.terminal import TerminalReporter, counted, print_problems, short_path, warn

if TYPE_CHECKING:
    from agentsite.build.library import Scope


@click.command("import", short_help="Add logs or a curation file to the archive.")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path), callback=expand_wildcards
)
@click.option("--machine", metavar="LABEL", help="The machine that the logs came from.")
@with_scope(selection=False)
def command(scope: "Scope", files: tuple[Path, ...], machine: str | None) -> None:
    """Add logs from elsewhere to the archive, or merge a curation file saved from the site.

    FILES are logs, folders of logs or curation files. Importing a log again adds only what is new.

    \b
    Example:
      agentsite import ~/Downloads/laptop-logs --machine laptop
    """
    from agentsite.build.importing import import_files

    result = import_files(scope, files, machine, TerminalReporter())
    for path, reason in result.skipped.items():
        warn(f"{short_path(path)} was skipped: {reason}")
    print_problems(result.problems, len(result.problems))
    if result.curation_files:
        click.echo(f"Merged {counted(result.curation_files, 'curation file')}.")
    if logs := result.added + result.updated + result.unchanged:
        click.echo(
            f"Imported {counted(logs, 'log')}: {result.added:,} new, {result.updated:,} updated, "
            f"{result.unchanged:,} already there."
        )
    elif not result.curation_files:
        raise click.ClickException("Found nothing to import.")
    click.echo("Run `agentsite build` to see the result.")
