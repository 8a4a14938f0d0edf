"""`agentsite sources`"""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_scope
from agentsite.cli.terminal import (
    TerminalReporter,
    counted,
    print_json,
    print_problems,
    print_table,
    short_path,
)

if TYPE_CHECKING:
    from agentsite.archive.discovery import Location
    from agentsite.build.library import Library, Scope


@click.command("sources", short_help="Show where logs are looked for, and what was found.")
@paths_argument
@click.option("-v", "--verbose", is_flag=True, help="Name every skipped file.")
@json_option
@with_scope(selection=False)
def command(scope: "Scope", verbose: bool, as_json: bool) -> None:
    """Show where agentsite looks for logs, and what it found, kept and skipped there.

    \b
    Examples:
      agentsite sources
      agentsite sources ~/Downloads --verbose
    """
    from agentsite.build.library import open_library
    from agentsite.config import user_file

    with open_library(scope, TerminalReporter()) as library:
        summaries = library.measure()
        keys = {key for summary in summaries for key in (summary.key, summary.parent) if key}
        places = [_describe(place, library, keys) for place in library.discovery.locations]
        problems, problem_count = library.problems(summaries)
    archive = {
        "path": str(scope.settings.archive_folder),
        "sessions": sum(not summary.parent for summary in summaries),
        "log_gone": sum(summary.archived and not summary.parent for summary in summaries),
    }
    if as_json:
        print_json(
            {"locations": places, "archive": None if scope.paths else archive, "problems": problems}
        )
        return
    _print_places(places, verbose)
    if not scope.paths:
        held = f"{archive['sessions']:,} sessions, {archive['log_gone']:,} with their logs gone"
        click.echo(f"\nArchive:  {short_path(scope.settings.archive_folder)} ({held})")
        click.echo(f"Cache:    {short_path(scope.settings.cache_folder)}")
        missing = "" if user_file().is_file() else " (not there)"
        click.echo(f"Settings: {short_path(user_file())}{missing}")
    print_problems(problems, problem_count)


def _describe(place: "Location", library: "Library", session_keys: set[Any]) -> dict[str, Any]:
    holdings = library.holdings
    skipped = dict(place.skipped)
    for log in place.logs:
        keys = holdings.keys_by_source.get(log, [])
        if session_keys.isdisjoint(keys):
            reasons = (holdings.left_out.get(key, "holds no conversation") for key in keys)
            skipped[log] = next(reasons, holdings.unsupported.get(log, "empty"))
    found = len(place.logs) + len(place.skipped)
    return {
        "path": place.path,
        "agent": place.agent,
        "exists": place.exists,
        "found": found,
        "kept": found - len(skipped),
        "skipped": [{"path": path, "reason": reason} for path, reason in sorted(skipped.items())],
    }


def _print_places(places: list[dict[str, Any]], verbose: bool) -> None:
    rows = [
        [
            place["agent"] or "any",
            *(
                f"{number:,}" if place["exists"] else ""
                for number in (place["found"], place["kept"], len(place["skipped"]))
            ),
            short_path(place["path"]) + ("" if place["exists"] else " (not there)"),
        ]
        for place in places
    ]
    print_table(["Agent", "Found", "Kept", "Skipped", "Folder"], rows, numeric=(1, 2, 3))
    skipped = [file for place in places for file in place["skipped"]]
    if skipped:
        click.echo("\nSkipped:" if verbose else "\nSkipped (--verbose names them):")
    for reason, number in Counter(file["reason"] for file in skipped).most_common():
        click.echo(f"  {counted(number, 'file')}: {reason}")
        for file in skipped if verbose else ():
            if file["reason"] == reason:
                click.echo(f"    {short_path(file['path'])}")
