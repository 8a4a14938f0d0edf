"""The command line: the only code that prints or exits."""

import errno
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

import click

from agentsite import __version__
from agentsite.errors import AgentsiteError

# Each command is the `command` of its module, which is imported only when it is needed.
_COMMANDS = {
    "build": "build",
    "serve": "serve",
    "sources": "sources",
    "list": "list",
    "search": "search",
    "usage": "usage",
    "export": "export",
    "publish": "publish",
    "import": "import_",
    "hide": "hide",
    "unhide": "unhide",
    "forget": "forget",
    "init": "init",
    "mcp": "mcp",
}


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        """On Windows click would put file names in place of `--exclude-project client-*`."""
        if args is None and sys.platform == "win32":
            args = [
                os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word
                for word in sys.argv[1:]
            ]
        return super().main(args, *more, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]  # `list` is one of this package's modules

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(
            f"{__name__}.{_COMMANDS[cmd_name]}"
        ).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AgentsiteError as error:
            raise click.ClickException(str(error)) from None
        except UnicodeEncodeError as error:
            typed = error.object[:200].encode(errors="replace").decode()
            raise click.ClickException(f"{typed!r} is not valid UTF-8.") from None
        except OSError as error:
            closed_pipe = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
            if error.errno in (errno.EPIPE, closed_pipe) and not error.filename:
                # Python flushes once more as it ends.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(1)
            raise click.ClickException(describe_os_error(error)) from None


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    advice = " Nothing was lost. Free some space and run it again." if full else ""
    return f"{place}{error.strerror or error}.{advice}"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="agentsite")
def main() -> None:
    """Turn the logs of your coding agents into a searchable static site.

    \b
    Example:
      agentsite build --open
    """
    if os.environ.get("NO_COLOR"):
        click.get_current_context().color = False
    # Being told to stop is like Ctrl+C, so temporary copies of logs are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A title in any script must not end a command whose terminal cannot show it.
            stream.reconfigure(errors="replace")
