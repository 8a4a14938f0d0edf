"""The options that several commands share, each defined once."""

import functools
import re
import sys
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentsite.cli.terminal import warn

if TYPE_CHECKING:
    from agentsite.config import Settings

Command = Callable[..., Any]
_FULL_DATE = re.compile(r"(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?|(\d{4})(\d\d)(\d\d)")
_AGO = re.compile(r"(\d{1,4}) ?(d|w)(?:ays?|eeks?)?")


def expand_wildcards(_context: object, _parameter: object, paths: Sequence[Path]) -> Sequence[Path]:
    """Windows' shells leave that to the program."""
    if sys.platform == "win32":
        from glob import glob

        def matching(path: Path) -> list[Path]:
            return [] if path.exists() else sorted(map(Path, glob(str(path))))

        return [each for path in paths for each in matching(path) or [path]]
    return paths


paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(path_type=Path), callback=expand_wildcards,
    metavar="[PATH]...",
)  # fmt: skip
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
with_hidden_option = click.option(
    "--with-hidden", is_flag=True, help="Include the sessions that you hid, which the site lacks."
)
output_option = click.option(
    "-o", "--output", type=click.Path(path_type=Path), default="site", show_default=True,
    metavar="DIR", help="The folder of the site.",
)  # fmt: skip
# For a command that makes pages. `with_scope` puts it in the settings.
language_option = click.option(
    "--language", metavar="TAG", help="Of the interface: en, zh-Hans, zh-Hant or ko. [default: en]"
)

_SETTINGS_OPTIONS = [
    click.option(
        "--config", type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A settings file, read after yours and the working folder's.",
    ),
    click.option("--timezone", metavar="ZONE", help="Where days begin. [default: this machine's]"),
    click.option("-j", "--jobs", type=click.IntRange(1, 61), help="Worker processes."),
]  # fmt: skip
_SELECTION_OPTIONS = [
    click.option("--project", multiple=True, metavar="NAME", help="Only this project. Globs work."),
    click.option("--exclude-project", multiple=True, metavar="NAME", help="Not this project."),
    click.option("--agent", multiple=True, metavar="ID", help="Only this agent, such as claude."),
    click.option(
        "--since", metavar="DAY", help="Active on or after: 2026-07-01, 2026-07, 30d, today."
    ),
    click.option("--until", metavar="DAY", help="Active on or before."),
    click.option(
        "--session", multiple=True, metavar="ID", help="Only this id, id prefix or `latest`."
    ),
]


def with_scope(selection: bool = True) -> Callable[[Command], Command]:
    """Add the shared options to a command, which gets them, and any PATHs, as `scope`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(config: Path | None, timezone: str | None, jobs: int | None, **given: Any) -> Any:
            from agentsite.build.library import Scope
            from agentsite.config import load_settings

            options = {"timezone": timezone, "language": given.pop("language", None)}
            settings = load_settings(config, options, warn)
            chosen = {"selection": _selection(given, settings)} if selection else {}
            scope = Scope(settings, given.pop("paths", ()), jobs=jobs, **chosen)
            return command(scope=scope, **given)

        for option in reversed((_SELECTION_OPTIONS if selection else []) + _SETTINGS_OPTIONS):
            run = option(run)
        return run

    return decorate


def _selection(given: dict[str, Any], settings: "Settings") -> Any:
    from agentsite.analysis.days import find_zone
    from agentsite.selection import Selection

    today = datetime.now(find_zone(settings.timezone)).date()
    since = parse_day(given.pop("since"), "--since", today)
    until = parse_day(given.pop("until"), "--until", today)
    if since and until and since > until:
        raise click.UsageError(f"--since {since} is after --until {until}.")
    return Selection(
        projects=given.pop("project"),
        agents=tuple(map(_agent_id, given.pop("agent"))),
        since=since,
        until=until,
        sessions=given.pop("session"),
        excluded_projects=given.pop("exclude_project"),
    )


def _agent_id(name: str) -> str:
    from agentsite.readers import all_readers
    from agentsite.readers.common.reader import PORTABLE

    wanted = name.strip().lower().replace("-", " ")
    agents = {name: reader for name, reader in all_readers().items() if name != PORTABLE}
    for reader in agents.values():
        if wanted in (reader.id.replace("-", " "), reader.label.lower()):
            return reader.id
    raise click.BadParameter(f"{name!r} is none of {', '.join(agents)}.", param_hint="--agent")


def parse_day(typed: str | None, option: str, today: date) -> date | None:
    """A month alone means its first day after --since, and its last after --until."""
    if typed is None:
        return None
    word = typed.strip().lower()
    if word in ("today", "yesterday"):
        return today - timedelta(word == "yesterday")
    if ago := _AGO.fullmatch(word):
        return today - timedelta(int(ago[1]) * (7 if ago[2] == "w" else 1))
    try:
        if match := _FULL_DATE.fullmatch(word):
            year, month, *day = map(int, filter(None, match.groups()))
            found = date(year, month, day[0] if day else 1)
            if not day and option == "--until":
                found = (found + timedelta(31)).replace(day=1) - timedelta(1)
            if 1971 <= year <= 2999:
                return found
    except (ValueError, OverflowError):
        pass
    raise click.BadParameter(
        f"{typed!r} is not a day. Put the year first (2026-07-31), or say 30d, 2w or today.",
        param_hint=option,
    )
