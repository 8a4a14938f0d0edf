"""`agentsite publish`"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from agentsite.cli.options import Command, language_option, with_scope
from agentsite.cli.sharing import ask_password, encrypt_option, from_option, with_contents
from agentsite.cli.terminal import TerminalReporter, plain

if TYPE_CHECKING:
    from agentsite.build.library import Scope
    from agentsite.config import Settings
    from agentsite.publish.contents import Contents
    from agentsite.publish.source import Report
    from agentsite.publish.targets.target import Staged, Target

_OPTIONS = [
    click.option("--all", "everything", is_flag=True, help="Every session that is not hidden."),
    click.option("-y", "--yes", is_flag=True, help="Do not ask first. The scan still runs."),
    click.option("--dry-run", is_flag=True, help="Build, scan and report, and send nothing."),
    from_option,
]
remote_option = click.option(
    "--remote", default="origin", show_default=True, metavar="NAME|URL",
    help="A remote of the repository that you are in, or a repository's URL or path.",
)  # fmt: skip
machine_option = click.option(
    "--machine", metavar="NAME", help="What readers know this machine as. [default: from settings]"
)


@click.group("publish", short_help="Make a site for other people, and send it somewhere.")
def command() -> None:
    """Build a separate site from the sessions that you select. Your own site is never sent.

    Secrets, e-mail addresses, and user and host names are masked. The finished files are scanned,
    and you are shown what goes where before anything does.

    \b
    Examples:
      agentsite publish gist --session latest
      agentsite publish pages --project shop --since 30d --encrypt
      agentsite publish zip --all -o sessions.zip
    """


def _publishing(make_target: Callable[..., "Target"]) -> Command:
    """Turn a function of the settings and a target's own options into the whole command."""

    @functools.wraps(make_target)
    def run(
        scope: "Scope",
        contents: "Contents",
        everything: bool,
        yes: bool,
        dry_run: bool,
        encrypt: bool = False,
        **own: Any,
    ) -> None:
        from agentsite.cli.confirmation import confirm, print_plan

        def review(staged: "Staged", report: "Report") -> None:
            print_plan(target, staged, report, contents, scope.settings, encrypt)
            if not (yes or dry_run):
                confirm()

        _check_selection(scope, everything)
        target = make_target(scope.settings, **own)
        password = ask_password() if encrypt else None
        for line in target.publish(scope, contents, TerminalReporter(), password, review, dry_run):
            click.echo(plain(line))

    whole = with_contents(language_option(with_scope()(run)))
    for option in reversed(_OPTIONS):
        whole = option(whole)
    return whole


def _check_selection(scope: "Scope", everything: bool) -> None:
    chosen = scope.selection
    if not all(name.strip() for name in (*chosen.projects, *chosen.sessions)):
        raise click.UsageError("--project and --session cannot be empty.")
    # What is left after an exclusion is nearly everything.
    if not (everything or replace(chosen, excluded_projects=())):
        raise click.UsageError(
            "Say what to publish: --session, --project, --agent, --since or --until, or else --all."
        )


@command.command("dir", short_help="A folder for any static host.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), default="published", show_default=True,
    metavar="DIR",
)  # fmt: skip
@encrypt_option
@_publishing
def to_folder(settings: "Settings", output: Path) -> "Target":
    """Write the site to a folder that is empty, or that was published to before.

    \b
    Example:
      agentsite publish dir --project shop -o published
    """
    from agentsite.publish.targets.folder import Folder

    return Folder(output.expanduser())


@command.command("zip", short_help="An archive that works offline once unpacked.")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), default="sessions.zip", show_default=True,
    metavar="FILE",
)  # fmt: skip
@encrypt_option
@_publishing
def to_zip(settings: "Settings", output: Path) -> "Target":
    """Write the site as a zip file. Its reader unpacks it and opens index.html.

    \b
    Example:
      agentsite publish zip --all -o sessions.zip
    """
    from agentsite.publish.targets.zip_file import ZipFile

    return ZipFile(output.expanduser())


@command.command("pages", short_help="A branch for GitHub Pages.")
@remote_option
@click.option("--branch", default="gh-pages", show_default=True, metavar="NAME")
@encrypt_option
@_publishing
def to_pages(settings: "Settings", remote: str, branch: str) -> "Target":
    """Push the site to a branch as its only commit. Your working tree is not touched.

    A Pages site is public even if its repository is private, so consider --encrypt.

    \b
    Example:
      agentsite publish pages --project shop --since 30d --encrypt
    """
    from agentsite.publish.targets.pages import Pages

    return Pages(remote, branch)


@command.command("netlify", short_help="A Netlify site, through Netlify's CLI.")
@click.option(
    "--site", envvar="NETLIFY_SITE_ID", metavar="NAME|ID", help="[default: NETLIFY_SITE_ID]"
)
@encrypt_option
@_publishing
def to_netlify(settings: "Settings", site: str | None) -> "Target":
    """Deploy to a Netlify site. Run `netlify login` first, or set NETLIFY_AUTH_TOKEN.

    \b
    Example:
      agentsite publish netlify --site my-sessions --project shop
    """
    from agentsite.publish.targets.netlify import Netlify

    return Netlify(site)


@command.command("gist", short_help="One HTML file in a secret gist.")
@click.option("--public", is_flag=True, help="List the gist on your profile and in searches.")
@encrypt_option
@_publishing
def to_gist(settings: "Settings", public: bool) -> "Target":
    """Make a gist of one HTML file, with the token in GH_TOKEN or GITHUB_TOKEN, or through `gh`.

    \b
    Example:
      agentsite publish gist --session latest
    """
    from agentsite.publish.targets.gist import Gist

    return Gist(public)


@command.command("repo", short_help="Portable sessions, in a private git repository.")
@remote_option
@click.option(
    "--clone", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".",
    metavar="DIR", help="The clone that names the remote. It is only read. [default: this folder]",
)  # fmt: skip
@click.option("--branch", metavar="NAME", help="[default: the repository's own]")
@machine_option
@click.option("--public", is_flag=True, help="Push even if anyone can read the repository.")
@_publishing
def to_repository(
    settings: "Settings",
    remote: str,
    clone: Path,
    branch: str | None,
    machine: str | None,
    public: bool,
) -> "Target":
    """Commit portable sessions to sessions/MACHINE/ and push them, from a scratch clone.

    This is what the schedule of `agentsite init nightly` runs.

    \b
    Example:
      agentsite publish repo --machine laptop --project shop
    """
    from agentsite.publish.git import find_remote
    from agentsite.publish.targets.repository import Repository

    return Repository(find_remote(remote, clone), branch, machine or settings.machine, public)
