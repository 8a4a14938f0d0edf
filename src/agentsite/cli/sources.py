"""`agentsite sources`"""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.options import json_option, paths_argument, with_scope
from agentsite.cli.table import print_table
from agentsite.cli.terminal import (
    TerminalReporter,
    counted,
    listed,
    print_json,
    print_problems,
    short_path,
)

if TYPE_CHECKING:
    from agentsite.archive.discovery import Location
    from agentsite.build.library import Library, Scope


@click.command("sources", short_help="Show where logs are looked for, and what was found.")
@paths_argument
@click.option("-v", "--verbose", is_flag=True, help="Name every folder and skipped file.")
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


def _row(places: list[dict[str, Any]]) -> list[str]:
    """One row for these folders of one agent."""
    first, *others = places
    where = short_path(first["path"]) + (f" and {len(others):,} more" if others else "")
    if not first["exists"]:
        return [first["agent"] or "any", "", "", "", f"{where} (not there)"]
    found, kept = (sum(place[name] for place in places) for name in ("found", "kept"))
    return [first["agent"] or "any", f"{found:,}", f"{kept:,}", f"{found - kept:,}", where]


def _print_places(places: list[dict[str, Any]], verbose: bool) -> None:
    groups: dict[Any, list[dict[str, Any]]] = {}
    for place in places:
        if verbose or not place["agent"]:
            groups[place["agent"], place["path"]] = [place]
        elif place["exists"]:
            groups.setdefault(place["agent"], []).append(place)
    if groups:
        rows = [_row(group) for group in groups.values()]
        print_table(["Agent", "Found", "Kept", "Skipped", "Folder"], rows, numeric=(1, 2, 3))
    absent = dict.fromkeys(p["agent"] for p in places if p["agent"] and p["agent"] not in groups)
    if absent and not verbose:
        click.echo("\n" * bool(groups) + "No logs folder (--verbose says where it looked):")
        click.echo(listed(absent))
    skipped = [file for place in places for file in place["skipped"]]
    if skipped:
        click.echo("\nSkipped:" if verbose else "\nSkipped (--verbose names them):")
    for reason, number in Counter(file["reason"] for file in skipped).most_common():
        click.echo(f"  {counted(number, 'file')}: {reason}")
        for file in skipped if verbose else ():
            if file["reason"] == reason:
                click.echo(f"    {short_path(file['path'])}")
