"""`agentsite unhide`"""

from typing import TYPE_CHECKING

import click

from agentsite.cli.options import with_scope
from agentsite.cli.summaries import print_sessions
from agentsite.cli.terminal import TerminalReporter, plain

if TYPE_CHECKING:
    from agentsite.build.library import Scope


@click.command("unhide", short_help="List hidden sessions, or bring them back.")
@click.argument("ids", nargs=-1)
@with_scope(selection=False)
def command(scope: "Scope", ids: tuple[str, ...]) -> None:
    """Bring back hidden sessions, wherever they were hidden. Without IDS, list them.

    \b
    Examples:
      agentsite unhide
      agentsite unhide 3f2a9c1e
    """
    from agentsite.build.curating import hidden_sessions, set_hidden

    if ids:
        for summary in set_hidden(scope, ids, False, TerminalReporter()):
            click.echo(f"  {plain(summary.id)}  {plain(summary.title)}")
        click.echo("Restored. Run `agentsite build` to update a site that you already have.")
    elif hidden := hidden_sessions(scope, TerminalReporter()):
        print_sessions(hidden, scope)
        click.echo("\n`agentsite unhide ID` brings one back.", err=True)
    else:
        click.echo("No session is hidden in the archive.", err=True)
