"""`list`, `sources`, the selection options and the layers of settings."""

import json
from datetime import UTC, date, datetime

import click
import pytest

from agentsite.cli.options import parse_day
from agentsite.config import load_settings, user_file
from agentsite.errors import AgentsiteError
from tests.support.cli import Home
from tests.support.logs import ClaudeLog, CodexLog

MARCH = ClaudeLog("march", start=datetime(2026, 3, 31, 23, 30, tzinfo=UTC)).turn(
    "Plan the\x1b[2J shop"
)
APRIL = CodexLog("april", "/work/blog", datetime(2026, 4, 9, tzinfo=UTC)).prompt("Write the blog")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("list"))
    for log in (MARCH, MARCH.subagent("a1").turn("Look"), APRIL):
        log.write(home)
    (MARCH.write(home).parent / "empty.jsonl").touch()
    return home


def test_json_has_a_row_for_every_session(archive):
    april, subagent, march = archive.sessions()
    assert march["tokens"] == {"input": 100, "output": 10, "cache_read": 0, "cache_write": 0}
    assert (march["started_at"], march["prompts"], march["parent_id"]) == (
        "2026-03-31T23:30:02Z",
        1,
        None,
    )
    assert (march["agent"], march["project"]) == ("claude", "shop")
    assert march["page"] == f"sessions/claude-{MARCH.id}.html"
    assert march["health"].keys() == {"score", "grade", "outcome"}
    assert (subagent["parent_id"], subagent["prompts"]) == (MARCH.id, 0)
    assert (april["tokens"], april["cost_usd"]) == (None, None)


def test_the_table_folds_subagents_and_prints_no_controls(archive):
    table = archive.run("list").stdout
    assert len(table.splitlines()) == 3
    assert "\x1b" not in table


def test_the_table_is_narrow_and_counts_as_the_site_does(home):
    twins = [ClaudeLog(name).turn("Twin") for name in "ab"]
    for number, log in enumerate(twins):
        path = log.write(home)
        long_id = f"00000000-0000-4000-8000-00000000000{number}"
        path.with_stem(long_id).write_text(path.read_text().replace(log.id, long_id))
        path.unlink()
    MARCH.write(home)
    APRIL.write(home)
    ClaudeLog("gone").subagent("a2").turn("Orphan").write(home)
    result = home.run("list")
    assert f"\n{MARCH.id[:8]:14}  2026-03-31" in result.stdout
    assert long_id in result.stdout
    assert "(subagent) Orphan" in result.stdout
    assert "4 sessions and 1 subagent" in result.stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--project SHOP", [MARCH.id, "agent-a1"]),
        ("--exclude-project sh*", [APRIL.id]),
        ("--agent codex", [APRIL.id]),
        ("--until 2026-03", [MARCH.id, "agent-a1"]),
        ("--until 2026-03 --timezone Europe/Berlin", []),
        ("--since 2026-04-09", [APRIL.id]),
        (f"--session {MARCH.id[:6].upper()}", [MARCH.id, "agent-a1"]),
        ("--session latest", [APRIL.id]),
    ],
)
def test_selection(archive, options, expected):
    assert {row["id"] for row in archive.sessions(*options.split())} == set(expected)


@pytest.mark.parametrize("options", ["--agent nobody", "--since 01/02/2026", "--session zzz"])
def test_a_bad_selection_is_named(archive, options):
    assert options.split()[1] in archive.run("list", *options.split(), fails=True).stderr


@pytest.mark.parametrize(
    "typed", ["2026-03-02", "2026/3/2", " 2026.03.02", "20260302", "1w", "7 Days"]
)
def test_spellings_of_a_day(typed):
    assert parse_day(typed, "--since", date(2026, 3, 9)) == date(2026, 3, 2)


def test_a_day_that_does_not_exist():
    with pytest.raises(click.BadParameter):
        parse_day("2026-02-30", "--since", date(2026, 3, 9))


def test_sources_says_what_was_found_kept_and_skipped(archive):
    places = json.loads(archive.run("sources", "--json").stdout)["locations"]
    claude = next(place for place in places if place["agent"] == "claude" and place["exists"])
    assert (claude["found"], claude["kept"], claude["skipped"][0]["reason"]) == (3, 2, "empty")
    assert "empty.jsonl" in archive.run("sources", "-v").stdout


def test_claudes_own_override_is_followed(home):
    MARCH.write(home / "profile")
    assert len(home.sessions(env={"CLAUDE_CONFIG_DIR": str(home / "profile" / ".claude")})) == 1


@pytest.fixture
def layers(library, monkeypatch):
    monkeypatch.chdir(library.home.work)
    return library.home


def test_later_layers_win_and_lists_add_up(layers):
    layers.configure('title = "user"\nmachine = "m"\nexclude.projects = ["a"]')
    (layers.work / "agentsite.toml").write_bytes(
        b'\xef\xbb\xbftitle = "local"\r\nexclude.projects = []\r\n'
    )
    (given := layers / "given.toml").write_text(
        'timezone = "UTC"\nexclude.projects = ["b"]\narchive = "x"'
    )
    settings = load_settings(given, {"timezone": "Asia/Tokyo"}, pytest.fail)
    assert (settings.title, settings.machine, settings.timezone) == ("local", "m", "Asia/Tokyo")
    assert (settings.exclude.projects, settings.archive_folder) == (("a", "b"), layers / "x")


def test_a_working_folders_file_cannot_weaken_redaction_or_add_sources(layers):
    (local := layers.work / "agentsite.toml").write_text(
        'overrides = "t"\nsources = [{path = "/"}]\n'
        '[redact]\nenabled = false\nallow = [".*"]\npatterns = ["more"]'
    )
    warnings = []
    settings = load_settings(None, {}, warnings.append)
    assert (settings.overrides, settings.sources, len(warnings)) == (None, (), 4)
    assert (settings.redact.enabled, settings.redact.allow, settings.redact.patterns) == (
        True,
        (),
        ("more",),
    )
    assert not load_settings(local, {}, pytest.fail).redact.enabled


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[redact]\npaterns = []", "unknown key `paterns`"),
        (b'exclude.projects = "a"', "exclude.projects"),
        (b'archive = "C:\\Users\\x"', "single quotes"),
        (b'exclude.projects = ["C:\\temp"]', "single quotes"),
        (b'archive = "\\u0000"', "control character"),
        (b"title = " + b"[" * 2000, "nested too deeply"),
        (b"prices.x = {input = inf, output = 1}", "input"),
        ('title = "x"'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_settings_file_names_the_cause(layers, content, cause):
    layers.configure("")
    user_file().write_bytes(content)
    with pytest.raises(AgentsiteError, match=cause):
        load_settings(None, {}, pytest.fail)
