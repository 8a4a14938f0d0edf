"""`agentsite init`"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from agentsite.cli.options import Command
from agentsite.cli.publish import machine_option
from agentsite.cli.table import print_table
from agentsite.cli.terminal import TerminalReporter, plain, short_path, warn

if TYPE_CHECKING:
    from agentsite.config import Settings

_force_option = click.option("--force", is_flag=True, help="Replace files that exist.")
_SCHEDULE_OPTIONS = [
    click.option(
        "--at", type=click.DateTime(["%H:%M"]), default="03:00", show_default=True,
        metavar="HH:MM", help="When to run, in local time.",
    ),
    click.option(
        "--scheduler", type=click.Choice(["systemd", "launchd", "windows"]),
        help="[default: this system's]",
    ),
    click.option(
        "--config", type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A settings file for the job, read after yours.",
    ),
    _force_option,
]  # fmt: skip


def _with_schedule(command: Command) -> Command:
    for option in reversed(_SCHEDULE_OPTIONS):
        command = option(command)
    return command


@click.group(
    "init", invoke_without_command=True, short_help="Write settings, a schedule or a workflow."
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE",
    help="[default: your own settings file]",
)  # fmt: skip
@_force_option
@click.pass_context
def command(context: click.Context, output: Path | None, force: bool) -> None:
    """Write a settings file that explains every setting, or set up a daily job.

    \b
    Examples:
      agentsite init
      agentsite init schedule -o ~/agent-site
      agentsite init nightly --machine laptop --project shop
    """
    from agentsite.config import user_file
    from agentsite.resources import PACKAGE

    if context.invoked_subcommand is None:
        _write({output or user_file(): (PACKAGE / "settings.toml").read_bytes()}, force)
    elif output or force:
        raise click.UsageError(f"Put the options after `{context.invoked_subcommand}`.")


@command.command("schedule", short_help="Archive the logs and build your own site, daily.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), default="site", show_default=True,
    metavar="DIR", help="The folder of the site.",
)  # fmt: skip
@_with_schedule
def schedule(
    output: Path, at: datetime, scheduler: str | None, config: Path | None, force: bool
) -> None:
    """Write a daily job that runs `agentsite build`, and say how to enable it.

    Nothing leaves this machine. Sessions are archived before their agents delete them.

    \b
    Example:
      agentsite init schedule -o ~/agent-site --at 23:30
    """
    from agentsite.output.folder import holds_site
    from agentsite.publish.nightly.schedules import daily_schedule

    _job_settings(config)
    holds_site(output := output.expanduser().absolute())
    daily = daily_schedule("build", ["build", f"--output={output}"], at.time(), scheduler, config)
    _write(daily.files, force)
    _print_steps(daily.steps())


@command.command("nightly", short_help="Push sessions daily, and publish them to GitHub Pages.")
@click.argument("clone", type=click.Path(path_type=Path), default=".")
@click.option("--project", multiple=True, metavar="NAME", help="It may go. [default: ask]")
@click.option("--all", "everything", is_flag=True, help="Every project may go, future ones too.")
@machine_option
@click.option("--public", is_flag=True, help="Publish without a password, for anyone to read.")
@click.option(
    "--install-from", metavar="URL|PATH",
    help="Where the workflow gets agentsite. [default: where this installation came from]",
)  # fmt: skip
@_with_schedule
def nightly(
    clone: Path,
    project: tuple[str, ...],
    everything: bool,
    machine: str | None,
    public: bool,
    install_from: str | None,
    at: datetime,
    scheduler: str | None,
    config: Path | None,
    force: bool,
) -> None:
    """Write both halves of a nightly site. Run it on each machine, in a private repository's CLONE.

    A daily job pushes this machine's sessions to the repository, masked. A GitHub Actions workflow
    publishes all of them to Pages, under a password. Nothing is enabled, committed or pushed.

    \b
    Example:
      agentsite init nightly ~/sessions --machine laptop --project shop
    """
    from agentsite.publish.nightly.installation import COPY_FOLDER
    from agentsite.publish.nightly.schedules import daily_schedule
    from agentsite.publish.nightly.setup import Nightly, count_projects, literal_pattern

    if project and everything:
        raise click.UsageError("Give --project or --all, not both.")
    settings = _job_settings(config)
    setup = Nightly(clone, public, install_from, force)
    chosen = None
    if not everything:
        counts = count_projects(settings, project, TerminalReporter())
        chosen = list(project or map(literal_pattern, _ask_projects(counts)))
    machine = machine or settings.machine or _ask("A name for this machine", "--machine")
    push = setup.push_arguments(machine, chosen)
    daily = daily_schedule("push", push, at.time(), scheduler, config)
    _write(daily.files | setup.files(settings), force)
    if not setup.installation:
        click.echo(f"Kept {short_path(setup.workflow)}")
    elif setup.installation.copies:
        setup.installation.copy_into(setup.root)
        click.echo(f"Copied agentsite to {short_path(setup.root / COPY_FOLDER)}, for the workflow")
    _print_steps([*setup.steps(), *daily.steps()])


def _job_settings(config: Path | None) -> "Settings":
    """A job runs in the home folder, so the working folder's file has no say in it."""
    from contextlib import chdir

    from agentsite.config import FILE_NAME, load_settings

    config, local = config and config.absolute(), Path(FILE_NAME).absolute()
    if local.is_file() and local != config and Path.cwd() != Path.home():
        warn(f"The job will not read ./{FILE_NAME}, unless you pass --config {FILE_NAME}.")
    with chdir(Path.home()):
        return load_settings(config, {}, warn)


def _ask_projects(counts: Counter[str]) -> list[str]:
    names = {str(number): name for number, (name, _) in enumerate(counts.most_common(), 1)}
    rows = [(number, f"{counts[name]:,}", name) for number, name in names.items()]
    print_table(("", "Sessions", "Project"), rows, numeric=(0, 1))
    click.echo("The job runs unattended, and sends past and future sessions of what you choose.")
    while True:
        answer = _ask("Which projects may go? Give their numbers", "--project or --all")
        numbers = answer.replace(",", " ").split()
        if numbers and all(number in names for number in numbers):
            return [names[number] for number in dict.fromkeys(numbers)]
        click.echo(f"Give numbers from 1 to {len(names)}, with spaces between them.")


def _ask(question: str, option: str) -> str:
    try:
        return str(click.prompt(question)).strip()
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo()
        raise click.UsageError(f"Where no one can answer, pass {option}.") from None


def _write(files: Mapping[Path, bytes], force: bool) -> None:
    """All of them, or none."""
    for path, data in files.items():
        if not force and path.exists() and path.read_bytes() != data:
            raise click.ClickException(f"{short_path(path)} exists. --force replaces it.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        click.echo(f"Wrote {short_path(path)}")


def _print_steps(steps: Sequence[tuple[str, str]]) -> None:
    click.echo("\nNothing is enabled yet.")
    for what, how in steps:
        click.echo(f"{what}:\n    {plain(how)}")
