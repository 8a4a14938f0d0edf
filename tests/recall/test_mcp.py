"""The server, through the SDK's own client."""

import json
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from agentsite.build.library import Scope
from agentsite.curation import Curation, Hide, Star, write_curation
from agentsite.mcp.replies import PAGE_BYTES
from agentsite.mcp.server import make_server
from tests.support.logs import START, ClaudeLog, CodexLog

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PARAMETERS = {
    "search_sessions": "query session_id project date_from date_to sort limit cursor "
    "include_active",
    "list_sessions": "project agent machine date_from date_to active_since include_one_shot "
    "include_automated labels pr limit cursor",
    "get_session_overview": "session_id",
    "get_messages": "session_id from direction limit around before after roles "
    "max_chars_per_message expected_revision body_cursor",
    "search_content": "pattern mode scope project agent session_id git_branch current_session_id "
    "date_from date_to limit cursor activity_cutoff include_active include_one_shot "
    "include_automated context",
    "get_usage_summary": "from to project agent machine",
}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connected(server):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as c:
        yield Agent(portal, c)


@pytest.fixture
def ask(library):
    with connected(make_server(lambda: Scope(library.settings, jobs=1))) as agent:
        yield agent


@pytest.fixture
def shop(home):
    log = ClaudeLog("shop").prompt("Why does the webhook retry?")
    log.shell("pytest -x", f"KeyError: 'idempotency' {SECRET}", error=True).reply(
        "A key is missing."
    )
    log.add("pr-link", prUrl="https://github.com/acme/shop/pull/12")
    log.turn("Fix it", "Fixed the webhook.").write(home)
    log.subagent("a1").turn("Look at the webhook tests", "They pass.").write(home)
    later = CodexLog("blog", "/work/blog", START + timedelta(3)).prompt("Publish the post")
    later.shell("cat notes", "a webhook is mentioned").reply("Published.").write(home)
    return log


def ids(rows):
    return [row["session_id"] for row in rows]


def ordinals(reply):
    return [message["ordinal"] for message in reply["messages"]]


def test_the_real_command_sees_new_logs_and_settings_and_leaves_the_archive_free(home, shop):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "agentsite", "mcp"],
        env=home.environment(),
        cwd=home.work,
    )
    with connected(command) as ask:
        tools = ask.portal.call(ask.client.list_tools).tools
        assert {t.name: " ".join(t.input_schema["properties"]) for t in tools} == PARAMETERS
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert ask("search_content", pattern="marmalade")["matches"] == []
        ClaudeLog("new").turn("Add marmalade").write(home)
        assert "Waiting" not in home.run("list").stderr
        assert ask("search_content", pattern="marmalade")["matches"][0]["location"] == "prompt"
        home.configure('[redact]\npatterns = ["marmalade"]')
        assert ask("search_content", pattern="marmalade")["matches"] == []
    assert not home.site.exists()


