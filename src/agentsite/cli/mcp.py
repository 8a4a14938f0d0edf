"""`agentsite mcp`"""

from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from agentsite.cli.options import with_scope

if TYPE_CHECKING:
    from agentsite.build.library import Scope


@click.command("mcp", short_help="Let an agent consult past sessions.")
@with_scope()
def command(scope: "Scope") -> None:
    """Run a read-only MCP server on standard input and output. Your agent starts it.

    It offers redacted text, sees new logs, and needs no site. The selection options limit what the
    agent can see.

    \b
    Examples, which register it:
      claude mcp add --scope user agentsite -- agentsite mcp
      codex mcp add agentsite -- agentsite mcp
    """
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise click.ClickException(
            "This needs version 2 of the MCP SDK, an optional extra. Install agentsite again as "
            "'agentsite[mcp]', or run: pip install 'mcp>=2.4,<3'"
        )
    from agentsite.config import load_settings
    from agentsite.mcp.server import make_server

    given = click.get_current_context().params

    def current_scope() -> "Scope":
        overrides = {"timezone": given["timezone"]}
        return replace(scope, settings=load_settings(given["config"], overrides, lambda _: None))

    with suppress(KeyboardInterrupt):
        make_server(current_scope).run()
