"""`agentsite build` as a user runs it."""

import os
import sys

import pytest
from bs4 import BeautifulSoup

from agentsite.build.plan import FamilyPlan
from agentsite.render.session import SessionRenderer
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text
from tests.support.sites import site_files


@pytest.fixture
def two_sessions(home):
    logs = (
        ClaudeLog("a").turn("About walnuts"),
        CodexLog("b", cwd="/work/blog").turn("About hazels"),
    )
    return [log.write(home) for log in logs]


def test_a_first_run_says_where_it_looked_and_builds_the_demo(home):
    result = home.run("build")
    assert os.path.join(".claude", "projects") in result.stdout
    assert "demo" in (home.site / "index.html").read_text(encoding="utf-8").lower()
    assert not home.archive.exists()


def test_the_demo_gives_way_to_real_logs(home):
    home.run("build")
    log = ClaudeLog().turn("Go")
    log.write(home)
    home.run("build")
    assert [page.stem for page in home.site.glob("sessions/*")] == [f"claude-{log.id}"]


def test_otherwise_finding_nothing_is_an_error_that_changes_nothing(home):
    (home / "empty").mkdir()
    assert "Found no sessions" in home.run("build", home / "empty", fails=True).stderr
    assert "does not exist" in home.run("build", "missing", fails=True).stderr
    titles = ClaudeLog().raw({"type": "summary", "summary": "x" * 99_000, "leafUuid": "u"})
    home.run("build", titles.write_to(home / "titles.jsonl"), fails=True)
    assert not home.site.exists()
    home.run("build", ClaudeLog().turn("Go").write_to(home / "log.jsonl"))
    before = site_files(home.site)
    assert "left as it was" in home.run("build", fails=True).stderr
    home.run("build", home / "log.jsonl", "--project", "other", fails=True)
    assert site_files(home.site) == before
    home.configure('sources = [{path = "~/empty"}]')
    home.run("build", "-o", "other", fails=True)


@pytest.mark.parametrize("way", ["forget", "hide", "exclude"])
def test_withdrawing_the_last_session_empties_the_site(home, way):
    log = ClaudeLog().turn("Zanzibar")
    log.write(home)
    home.run("build")
    if way == "exclude":
        home.configure('exclude.projects = ["shop"]')
    else:
        home.run(way, log.id, input="y")
    assert "0 sessions" in home.run("build").stdout
    assert not find_text(home.site, ["zanzibar"])
    assert "Every session" in home.run("build", fails=True).stderr


def test_a_folder_that_is_not_ours_is_refused(home, two_sessions):
    home.site.mkdir()
    (home.site / "index.html").write_text("mine")
    assert "not made by agentsite" in home.run("build", fails=True).stderr
    assert site_files(home.site) == {"index.html": b"mine"}


def test_stale_files_go_and_foreign_files_stay(home, two_sessions):
    home.run("build")
    foreign = [home.site / "CNAME", home.site / "sessions" / "notes.html"]
    for path in foreign:
        path.write_text("mine")
    home.run("build", "--agent", "Codex")
    assert [path.read_text() for path in foreign] == ["mine", "mine"]
    assert not find_text(home.site, ["walnuts"])
    assert (home.site / ".gitignore").read_text().endswith("\n*\n")


def test_a_foreign_file_is_not_overwritten(home, two_sessions):
    home.run("build")
    log = ClaudeLog("new").turn("Go")
    log.write(home)
    (taken := home.site / "sessions" / f"claude-{log.id}.html").write_text("mine")
    assert taken.name in home.run("build", fails=True).stderr
    assert taken.read_text() == "mine"


def test_a_manifest_cannot_name_files_outside_the_site(home, two_sessions):
    home.run("build")
    (outside := home.work / "precious.txt").write_text("mine")
    with (home.site / ".agentsite" / "manifest.txt").open("a") as manifest:
        manifest.write(f"../precious.txt\n{outside}\nsessions/../../precious.txt\n")
    home.run("build")
    assert outside.exists()


