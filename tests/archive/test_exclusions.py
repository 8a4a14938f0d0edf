"""However an exclusion is spelt, it keeps out what it names, and no more."""

import sys
import unicodedata

import pytest

from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text


def titles(home, *arguments):
    return sorted(row["title"].split()[0] for row in home.sessions(*arguments))


def write(home, **folders):
    for title, folder in folders.items():
        ClaudeLog(title, str(folder)).turn(title).write(home)


def test_a_folder_relative_to_the_settings_file(home):
    work = home.work.resolve()
    write(home, near=work / "a/b", deep=work / "clients/north/api", kept=work / "shop/v2")
    (work / "agentsite.toml").write_text(
        'exclude.projects = ["./a", "clients/north"]\naliases = {"./shop" = "store"}'
    )
    assert [row["project"] for row in home.sessions()] == ["store"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_folder_named_through_a_link(home):
    (real := home.path.resolve() / "disk" / "clients").mkdir(parents=True)
    (home / "clients").symlink_to(real)
    write(home, secret=real / "north", kept="/work/shop")
    home.configure('exclude.projects = ["~/clients"]')
    assert titles(home) == ["kept"]


def test_accents_as_macos_stores_them(home):
    write(home, secret=unicodedata.normalize("NFD", "/work/café"), kept="/work/shop")
    home.configure('exclude.projects = ["Café"]')
    assert titles(home) == ["kept"]


def test_the_home_project_is_not_every_project_under_it(home):
    write(home, secret=home.path, kept=home / "shop")
    assert titles(home, "--project", "~") == ["secret"]
    home.configure('exclude.projects = ["~"]')
    assert titles(home) == ["kept"]


def test_a_folder_under_home_that_the_shell_has_expanded(home):
    write(home, secret=home / "clients" / "north", kept=home / "shop")
    assert titles(home, "--exclude-project", home / "clients") == ["kept"]


def test_a_repository_is_excluded_wherever_its_logs_are_read_from(home):
    for folder in (".git", "api"):
        (home / "payroll" / folder).mkdir(parents=True)
    write(home, secret=home / "payroll" / "api", kept="/work/shop")
    home.configure('exclude.projects = ["payroll"]\n[[sources]]\npath = "~/.claude"')
    assert titles(home) == titles(home, home / ".claude") == ["kept"]


def test_the_subagents_of_an_excluded_log(home):
    claude, codex = ClaudeLog().turn("Go"), CodexLog().turn("Go")
    paths = [claude.write(home), codex.write(home)]
    claude.subagent("a1").turn("helperword").write(home)
    CodexLog("child", parent_thread_id=codex.id).turn("helperword").write(home)
    ClaudeLog("gone").subagent("a2").turn("kept").write(home)
    home.configure(f"exclude.sources = ['{paths[0]}', '{paths[1]}']")
    assert titles(home) == ["kept"]
    assert not find_text(home.archive, ["helperword"])
