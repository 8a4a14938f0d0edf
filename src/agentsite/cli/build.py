"""`agentsite build`"""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentsite.cli.options import language_option, output_option, paths_argument, with_scope
from agentsite.cli.terminal import (
    TerminalReporter,
    counted,
    listed,
    plain,
    print_problems,
    short_path,
)

if TYPE_CHECKING:
    from agentsite.archive.discovery import Location
    from agentsite.build.library import Scope
    from agentsite.build.site import BuildReport

demo_option = click.option("--demo", is_flag=True, help="Use the invented example archive.")


@click.command("build", short_help="Build the site.")
@paths_argument
@output_option
@click.option("--open", "open_site", is_flag=True, help="Open the site in a browser.")
@click.option("--strict", is_flag=True, help="Fail if anything could not be read.")
@demo_option
@language_option
@with_scope()
def command(scope: "Scope", output: Path, open_site: bool, strict: bool, demo: bool) -> None:
    """Archive this machine's agent logs, and build a site of every archived session.

    With PATHs (log files, or folders that hold them) the site has just those, and the archive is
    neither read nor written.

    \b
    Examples:
      agentsite build --open
      agentsite build ~/Downloads/session.jsonl -o review
    """
    report = build_and_report(scope, output, demo)
    if strict and report.problem_count:
        raise click.ClickException("--strict: not everything could be read.")
    index = output.absolute() / "index.html"
    click.echo(f"Open {index.as_uri()}")
    if open_site:
        import webbrowser

        webbrowser.open(index.as_uri())


def build_and_report(scope: "Scope", output: Path, demo: bool) -> "BuildReport":
    from agentsite.build.library import NothingFoundError
    from agentsite.build.site import build_site, is_first_run

    if demo and scope.paths:
        raise click.UsageError("--demo takes no PATH.")
    started = time.perf_counter()
    try:
        report = build_site(scope, output, TerminalReporter(), demo)
    except NothingFoundError as error:
        print_problems(error.problems, len(error.problems))
        if not is_first_run(scope, output, error):
            left = f" {output} was left as it was." if output.exists() else ""
            hint = "\nTo see an example site: agentsite build --demo" if not scope.paths else ""
            found_logs = any(place.logs for place in error.locations)
            looked = "" if found_logs else f"\n{_where(error.locations)}{hint}"
            raise click.ClickException(f"{error}{left}{looked}") from None
        click.echo(f"Found no agent logs. {_where(error.locations)}")
        click.echo("Building the demo, from invented sessions. Give a PATH to build your own logs.")
        report = build_site(scope, output, TerminalReporter(), demo=True)
    print_summary(report, time.perf_counter() - started)
    return report


def _where(locations: Sequence["Location"]) -> str:
    """Each path that the user named, and the first folder of each agent."""
    firsts: dict[str, str] = {}
    for place in locations:
        firsts.setdefault(place.agent or place.path, short_path(place.path))
    more = " (`agentsite sources -v` has every folder)" if len(firsts) < len(locations) else ""
    return f"Looked in{more}:\n{listed(firsts.values())}"


def print_summary(report: "BuildReport", seconds: float) -> None:
    from agentsite.render.formats import size

    sessions = [summary for summary in report.summaries if not summary.parent]
    agents = Counter(summary.agent_label for summary in sessions)
    parts = [counted(len(sessions), "session") + (f" ({_tally(agents)})" if agents else "")]
    if subagents := len(report.summaries) - len(sessions):
        parts.append(counted(subagents, "subagent"))
    if archived := sum(summary.archived for summary in sessions):
        parts.append(f"{archived:,} kept only in the archive")
    click.echo(", ".join(parts))
    if report.secrets:
        click.echo(f"Masked {counted(report.secrets.total(), 'secret')} ({_tally(report.secrets)})")
    if unknown := report.unknown_records:
        click.echo(
            f"Passed over {counted(unknown.total(), 'record')} of unknown type ({_tally(unknown)})"
        )
    if skipped := sum(len(place.skipped) for place in report.locations):
        click.echo(f"Skipped {counted(skipped, 'file')}; `agentsite sources` says why")
    print_problems(report.problems, report.problem_count)
    work = f"Built {counted(report.rebuilt, 'page')}" if report.rebuilt else "No session changed"
    total = size(sum(file.size for file in report.files.values()))
    click.echo(f"{work}; {total} in all; {seconds:.1f} s")


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {plain(name)}" for name, number in counts.most_common(40))
