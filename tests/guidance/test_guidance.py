"""Instruction files, memory, skills and permission rules on a project's page."""

import json
import os
import re
import sys

import pytest
from bs4 import BeautifulSoup

from agentsite.build.library import Scope
from agentsite.build.reporter import Reporter
from agentsite.build.site import build_site
from agentsite.config import Settings
from agentsite.guidance.read import LARGEST_FILE
from agentsite.render.projects import project_page
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def panels(site):
    page = BeautifulSoup((site / project_page("shop")).read_bytes(), "html.parser")
    assert not page.select(".guidance :is(script, img)")
    return {each.h3.text: each.get_text(" ") for each in page.select(".guidance > .panel")}


@pytest.fixture
def shop(home):
    folder = home / "code" / "shop"
    (folder / ".git").mkdir(parents=True)
    (folder / "src").mkdir()
    put(
        folder / "CLAUDE.md",
        f"# Rules\nPrefer quinces. {TOKEN} ann@mail.example.io <script>x</script>",
    )
    put(home / ".claude" / "CLAUDE.md", "Always mention medlars.")
    return folder


@pytest.fixture
def log(shop):
    return ClaudeLog(cwd=str(shop)).turn("Go")


def test_the_page_has_the_projects_files_and_its_agents_global_ones(library, home, shop):
    ClaudeLog(cwd=str(shop / "src")).turn("Go").write(home)
    CodexLog(cwd="/work/blog").turn("Go").write(home)
    put(home / ".codex" / "AGENTS.md", "Not an agent of this project.")
    put(shop / "AGENTS.md", "Prefer damsons.")
    put(shop / "NOTES.md", "unlisted")
    memory = home / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(shop)) / "memory"
    put(memory / "MEMORY.md", "- Ports are in use")
    put(
        shop / ".claude/skills/ship/SKILL.md",
        "---\ndescription: >\n  Cut a\n  release\n---\nunlisted",
    )
    rules = {"allow": ["Bash(make:*)", {"a": "unlisted"}], "other": "unlisted"}
    put(
        shop / ".claude/settings.json", json.dumps({"permissions": rules, "env": {"A": "unlisted"}})
    )
    put(shop / ".claude/settings.local.json", "{ unlisted")
    put(shop / ".codex/config.toml", 'sandbox_mode = "read-only"\n[mcp_servers.a]\nb = "unlisted"')
    library.build()
    own, beside = (shown := panels(home.site)).values()
    assert list(shown) == ["This project", "Claude Code, in every project"]
    for words in (
        "quinces",
        "[REDACTED:",
        "<script>",
        "damsons",
        "Ports are",
        "ship Cut a release",
    ):
        assert words in own
    for words in ("Bash(make:*)", "read-only", "Could not be read"):
        assert words in own
    assert "medlars" in beside
    assert "unlisted" not in own
    assert not find_text(home.site, [TOKEN])


def test_a_change_reaches_the_site_and_touches_no_session(library, home, shop, log):
    log.write(home)
    library.build()
    put(shop / "CLAUDE.md", "Prefer sloes.")
    put(home / ".claude/skills/new/SKILL.md", "")
    assert library.build().rebuilt == 0
    own, beside = panels(home.site).values()
    assert "sloes" in own and "new" in beside
    (shop / "CLAUDE.md").unlink()
    library.build()
    assert "This project" not in panels(home.site)


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_links_are_followed_only_to_fixed_names_inside_the_project(library, home, shop, log):
    log.write(home)
    put(home / "outside/CLAUDE.md", "private")
    put(home / "outside/skills/private/SKILL.md", "")
    put(shop / ".env", "private")
    (shop / ".claude").symlink_to(home / "outside")
    (shop / "CLAUDE.local.md").symlink_to(".env")
    (shop / "AGENTS.md").symlink_to("CLAUDE.md")
    os.mkfifo(shop / "AGENTS.override.md")
    put(shop / "GEMINI.md", "private " * (LARGEST_FILE // 7))
    library.build()
    own = panels(home.site)["This project"]
    assert "private" not in own
    assert "CLAUDE.md, AGENTS.md" in own
    assert (own.count("quinces"), own.count("not followed"), own.count("Too large")) == (1, 2, 1)


def test_nothing_is_read_for_a_log_given_by_path(library, home, log):
    build_site(Scope(Settings(), [log.write(home)], jobs=1), home.site, Reporter())
    assert panels(home.site) == {}


@pytest.mark.parametrize("way", ["import", "source"])
def test_nothing_is_read_for_a_log_from_elsewhere(home, log, way):
    ClaudeLog("local", "/work/blog").turn("Go").write(home)
    if way == "import":
        home.run("import", log.write_to(home / "received.jsonl"))
    else:
        home.configure(f"[[sources]]\npath = '{log.write(home).parent}'\nmachine = 'laptop'")
    home.run("build")
    assert panels(home.site) == {}


def test_sharing_leaves_them_out_unless_asked_and_then_masks_more(home, shop, log):
    log.write(home)
    ClaudeLog("other", str(home / "vault")).turn("Go").write(home)
    put(home / "vault" / "CLAUDE.md", "unselected")
    home.configure("[redact]\nenabled = false")
    publish = ("publish", "dir", "--yes", "--project", "shop")
    home.run(*publish)
    assert not find_text(home.work / "published", ["quinces", "medlars"])
    home.run(*publish, "--with-instructions")
    exported = home.run("export", log.id, "--with-instructions", "-o", "one.html")
    assert "github" in (exported.stdout + exported.stderr).lower()
    assert not find_text(home.work / "published", [TOKEN, "ann@", "unselected"])
    for text in (str(panels(home.work / "published")), (home.work / "one.html").read_text("utf-8")):
        assert "quinces" in text and "medlars" in text
        assert TOKEN not in text and "ann@" not in text
