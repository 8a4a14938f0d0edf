"""`agentsite hide`"""

from typing import TYPE_CHECKING

import click

from agentsite.cli.options import with_scope
from agentsite.cli.terminal import TerminalReporter, plain

if TYPE_CHECKING:
    from agentsite.build.library import Scope


@click.command("hide", short_help="Leave sessions out, but keep them in the archive.")
@click.argument("ids", nargs=-1, required=True)
@with_scope(selection=False)
def command(scope: "Scope", ids: tuple[str, ...]) -> None:
    """Leave sessions and their subagents out of the site, searches, totals and exports.

    They stay in the archive, and `agentsite unhide` brings them back. IDS are ids from
    `agentsite list`, or their first characters.

    \b
    Example:
      agentsite hide 3f2a9c1e
    """
    from agentsite.build.curating import set_hidden

    for summary in set_hidden(scope, ids, True, TerminalReporter()):
        click.echo(f"  {plain(summary.id)}  {plain(summary.title)}")
    click.echo("Hidden. Run `agentsite build` to update a site that you already have.")
