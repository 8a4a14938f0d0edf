"""The nightly route: machines push to one repository, and a runner with no logs publishes it."""

import json
import os
import plistlib
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

from agentsite.output.chunks import read_chunk
from agentsite.publish.targets.repository import Repository
from tests.support.cli import Home
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.publishing import (
    PASSWORD,
    TOKEN,
    bare_repository,
    clone,
    git,
    git_host,
    posix_only,
    run,
    stand_in_program,
    stand_in_server,
    write_two_projects,
)
from tests.support.site_text import find_text

pytestmark = posix_only

SOURCE = "https://example.com/octo/agentsite"
INIT = ("init", "nightly", "--scheduler", "launchd", "--install-from", SOURCE)
WORKFLOW = ".github/workflows/agentsite.yml"


@pytest.fixture
def remote(tmp_path):
    return bare_repository(tmp_path / "sessions.git")


def run_daily_job(home):
    """As launchd would: its own environment and folder, and no one to ask."""
    (path,) = home.path.rglob("*.plist")
    agent = plistlib.loads(path.read_bytes())
    environment = agent["EnvironmentVariables"] | {"HOME": str(home.path)}
    subprocess.run(
        agent["ProgramArguments"],
        env=environment,
        cwd=agent["WorkingDirectory"],
        stdin=subprocess.DEVNULL,
        check=True,
    )


def run_workflow(folder, remote, secret=""):
    """Its `run` steps, as a runner would. pip is a stand-in, as agentsite is installed already."""
    runner = Home(folder)
    clone(remote, runner.work)
    tools = stand_in_program(runner / "bin", "python", "import sys; print(sys.argv[1:])")
    stand_in_program(runner / "bin", "agentsite", "from agentsite.cli import main; main()")
    said = ""
    for step in (runner.work / WORKFLOW).read_text().split("\n      - ")[1:]:
        head, _, script = step.partition("run: |\n")
        variables = {
            name: secret if value == "${{ secrets.AGENTSITE_PASSWORD }}" else json.loads(value)
            for name, value in re.findall(r"(?m)^ +([A-Z_]+): (.*)", head)
        }
        finished = subprocess.run(
            ["bash", "-e", "-c", textwrap.dedent(script)],
            env=runner.environment() | tools | variables,
            cwd=runner.work,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        said += finished.stdout + finished.stderr
        if finished.returncode:
            return None, said
    return runner.work / "_site", said


def push_workflow(home):
    git(home.work, "add", ".github")
    git(home.work, "commit", "-m", "Publish sessions")
    git(home.work, "push", "origin", "HEAD:main")


def test_two_machines_and_a_runner_add_up(tmp_path, remote):
    laptop, desktop = Home(tmp_path / "the laptop's $HOME"), Home(tmp_path / "desktop")
    write_two_projects(laptop)
    parent = ClaudeLog("desk").turn("Paint the marmoset").shell("env", f"GH={TOKEN}")
    parent.write(desktop)
    parent.subagent("a1").turn("Mix the paint").write(desktop)
    CodexLog("desk", cwd="/work/docs").turn("Write it up").write(desktop)
    # A session that both machines have counts once.
    for home in (laptop, desktop):
        ClaudeLog("synced").turn("Oil the hinges").write(home)

    clone(remote, laptop.work)
    said = run(laptop, *INIT, "--public", input="9\n1\nlaptop\n")
    assert re.search(r"1 +2 +shop\n2 +1 +vault", said) and "numbers from 1 to 2" in said
    assert git(remote, "for-each-ref") == ""
    push_workflow(laptop)
    run_daily_job(laptop)
    clone(remote, desktop.work)
    assert "Kept" in run(desktop, *INIT, "--public", "--all", "--machine", "desktop")
    run_daily_job(desktop)

    site, said = run_workflow(tmp_path / "runner", remote)
    assert f"['-m', 'pip', 'install', 'git+{SOURCE}']" in said
    rows = json.loads(run(laptop, "list", "--json", "--project", "shop"))
    rows += json.loads(run(desktop, "list", "--json"))
    rows = {row["page"]: row for row in rows}.values()
    catalog = json.loads(read_chunk((site / "chunks" / "catalog.js").read_bytes()))
    assert len(catalog["key"]) == len(rows) == 5
    assert set(catalog["machine"]) == {"laptop", "desktop"}
    for column, field in (
        ("cost", "cost_usd"),
        ("prompts", "prompts"),
        ("toolCalls", "tool_calls"),
    ):
        assert sum(catalog[column]) == pytest.approx(sum(row[field] for row in rows), abs=1e-5)
        assert sum(catalog[column]) > 0
    assert find_text(site.parent, ["quokkas", TOKEN, "marmoset"]).keys() == {"marmoset"}


def test_the_workflow_fails_without_its_password(home, tmp_path, remote):
    write_two_projects(home)
    clone(remote, home.work)
    options = ("--project", "shop", "--machine", "laptop")
    assert "gh secret set AGENTSITE_PASSWORD" in run(home, *INIT, *options)
    push_workflow(home)
    run(home, "publish", "repo", *options, "--yes")
    site, said = run_workflow(tmp_path / "without", remote)
    assert site is None and "Add the repository secret" in said
    site, said = run_workflow(tmp_path / "with", remote, PASSWORD)
    assert (site / "index.html").is_file() and PASSWORD not in said
    assert find_text(site, ["zeppelin"]) == {}
    assert "publishes under a password" in run(home, *INIT, *options, "--public", fails=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--machine", "laptop"], "pass --project or --all"),
        (["--all"], "pass --machine"),
        (["--all", "--machine", "../up"], "letters, digits and hyphens"),
        (["--project", "shpo", "--machine", "laptop"], "No session is of the project"),
        (["--all", "--machine", "laptop", ".."], "is not in a git repository"),
    ],
)
def test_nothing_is_written_without_answers(home, remote, options, message):
    write_two_projects(home)
    clone(remote, home.work)
    assert message in run(home, *INIT, *options, input="", fails=True)
    assert os.listdir(home.work) == [".git"] and not list(home.path.rglob("*.plist"))


