"""`agentsite forget`"""

from typing import TYPE_CHECKING

import click

from agentsite.cli.options import with_scope
from agentsite.cli.terminal import TerminalReporter, counted, plain

if TYPE_CHECKING:
    from agentsite.build.library import Scope


@click.command("forget", short_help="Remove sessions from the archive for good.")
@click.argument("ids", nargs=-1, required=True)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@with_scope(selection=False)
def command(scope: "Scope", ids: tuple[str, ...], yes: bool) -> None:
    """Remove sessions and their subagents from the archive and the cache, for good.

    They stay out of later builds even while their logs exist. The agent's own files are not
    touched. IDS are ids from `agentsite list`, or their first characters.

    \b
    Example:
      agentsite forget 3f2a9c1e
    """
    from agentsite.build.forgetting import forget, plan_forgetting

    plan = plan_forgetting(scope, ids, TerminalReporter())
    for summary in plan.sessions:
        click.echo(
            f"{'    ' if summary.parent else '  '}{plain(summary.id)}  {plain(summary.title)}"
        )
    for fork in plan.forks:
        click.echo(
            f"The fork {plain(fork.id)} ({plain(fork.title)}) holds a copy of this history, and "
            "will show it. Forget it too to be rid of the text."
        )
    if not yes:
        click.confirm(f"Forget {counted(len(plan.sessions), 'session')} for good?", abort=True)
    forget(scope, [summary.key for summary in plan.sessions], TerminalReporter())
    click.echo("Forgotten. Run `agentsite build` to take it out of a site that you already have.")
