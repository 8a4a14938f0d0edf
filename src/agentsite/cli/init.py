"""`agentsite init`"""

import re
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
    from agentsite.publish.git import Remote
    from agentsite.publish.nightly.schedules import Schedule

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

    _job_settings(config)
    holds_site(output := output.expanduser().absolute())
    daily = _schedule("build", ["build", f"--output={output}"], at, scheduler, config)
    _write(daily.files, force)
    _print_steps(_schedule_steps(daily))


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
    from agentsite.publish.git import find_remote
    from agentsite.publish.nightly import workflow
    from agentsite.publish.nightly.installation import COPY_FOLDER, find_installation
    from agentsite.publish.targets.repository import check_machine

    if project and everything:
        raise click.UsageError("Give --project or --all, not both.")
    settings = _job_settings(config)
    root, branch = workflow.find_clone(clone)
    remote = find_remote("origin", root)
    path = root / workflow.WORKFLOW
    # Another machine may have written it, and its owner may have edited it.
    is_kept = path.is_file() and not (force and install_from)
    if is_kept and workflow.is_encrypted(path) == public:
        if not force:
            now = "under a password" if public else "without a password, as --public does"
            raise click.ClickException(f"{path} publishes {now}. --force writes it anew.")
        is_kept = False
    installation = None if is_kept else find_installation(install_from, root)
    selection = ["--all"] if everything else _selection(settings, project)
    machine = check_machine(
        machine or settings.machine or _ask("A name for this machine", "--machine")
    )

    # The job reads the remote from the clone, so that a token in its URL stays out of the job.
    push = ["publish", "repo", f"--clone={root}", f"--branch={branch}", f"--machine={machine}"]
    push += [*selection, *["--public"] * public, "--yes"]
    daily = _schedule("push", push, at, scheduler, config)
    files = dict(daily.files)
    if installation:
        zone = _zone_name(settings)
        files[path] = workflow.render_workflow(installation, branch, zone, public)
    _write(files, force)
    if installation:
        workflow.copy_installation(installation, root)
        if installation.copies:
            click.echo(f"Copied agentsite to {short_path(root / COPY_FOLDER)}, for the workflow")
    else:
        click.echo(f"Kept {short_path(path)}")
    hosted = _workflow_steps(remote, branch, public) if installation else []
    _print_steps([*hosted, *_schedule_steps(daily)])


def _job_settings(config: Path | None) -> "Settings":
    """A job runs in the home folder, so the working folder's file has no say in it."""
    from contextlib import chdir

    from agentsite.config import FILE_NAME, load_settings

    config, local = config and config.absolute(), Path(FILE_NAME).absolute()
    if local.is_file() and local != config and Path.cwd() != Path.home():
        warn(f"The job will not read ./{FILE_NAME}, unless you pass --config {FILE_NAME}.")
    with chdir(Path.home()):
        return load_settings(config, {}, warn)


def _zone_name(settings: "Settings") -> str:
    """A runner's own zone is UTC, which would move sessions to other days."""
    from agentsite.analysis.days import find_zone

    name = getattr(find_zone(settings.timezone), "key", None)
    return name if name and name != "local" else "UTC"


def _selection(settings: "Settings", given: Sequence[str]) -> list[str]:
    """The options that select the projects which the user allows."""
    from agentsite.build.library import Scope, open_library
    from agentsite.readers.common.projects import matches

    with open_library(Scope(settings), TerminalReporter()) as library:
        sessions = [summary for summary in library.selected() if not summary.parent]
    counts = Counter(summary.project or "unknown" for summary in sessions)
    spellings = {*counts, *(summary.cwd for summary in sessions if summary.cwd)}
    for pattern in given:
        if not (pattern.strip() and matches(spellings, [pattern])):
            raise click.ClickException(
                f"No session is of the project {pattern!r}. `agentsite list` shows the projects."
            )
    # A chosen name must not be read as a glob, nor `~` as all of the home folder.
    chosen = given or [re.sub(r"[*?[~]", r"[\g<0>]", name) for name in _ask_projects(counts)]
    return [f"--project={name}" for name in chosen]


def _ask_projects(counts: Counter[str]) -> list[str]:
    if not counts:
        raise click.ClickException("Found no sessions. `agentsite sources` shows where it looked.")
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


def _schedule(
    name: str, arguments: list[str], at: datetime, scheduler: str | None, config: Path | None
) -> "Schedule":
    from agentsite.publish.nightly.schedules import SCHEDULERS, daily_job, usual_scheduler

    if config:
        arguments = [*arguments, f"--config={config.absolute()}"]
    return SCHEDULERS[scheduler or usual_scheduler()](daily_job(name, arguments, at.time()))


def _write(files: Mapping[Path, bytes], force: bool) -> None:
    """All of them, or none."""
    for path, data in files.items():
        if not force and path.exists() and path.read_bytes() != data:
            raise click.ClickException(f"{short_path(path)} exists. --force replaces it.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        click.echo(f"Wrote {short_path(path)}")


def _workflow_steps(remote: "Remote", branch: str, public: bool) -> list[tuple[str, str]]:
    from agentsite.publish.targets.pages import settings_page

    readers = "Anyone on the internet can read the site" if public else "The site needs a password"
    password = (
        "Store a long password. The workflow fails without it",
        "gh secret set AGENTSITE_PASSWORD",
    )
    commit = 'git add -f .github; git commit -m "Publish sessions" .github'
    return [
        (f"Choose GitHub Actions as the source of Pages. {readers}", settings_page(remote)),
        *[password] * (not public),
        ("Push the workflow, from the clone", f"{commit}; git push origin HEAD:{branch}"),
    ]


def _schedule_steps(daily: "Schedule") -> list[tuple[str, str]]:
    return [
        ("Enable the daily job", daily.enable),
        ("Run it once now", daily.run_now),
        ("To stop it later", daily.disable),
    ]


def _print_steps(steps: Sequence[tuple[str, str]]) -> None:
    click.echo("\nNothing is enabled yet.")
    for what, how in steps:
        click.echo(f"{what}:\n    {plain(how)}")
