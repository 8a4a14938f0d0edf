import subprocess

import pytest

from agentsite.readers.common.projects import matches, place_of
from tests.support.logs import ClaudeLog


@pytest.mark.parametrize(
    ("cwd", "remote", "project", "worktree"),
    [
        ("/home/demo/shop/", None, "shop", None),
        ("C:\\Users\\demo\\git\\shop", None, "shop", None),
        ("/home/demo/shop/.claude/worktrees/fix/src", None, "shop", "fix"),
        ("C:\\code\\shop\\.worktrees\\fix", None, "shop", "fix"),
        ("/code/shop-worktrees/fix", None, "shop", "fix"),
        ("/home/demo/.codex/worktrees/a1b2/shop", None, "shop", "a1b2"),
        ("/code/shop/packages/web", "Shop", "shop", None),
        ("/code/shop-issue-9", "shop", "shop", None),
        ("/Users/demo", "demo", "~", None),
        (None, None, None, None),
    ],
)
def test_project_of_a_folder(cwd, remote, project, worktree):
    place = place_of(cwd, remote, None, {})
    assert (place.project, place.worktree) == (project, worktree)


@pytest.mark.parametrize(
    "key", ["shop-v1", "SHOP-*", "/code/shop-v1", "/code", "\\code\\shop-v1\\"]
)
def test_an_alias_matches_a_name_a_glob_or_a_folder(key):
    assert place_of("/code/shop-v1", None, None, {key: "shop"}).project == "shop"


def test_a_name_does_not_match_a_longer_one():
    assert not matches(["shopping", "/code/shopping"], ["shop", "/code/shop"])


def test_a_real_worktree_folds_into_its_repository_even_once_it_is_gone(home):
    repository, worktree = home / "code" / "shop", home / "elsewhere" / "hotfix"
    (repository / "src").mkdir(parents=True)
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]

    def git(*arguments):
        subprocess.run(
            ["git", *identity, *arguments], cwd=repository, check=True, capture_output=True
        )

    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    git("worktree", "add", worktree)
    ClaudeLog("a", str(worktree)).turn("Go").write(home)
    ClaudeLog("b", str(repository / "src")).turn("Go").write(home)
    assert [row["project"] for row in home.sessions()] == ["shop", "shop"]
    git("worktree", "remove", worktree)
    ClaudeLog("a", str(worktree)).turn("Go").turn("More").write(home)
    assert [row["project"] for row in home.sessions()] == ["shop", "shop"]
