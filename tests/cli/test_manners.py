"""What every command has in common."""

import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from agentsite.cli import main
from tests.support.logs import ClaudeLog


def commands(group=main, path=()):
    yield path
    context = click.Context(group)
    for name in group.list_commands(context) if isinstance(group, click.Group) else ():
        yield from commands(group.get_command(context, name), (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_help_has_an_example(path):
    shown = CliRunner().invoke(main, [*path, "--help"], prog_name="agentsite").output
    assert " ".join(["agentsite", *path]) in shown.partition("Example")[2]


def test_shell_completion(home):
    asked = {
        "_AGENTSITE_COMPLETE": "bash_complete",
        "COMP_WORDS": "agentsite build --str",
        "COMP_CWORD": "2",
    }
    assert home.run(env=asked).stdout.split() == ["plain,--strict"]


@pytest.mark.parametrize("command", ["list", "list --json", "search Go", "usage"])
def test_a_closed_pipe_ends_a_command_quietly(home, command):
    ClaudeLog().turn("Go").write(home)
    with home.start(*command.split(), stdin=subprocess.DEVNULL) as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('redact.patterns = ["("]', "("),
        ('timezone = "Mars/Base"', "Mars/Base"),
        ('theme = "absent"', "absent"),
        ('archive = "~/work/file"', "file"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_no_site(home, settings, cause):
    ClaudeLog().turn("Go").write(home)
    (home.work / "file").touch()
    home.configure(settings)
    assert cause in home.run("build", fails=True).stderr
    assert not home.site.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_terminated_command_leaves_no_copy_of_the_logs(home):
    log = ClaudeLog().turn("Go").write_to(home / "log.jsonl")
    with home.start("serve", log, "--port", 0) as process:
        next(line for line in process.stdout if "Serving" in line)
        assert list(home.temporary.iterdir())
        process.terminate()
    assert not list(home.temporary.iterdir())


def test_a_pattern_is_not_matched_against_files(home):
    ClaudeLog(cwd="/work/client-north").turn("Go").write(home)
    (home.work / "client-notes.txt").touch()
    assert home.sessions("--exclude-project", "client-*") == []


@pytest.mark.skipif(sys.platform != "win32", reason="other systems' shells do this")
def test_windows_paths_may_have_wildcards_and_a_tilde(home):
    for name in "ab":
        ClaudeLog(name).turn("Go").write_to(home / f"{name}.jsonl")
    assert len(home.sessions("~/*.jsonl")) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_refused(home, no_color, coloured):
    ClaudeLog().turn("Find the quince").write(home)
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as output:
        home.start("search", "quince", stdout=output, env={"NO_COLOR": no_color}).communicate()
        printed = b""
        while printed.count(b"quince") < 2:  # the title, then the hit
            printed += shown.read(4096)
    assert (b"\x1b[" in printed) == coloured