def test_a_push_removes_only_what_was_withdrawn(home, tmp_path, remote):
    def pushed():
        return {
            Path(name).stem for name in git(remote, "ls-tree", "-r", "--name-only", "main").split()
        }

    shop, vault = write_two_projects(home)
    push = ("publish", "repo", "--remote", remote, "--machine", "laptop", "--yes")
    run(home, *push, "--all")
    assert "up to date" in run(home, *push, "--all")
    assert git(remote, "rev-list", "--count", "main") == "1\n"
    replacement = Home(tmp_path / "new laptop")
    (new := ClaudeLog("new").turn("Start afresh")).write(replacement)
    run(replacement, *push, "--all")
    assert pushed() == {shop, vault, f"claude-{new.id}"}
    assert "up to date" in run(home, *push, "--project", "shop")
    run(home, "forget", shop, "--yes")
    # Even though nothing is left to select.
    assert "1 removed" in run(home, *push, "--project", "shop")
    assert pushed() == {vault, f"claude-{new.id}"}


@pytest.mark.parametrize("is_empty", [True, False])
def test_a_push_that_loses_a_race_is_made_again(home, tmp_path, remote, monkeypatch, is_empty):
    write_two_projects(home)
    other = clone(remote, tmp_path / "other")

    def push_from_elsewhere(name):
        (other / "sessions" / name).mkdir(parents=True)
        (other / "sessions" / name / "a.json").write_text("{}")
        git(other, "add", ".")
        git(other, "commit", "-m", name)
        git(other, "push", "origin", "HEAD:main")

    def commit_too_late(*arguments):
        monkeypatch.setattr(Repository, "_commit", commit)
        result = commit(*arguments)
        push_from_elsewhere("desktop")
        return result

    if not is_empty:
        push_from_elsewhere("earlier")
    commit = Repository._commit
    monkeypatch.setattr(Repository, "_commit", commit_too_late)
    run(home, "publish", "repo", "--remote", remote, "--machine", "laptop", "--all", "--yes")
    machines = git(remote, "ls-tree", "--name-only", "main:sessions").split()
    assert machines == ["desktop", *["earlier"] * (not is_empty), "laptop"]


def test_a_repository_that_anyone_can_read_is_refused(home, tmp_path, remote):
    write_two_projects(home)
    push = ("publish", "repo", "--machine", "laptop", "--all", "--yes", "--remote")
    with stand_in_server(git_host(tmp_path, None)) as address:
        assert "Anyone can read" in run(home, *push, f"{address}/sessions.git", fails=True)
        assert git(remote, "for-each-ref") == ""
        run(home, *push, f"{address}/sessions.git", "--public")
    with stand_in_server(git_host(tmp_path, "Basic bWU6cHc=")) as address:
        assert "up to date" in run(home, *push, address.replace("//", "//me:pw@") + "/sessions.git")