def test_without_the_sdk_it_says_what_to_install(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mcp'] = None")
    result = home.run("mcp", fails=True, env={"PYTHONPATH": str(tmp_path)})
    assert "agentsite[mcp]" in result.stderr


def test_sessions_are_ranked_and_paged(ask, shop):
    first = ask("search_sessions", query="webhook", limit=2)
    rest = ask("search_sessions", query="webhook", cursor=first["next_cursor"])
    assert first["results"][0]["session_id"] == shop.id
    assert len(set(ids(first["results"] + rest["results"]))) == 3
    assert rest["next_cursor"] is None
    assert ask("search_sessions", query="webhook", sort="recency")["results"][0]["agent"] == "codex"
    (spread,) = ask("search_sessions", query="idempotency fixed")["results"]
    assert spread["match_ordinal"] == 1
    assert "idempotency" in spread["snippet"]
    assert ids(ask("search_sessions", session_id=shop.id[:8])["results"]) == [shop.id]


def test_the_words_in_a_row_outrank_any_number_of_scattered_ones(ask, home):
    exact = ClaudeLog("exact").prompt("Look").reply("link is symbolic")
    exact.shell("ls", "a symbolic link").write(home)
    later = ClaudeLog("later", start=START + timedelta(1))
    later.turn("Is the link symbolic?", "The link is symbolic.").write(home)
    results = ask("search_sessions", query="symbolic link")["results"]
    assert [(row["session_id"], row["match_ordinal"]) for row in results] == [
        (exact.id, 2),
        (later.id, 0),
    ]


def test_content_is_found_redacted_with_its_context(ask, shop):
    (match,) = ask("search_content", pattern=r"KeyError: '\w+'", mode="regex", context=1)["matches"]
    assert (match["location"], match["tool"], match["status"]) == ("tool_result", "Bash", "failed")
    assert "[REDACTED:" in match["snippet"]
    assert [each["content"] for each in match["context_after"]] == ["A key is missing."]
    assert ask("search_content", pattern=SECRET[:12])["matches"] == []
    assert len(ask("search_content", pattern="retry missing", mode="terms")["matches"]) == 1
    assert ask("search_content", pattern="retry fixed", mode="terms")["matches"] == []


def test_content_filters(ask, shop):
    def count(**filters):
        return len(ask("search_content", pattern="webhook", **filters)["matches"])

    assert (count(), count(date_from="", cursor=0), count(cursor=3)) == (4, 4, 1)
    assert (count(scope="top"), count(scope="subordinate")) == (3, 1)
    assert (count(project="blog"), count(agent="claude"), count(git_branch="main")) == (1, 3, 3)
    assert (count(date_from="2026-03-04"), count(date_to="2026-03-04")) == (1, 3)
    assert (count(session_id=shop.id), count(current_session_id=shop.id)) == (2, 1)
    assert count(include_one_shot=False) == 3


def test_an_agent_does_not_find_its_own_question(ask, home):
    ClaudeLog("now", start=datetime.now(UTC) - timedelta(minutes=1)).prompt("quince").write(home)
    reply = ask("search_content", pattern="quince")
    assert (reply["matches"], reply["excluded_active"]) == ([], 1)
    assert ask("search_sessions", query="quince")["results"] == []
    assert ask("search_content", pattern="quince", include_active=True)["matches"]


def test_listing_and_curation(ask, home, shop):
    first = ask("list_sessions", limit=1)
    assert first["total"] == 2
    assert ids(ask("list_sessions", cursor=first["next_cursor"])["sessions"]) == [shop.id]
    totals = [ask("list_sessions", pr=f"acme/shop{end}")["total"] for end in ("", "#12", "#1")]
    assert totals == [1, 1, 0]
    assert ask("list_sessions", active_since="2026-03-04T00:00:00Z")["total"] == 1
    key, file = f"claude-{shop.id}", home.archive / "curation.json"
    write_curation(file, Curation().merged([Star(session=key, at=1, value=True)]))
    assert ids(ask("list_sessions", labels=["starred"])["sessions"]) == [shop.id]
    write_curation(file, Curation().merged([Hide(session=key, at=1, value=True)]))
    assert len(ask("search_content", pattern="webhook")["matches"]) == 1
    assert "No session" in ask.error("get_messages", session_id=shop.id)


def test_overview_and_usage(ask, shop):
    overview = ask("get_session_overview", session_id=shop.id)
    assert overview["first_message"] == "Why does the webhook retry?"
    assert overview["last_messages"][-1]["content"] == "Fixed the webhook."
    assert ask("get_messages", session_id=overview["subagents"][0])["messages"]
    usage = ask("get_usage_summary")
    assert [day["date"] for day in usage["daily"]] == ["2026-03-02", "2026-03-05"]
    assert usage["totals"]["tokens"]["output"] == 50
    assert ask("get_usage_summary", **{"from": "2026-03-03"})["totals"]["tokens"]["output"] == 10
    assert ask("get_usage_summary", to="2026-03-03", agent="codex")["totals"]["cost_usd"] is None


def test_messages_in_order_backwards_and_around(ask, shop):
    def read(**arguments):
        return ask("get_messages", session_id=shop.id, **arguments)

    first = read(limit=2)
    assert (ordinals(first), first["filtered"], first["next_from"]) == ([0, 2], 1, 3)
    assert ordinals(read(**{"from": 3})) == [3, 4]
    assert ordinals(read(direction="desc", limit=3)) == [4, 3, 2]
    near = read(around=1, before=1, after=1)
    assert (ordinals(near), near["next_from"]) == ([0, 1, 2], 3)
    assert read(roles=["tool"])["messages"][0]["content"].startswith("pytest -x\nKeyError")


def test_replies_are_bounded_and_paging_loses_nothing(ask, home):
    log, texts = ClaudeLog("long"), [f"{number} é" * 6000 for number in range(6)]
    for text in texts:
        log.prompt(text)
    log.write(home)
    found, place, read = [], 0, {"session_id": log.id, "max_chars_per_message": 10**6}
    while place is not None:
        page = ask("get_messages", limit=10**6, **read, **{"from": place})
        assert len(json.dumps(page, ensure_ascii=False).encode()) < PAGE_BYTES + 1000
        found, place = found + [each["content"] for each in page["messages"]], page["next_from"]
    assert found == texts
    assert 3 in ordinals(ask("get_messages", around=3, **read))
    read["max_chars_per_message"] = 10_000
    head = ask("get_messages", limit=1, **read)["messages"][0]
    (tail,) = ask("get_messages", body_cursor=head["body_cursor"], **read)["messages"]
    assert head["content"] + tail["content"] == texts[0]
    log.prompt("more").write(home)
    assert "source_changed" in ask.error("get_messages", body_cursor=head["body_cursor"], **read)


def test_mistakes_are_explained(ask, shop):
    assert "RE2" in ask.error("search_content", pattern="(", mode="regex")
    assert "'terms'" in ask.error("search_content", pattern="a", mode="semantic")
    assert "empty" in ask.error("search_sessions")
    assert "claude" in ask.error("list_sessions", agent="nobody")
    assert "date_from" in ask.error("list_sessions", date_from="yesterday")
    assert "5 steps" in ask.error("get_messages", session_id=shop.id, around=99)


def test_a_search_that_takes_too_long_is_stopped(ask, shop, monkeypatch):
    monkeypatch.setattr("agentsite.mcp.server.MOST_SECONDS", -1)
    assert "too long" in ask.error("search_content", pattern="e.{999}x", mode="regex")
