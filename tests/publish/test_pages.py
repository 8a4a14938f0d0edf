"""`publish pages`, against bare repositories on disk and behind a local HTTP server."""

import base64
import subprocess

import pytest
from playwright.sync_api import expect

from agentsite.publish.git import Remote
from agentsite.publish.targets import pages
from tests.support.browser import visit
from tests.support.publishing import (
    TOKEN,
    bare_repository,
    clone,
    git,
    git_host,
    run,
    stand_in_server,
    write_two_projects,
)
from tests.support.site_text import find_text
from tests.support.sites import site_files

PUBLISH = ("publish", "pages", "--yes")


@pytest.fixture
def remote(home, tmp_path):
    """The home's working folder is a clone of it, with one commit on main."""
    write_two_projects(home)
    clone(remote := bare_repository(tmp_path / "remote.git"), home.work)
    commit(home.work, "app.py")
    return remote


def commit(folder, name, text="mine\n"):
    (folder / name).write_text(text)
    git(folder, "add", name)
    git(folder, "commit", "-m", f"Add {name}")
    git(folder, "push", "origin", "HEAD")


def test_the_branch_is_served_under_a_sub_path_and_searched(
    home, remote, tmp_path, page, serve_folder
):
    (home.work / "app.py").write_text("unsaved work")
    (home.path / "ignored").write_text("*.js\nvendor/\n")
    (home.path / ".gitconfig").write_text("[core]\nexcludesFile = ~/ignored\nautocrlf = true\n")
    before = site_files(home.work)
    # As in a git hook.
    said = run(home, *PUBLISH, "--all", env={"GIT_DIR": str(home.work / ".git")})
    assert "public even if its repository is private" in said
    assert site_files(home.work) == before
    site = clone(remote, tmp_path / "site", "gh-pages")
    assert (site / ".nojekyll").is_file() and not (site / ".gitignore").exists()
    assert git(site, "log", "--format=%an %ae") == "agentsite agentsite@localhost\n"
    visit(page, serve_folder(site) + "search.html?q=quokkas")
    page.locator("a[data-result]").first.click()
    expect(page.locator("#s0")).to_contain_text("Count the quokkas")


def test_removed_sessions_leave_the_history_and_the_domain_stays(home, remote, tmp_path):
    run(home, *PUBLISH, "--all")
    commit(clone(remote, tmp_path / "first", "gh-pages"), "CNAME", "sessions.example.com\n")
    run(home, *PUBLISH, "--project", "shop")
    run(home, *PUBLISH, "--project", "shop")
    site = clone(remote, tmp_path / "site", "gh-pages")
    assert git(site, "rev-list", "--count", "HEAD") == "1\n"
    assert find_text(site / "chunks", ["quokkas", "zeppelin"]).keys() == {"zeppelin"}
    assert (site / "CNAME").read_text() == "sessions.example.com\n"


def test_a_branch_that_is_not_ours_stays(home, remote, tmp_path):
    run(home, *PUBLISH, "--all")
    commit(clone(remote, tmp_path / "site", "gh-pages"), "about.html")
    before = git(remote, "show-ref")
    assert "commits that agentsite did not make" in run(home, *PUBLISH, "--all", fails=True)
    assert "was not published by" in run(home, *PUBLISH, "--all", "--branch", "main", fails=True)
    assert git(remote, "show-ref") == before


def test_a_branch_that_appears_meanwhile_stays(home, remote, monkeypatch):
    def confirm(*_):
        git(home.work, "push", "origin", "main:gh-pages")
        return True

    monkeypatch.setattr("click.confirm", confirm)
    assert "changed the branch meanwhile" in run(home, "publish", "pages", "--all", fails=True)
    assert git(remote, "rev-parse", "gh-pages") == git(remote, "rev-parse", "main")


@pytest.mark.parametrize("limit", ["SITE_LIMIT", "FILE_LIMIT"])
def test_limits_are_checked_first(home, remote, monkeypatch, limit):
    monkeypatch.setattr(pages, limit, 50_000)
    said = run(home, *PUBLISH, "--all", fails=True)
    assert "up to 50 kB" in said and "--detail conversation" in said
    assert "gh-pages" not in git(remote, "branch")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--remote", "upstream"], "has no git remote 'upstream'"),
        (["--remote=--upload-pack=x"], "neither a URL nor a path"),
        (["--branch", "a..b"], "cannot be the name of a branch"),
        (["--remote", ".."], "`git ls-remote` failed"),
    ],
)
def test_bad_remotes_and_branches(home, remote, options, message):
    assert message in run(home, *PUBLISH, "--all", *options, fails=True)


def test_tokens_reach_the_host_and_nothing_else(home, remote, tmp_path, monkeypatch):
    commands, start = [], subprocess.Popen.__init__

    def watch(process, command, *arguments, **options):
        commands.append(str(command))
        start(process, command, *arguments, **options)

    encoded = base64.b64encode(f"tester:{TOKEN}".encode()).decode()
    git(home.work, "config", "http.postBuffer", "50000000")  # the stand-in reads no chunked body
    quiet = {"GIT_TERMINAL_PROMPT": "0", "GIT_TRACE": str(tmp_path / "trace")}
    with stand_in_server(git_host(tmp_path, f"Basic {encoded}")) as address:
        url = address.replace("//", f"//tester:{TOKEN}@") + "/remote.git"
        git(home.work, "remote", "add", "right", url)
        git(home.work, "remote", "add", "wrong", url.replace("tester", "nobody"))
        git(home.work, "remote", "add", "plain", f"{address}/remote.git")
        with monkeypatch.context() as patch:
            patch.setattr(subprocess.Popen, "__init__", watch)
            said = run(home, *PUBLISH, "--all", "--remote", "right", env=quiet)
            said += run(home, *PUBLISH, "--all", "--remote", "wrong", env=quiet, fails=True)
        # As actions/checkout leaves a clone.
        git(home.work, "config", f"http.{address}/.extraheader", f"Authorization: Basic {encoded}")
        said += run(home, *PUBLISH, "--all", "--remote", "plain", env=quiet)
    assert "gh-pages" in git(remote, "branch")
    seen = said + "".join(commands) + (tmp_path / "trace").read_text()
    assert "remote-http" in seen and TOKEN not in seen and encoded not in seen


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("git@github.com:Octo/notes.git", "https://octo.github.io/notes/"),
        ("ssh://git@github.com/octo/my.notes", "https://octo.github.io/my.notes/"),
        ("https://github.com/octo/octo.github.io.git", "https://octo.github.io/"),
        ("https://example.com/github.com/octo/notes", None),
    ],
)
def test_the_address_of_the_site(url, address):
    assert pages.site_address(Remote(url), "") == address
    assert pages.site_address(Remote(url), "example.org\n") == (address and "https://example.org/")
