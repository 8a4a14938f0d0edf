"""`hide` and `unhide`, and what other commands say of hidden sessions."""

import json

from tests.support.logs import ClaudeLog

KEPT = ClaudeLog("kept").turn("Plan the shop")
SECRET = ClaudeLog("secret").turn("Plan the party")


def test_hidden_sessions_leave_every_total_and_come_back(home):
    for log in (KEPT, SECRET, SECRET.subagent("a1").turn("Look")):
        log.write(home)
    page = home.site / "sessions" / f"claude-{SECRET.id}.html"
    home.run("hide", SECRET.id[:8])
    home.run("build")
    assert not page.exists()
    for name in ("cost.html", "sessions.html"):
        assert "agentsite unhide" in (home.site / name).read_text(encoding="utf-8")
    assert [row["id"] for row in home.sessions()] == [KEPT.id]
    assert len(home.sessions("--with-hidden")) == 3

    usage = home.run("usage", "--json")
    assert json.loads(usage.stdout)[0]["requests"] == 1
    assert "1 hidden session and 1 subagent (<$0.01)" in usage.stderr
    usage = home.run("usage", "--json", "--with-hidden")
    assert json.loads(usage.stdout)[0]["requests"] == 3
    assert "which the site leaves out" in usage.stderr

    listed = home.run("unhide").stdout
    assert "party" in listed
    assert "Plan the shop" not in listed
    home.run("unhide", SECRET.id[:8])
    home.run("build")
    assert page.exists()
    assert "agentsite unhide" not in (home.site / "cost.html").read_text(encoding="utf-8")


def test_unhiding_beats_an_edit_from_a_clock_that_runs_ahead(home):
    SECRET.write(home)
    edit = {"field": "hidden", "session": f"claude-{SECRET.id}", "at": 4e9, "value": True}
    file = home / "edits.json"
    file.write_text(json.dumps({"format": "agentsite-curation", "version": 1, "edits": [edit]}))
    home.run("import", file)
    home.run("unhide", SECRET.id)
    home.run("import", file)
    assert len(home.sessions()) == 1
