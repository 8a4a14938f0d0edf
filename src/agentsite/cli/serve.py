"""`agentsite serve`"""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentsite.cli import describe_os_error
from agentsite.cli.build import build_and_report, demo_option
from agentsite.cli.options import language_option, output_option, paths_argument, with_scope
from agentsite.cli.terminal import counted, print_problems, warn
from agentsite.errors import AgentsiteError

if TYPE_CHECKING:
    from agentsite.build.library import Scope
    from agentsite.build.site import BuildReport
    from agentsite.config import Settings


@click.command("serve", short_help="Serve the site, and keep it up to date.")
@paths_argument
@output_option
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8470, or the next free one]")
@click.option("--open", "open_site", is_flag=True, help="Open the site in a browser.")
@demo_option
@language_option
@with_scope()
def command(scope: "Scope", output: Path, port: int | None, open_site: bool, demo: bool) -> None:
    """Build the site, serve it to this machine alone, and rebuild it as logs change.

    Open pages update in place, so you can watch a session while it runs.

    \b
    Example:
      agentsite serve --open
    """

    from agentsite.config import FILE_NAME, load_settings, user_file
    from agentsite.serve.live import LiveBuild
    from agentsite.serve.server import serving
    from agentsite.storage import scratch_folder

    given = click.get_current_context().params

    def settings() -> "Settings":
        options = {name: given[name] for name in ("timezone", "language")}
        return load_settings(given["config"], options, lambda warning: None)

    with scratch_folder() as scratch, suppress(KeyboardInterrupt):
        scope = replace(scope, scratch=scratch)
        report = build_and_report(scope, output, demo)
        settings_files = [user_file(), Path(FILE_NAME), *filter(None, [given["config"]])]
        live = LiveBuild(scope, output, report, settings)
        with serving(live.site, port) as address:
            click.echo(f"Serving at {address} (Ctrl+C stops it)")
            if open_site:
                import webbrowser

                webbrowser.open(address)
            failure = ""
            for _ in live.changes(settings_files):
                try:
                    report, failure = _announce(live.rebuild(), report), ""
                except (AgentsiteError, OSError) as error:
                    message = describe_os_error(error) if isinstance(error, OSError) else str(error)
                    if message != failure:
                        warn(f"The site was not updated: {(failure := message)}")


def _announce(report: "BuildReport", before: "BuildReport") -> "BuildReport":
    if report.rebuilt:
        click.echo(f"{time.strftime('%H:%M:%S')} Updated {counted(report.rebuilt, 'page')}")
    new = [problem for problem in report.problems if problem not in before.problems]
    print_problems(new, len(new))
    return report