def test_damage_is_named_badged_and_fails_only_a_strict_build(home, two_sessions):
    first, second = two_sessions[0].read_bytes().splitlines(keepends=True)
    two_sessions[0].write_bytes(first + b'{"type": "user", "mess\n' + b"\0\0" + second)
    two_sessions[0].with_name("binary.jsonl").write_bytes(b"\x89PNG\xff\n")
    two_sessions[1].with_name("rollout-cut.jsonl.zst").write_bytes(b"(\xb5/\xfd cut")
    errors = home.run("build").stderr
    name = two_sessions[0].name
    assert all(
        each in errors for each in (f"{name}:2", f"{name}:3", "binary.jsonl:1", "cut.jsonl.zst")
    )
    page = home.site / "sessions" / f"claude-{two_sessions[0].stem}.html"
    shown = BeautifulSoup(page.read_bytes(), "html.parser").get_text()
    assert all(each in shown for each in ("walnuts", "Done.", "could not be read"))
    assert find_text(home.site, ["hazels"])
    assert "--strict" in home.run("build", "--strict", fails=True).stderr


def test_damage_is_named_by_a_path_that_opens(library):
    path = ClaudeLog(cwd="/home/someone/shop").turn("Go").write(library.home)
    path.write_bytes(path.read_bytes() + b"damage\n")
    assert [(each.file, each.line) for each in library.build().problems] == [(str(path), 3)]
    assert not find_text(library.home.site, ["home-someone"])


def test_a_fault_in_one_log_does_not_hide_its_family(library, monkeypatch):
    parent = ClaudeLog().turn("Go")
    parent.write(library.home), parent.subagent("bad").turn("Trips").write(library.home)
    read = FamilyPlan.read

    def tripping(plan, *arguments):
        assert not any(entry.head.parent_id for entry in plan.entries), "log text"
        return read(plan, *arguments)

    monkeypatch.setattr(FamilyPlan, "read", tripping)
    report = library.build()
    assert [summary.id for summary in report.summaries] == [parent.id]
    [problem] = report.problems
    assert problem.file.endswith("agent-bad.jsonl")
    assert "log text" not in problem.message


def test_an_id_in_a_log_never_chooses_a_file(home):
    home.run("build", CodexLog(id="../../../escape").turn("Go").write_to(home / "log.jsonl"))
    assert not list(home.path.parent.rglob("*escape*"))
    assert len(list(home.site.glob("sessions/*.html"))) == 1


def test_names_that_are_not_ascii(home):
    ClaudeLog(cwd="/work/商店").turn("Größe \ud83d").write_to(home / "päth 日本" / "lög.jsonl")
    home.run("build", home / "päth 日本", "-o", "sïte", "--strict")
    assert find_text(home.work / "sïte", ["Größe \ufffd", "商店"]).keys() == {
        "Größe \ufffd",
        "商店",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_a_file_name_that_is_not_utf8_does_not_stop_the_build(home, two_sessions):
    ClaudeLog("odd").turn("Go").write_to(two_sessions[0].with_name(os.fsdecode(b"caf\xe9.jsonl")))
    assert "UTF-8" in home.run("build").stderr
    assert find_text(home.site, ["walnuts"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(home):
    import pty

    for name in range(60):
        ClaudeLog(name).turn("Go").write(home)
    ours, theirs = pty.openpty()
    with home.start("build", stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"Building" not in shown:
            shown += os.read(ours, 4096)
        os.set_blocking(ours, False)
        process.communicate()
    assert b"100%" in shown
    assert home.run("build", "-o", "again").stderr == ""


def test_a_fault_while_writing_pages_does_not_stop_the_build(library, monkeypatch):
    parent = ClaudeLog().prompt("Go").call("Agent", {"prompt": "Trips"}).result("Seen")
    parent.write(library.home), parent.subagent("bad").turn("Trips").write(library.home)
    render = SessionRenderer.render

    def tripping(renderer, sessions, *arguments):
        render(renderer, sessions, *arguments)
        assert not any(session.parent for session in sessions)

    monkeypatch.setattr(SessionRenderer, "render", tripping)
    report = library.build()
    assert ([summary.id for summary in report.summaries], len(report.problems)) == ([parent.id], 1)
    assert site_files(library.home.site).keys() == report.files.keys()
