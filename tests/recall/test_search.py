import json
import re
from datetime import timedelta
from typing import get_args

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from agentsite.cli import main
from agentsite.errors import AgentsiteError
from agentsite.model import Reply
from agentsite.recall.hits import find_hits
from agentsite.recall.query import Mode, parse_query
from agentsite.search import full_text
from tests.support.logs import START, ClaudeLog, CodexLog
from tests.support.sessions import make_session


@pytest.fixture
def run(library):
    def invoke(*arguments, **options):
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def search(run):
    def places(*arguments):
        found = json.loads(run("search", "--json", *arguments).stdout)
        return [(match["step"], match["location"]) for each in found for match in each["matches"]]

    return places


@pytest.fixture
def shop(home):
    log = ClaudeLog("shop").prompt("Why is the Café closed?")
    log.shell("git push --force-with-lease", "\x1b[31mfatal\x1b[0m: beyond a\nsymbolic link", True)
    log.call("mcp__db__query", {"sql": "select 東京都", "limit": 5}).result("no rows")
    log.reply("The link was linked wrongly.").write(home)
    return log


def test_words_substrings_and_regular_expressions(search, shop):
    assert search("CAFÉ") == [(0, "prompt")]
    assert search("link fatal") == search('"a symbolic link"') == [(1, "tool_result")]
    assert search("-F", "--", "push --force") == [(1, "tool_input")]
    assert search("-F", "fatal: beyond") == search("-E", r"^fatal.*a$") == [(1, "tool_result")]
    assert search("-w", "京") == search("-E", r"limit:\s5") == [(2, "tool_input")]
    assert search("-w", "linked") == [(3, "reply")]
    for nowhere in (["-w", "caf"], ["-s", "café"], ["closed fatal"], ["-E", r"(?s)closed.*fatal"]):
        assert search(*nowhere) == []


def test_the_words_in_a_row_come_first(search, home):
    ClaudeLog("old").prompt("Look").reply("link is symbolic").reply("symbolic\nlink").write(home)
    ClaudeLog("new", start=START + timedelta(1)).prompt("Is the link symbolic?").write(home)
    assert search("symbolic link") == [(2, "reply"), (1, "reply"), (0, "prompt")]


@pytest.mark.parametrize(
    ("text", "query", "mode"),
    [
        ("ba a a", "a a", "substring"),
        ("foobar", "foo|foobar", "regex"),
        ("cafe\u0301.txt", "caf\xe9.txt", "terms"),
        ("a b", "“a b”", "terms"),
    ],
)
def test_whole_words_are_not_overlooked(text, query, mode):
    assert parse_query(query, mode, whole_words=True).matches(text)


@given(
    st.text('a \n"“”\\()[]{}^$.*+?|-,1é東\x00\udc80', max_size=12),
    st.sampled_from(get_args(Mode)),
    st.booleans(),
)
def test_any_query_is_answered_or_refused(text, mode, whole_words):
    own = text.encode(errors="replace").decode()
    blocks = full_text.text_blocks(make_session([Reply(text=""), Reply(text=own), Reply(text="é")]))
    try:
        query = parse_query(text, mode, whole_words=whole_words)
    except AgentsiteError:
        assert mode == "regex" or not text.strip(' \n"“”')
        return
    snippets = {hit.row.step: hit.snippet(query, 20) for hit in find_hits(blocks, query)}
    assert 1 in snippets or mode == "regex"


def test_output_is_grouped_newest_first_and_limited(run, home, shop):
    later = CodexLog("blog", "/work/blog", START + timedelta(3))
    later.turn("link one", "link two").turn("link three", "link four").write(home)
    result = run("search", "link", "-n", "1")
    assert f"sessions/codex-{later.id}.html#s0" in result.stdout
    assert "and 1 more step" in result.stdout
    assert shop.id not in result.stdout
    assert "Found in 2 of 2" in result.stderr
    assert later.id not in run("search", "link", "--project", "shop").stdout
    assert "\x1b[31m\x1b[1mfatal\x1b[0m" in run("search", "fatal", color=True).stdout


def test_log_text_never_controls_the_terminal(run, home):
    nasty = "needle \x1b]0;title\x07 \x9b2J \x1b \x08\r\u202e end"
    ClaudeLog(cwd="/work/\x9b1m").prompt(nasty).call(f"x{nasty}", {"a": nasty}).write(home)
    shown = run("search", "needle", color=True).stdout
    assert "end" in shown
    assert re.sub("\x1b\\[(0|1|2|3[126])m|\n", "", shown).isprintable()


@pytest.mark.parametrize("query", [[" "], ["-E", "(a"], ["-E", r"(a)\1"], ["-E", "-F", "a"]])
def test_a_bad_query_is_refused(run, query):
    result = run("search", *query)
    assert result.exit_code
    assert "Error: " in result.stderr


def test_the_real_command_needs_no_site_and_sees_new_logs(home, shop):
    assert "No match" in home.run("search", "quince").stderr
    shop.turn("Add quince").write(home)
    assert "Add quince" in home.run("search", "quince").stdout


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-24],
        lambda data: data.replace(b"wrongly", b"rightly"),
        lambda data: b"\xff" * len(data),
        lambda data: bytes(len(data)),
    ],
)
def test_damaged_text_is_written_again(search, home, shop, spoil, monkeypatch):
    monkeypatch.setattr(full_text, "BLOCK_BYTES", 40)
    expected = search("l")
    (file,) = home.cache.rglob("full-text/*")
    file.write_bytes(spoil(whole := file.read_bytes()))
    assert search("l") == expected
    assert file.read_bytes() == whole


def test_no_trace_stays_of_a_redacted_word_or_a_forgotten_session(run, search, home, shop):
    def cached():
        return b"".join(file.read_bytes() for file in home.cache.rglob("full-text/*"))

    assert search("wrongly")
    home.configure('[redact]\npatterns = ["wrongly"]')
    assert search("wrongly") == []
    assert b"wrongly" not in cached()
    assert b"symbolic" in cached()
    run("forget", shop.id, input="y\n")
    assert cached() == b""


@given(
    st.lists(st.text("abé東 \n\x00", max_size=60), max_size=6),
    st.text("abé東 \n", min_size=1, max_size=3),
)
def test_hits_and_snippets_agree_with_a_plain_search(texts, wanted):
    blocks = full_text.text_blocks(make_session([Reply(text=text) for text in texts]))
    query = parse_query(wanted, "substring")
    hits = list(find_hits(blocks, query))
    assert [hit.row.step for hit in hits] == [n for n, text in enumerate(texts) if wanted in text]
    for text, marks in (hit.snippet(query, 20) for hit in hits):
        assert text.isprintable()
        assert len(text) <= 20
        if wanted.isalpha():
            assert any(wanted in text[start:end] for start, end in marks)
