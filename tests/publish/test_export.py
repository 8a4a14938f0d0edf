"""`agentsite export`: what goes into a file, what stays out, and where the file goes."""

import json
import re

import pytest

from agentsite.errors import AgentsiteError
from agentsite.publish.contents import Turns, parse_turns
from tests.support.cli import Home
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.sharing import SECRET, WITH_PASSWORD, curate, delegate, words_in, write_story

PROMPTS = "firstprompt secondprompt thirdprompt"
REPLIES = "firstreply secondreply thirdreply"
SUBAGENT = "subtitle subinstruction subfinding"
WORK = f"firstthought firstoutput {SUBAGENT} pay.py"
EVERYTHING = f"{PROMPTS} {REPLIES} {WORK}"
PRIVATE = f"{SECRET} marisol m.vega iVBORw0KGgo"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("story"))
    return home, write_story(home)


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "out").mkdir()
    return folder


def export(home, folder, *arguments, **options):
    return home.run("export", *arguments, "-o", f"{folder}/", **options)


@pytest.mark.parametrize("kind", ["html", "md", "json"])
def test_an_export_is_whole_and_masked(story, out, kind):
    home, log = story
    said = export(home, out, log.id[:8], "--format", kind).stdout
    assert (out / f"claude-{log.id}.{kind}").is_file()
    assert words_in(out, f"{EVERYTHING} {PRIVATE}") == set(EVERYTHING.split())
    assert re.search(r"1 session and 1 subagent to .* \([\d.]+ kB", said)
    assert "Masked 1 secret (1 password), 1 e-mail address, 1 user name" in said
    assert "Left out 2 images" in said and SECRET not in said


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--detail prompts --format html", PROMPTS),
        ("--detail conversation --format json", f"{PROMPTS} {REPLIES}"),
        ("--turns 2 --format html", f"secondprompt secondreply {SUBAGENT} pay.py"),
        ("--turns 3- --format json", "thirdprompt thirdreply"),
        ("--turns -2 --detail prompts --format md", "firstprompt secondprompt"),
    ],
)  # fmt: skip
def test_detail_and_turns_remove_content_from_the_file(story, out, options, kept):
    export(story[0], out, "latest", *options.split())
    assert words_in(out, EVERYTHING) == set(kept.split())


def test_less_detail_keeps_the_cost_and_is_not_graded(story, out):
    home, _ = story
    export(home, out, "--format", "json", "--detail", "prompts")
    whole, reduced = home.sessions(), home.sessions(out)
    assert {row["id"]: row["cost_usd"] for row in reduced} == {
        r["id"]: r["cost_usd"] for r in whole
    }
    assert {row["health"]["grade"] for row in reduced} == {None}


def test_ranges_of_turns():
    typed = ["3", "3-5", " 3 - ", "-5", "3..5"]
    expected = [Turns(3, 3), Turns(3, 5), Turns(3), Turns(1, 5), Turns(3, 5)]
    assert list(map(parse_turns, typed)) == expected
    for wrong in ("", "-", "0", "5-3", "a", "1,2", "1 2"):
        with pytest.raises(AgentsiteError, match="not a range"):
            parse_turns(wrong)


def test_a_fork_reveals_nothing_of_its_unselected_source(home, out):
    source = ClaudeLog("source").turn("Plan the sourceprompt merger", "The sourcereply.")
    source.raw({"type": "custom-title", "customTitle": "sourcetitle", "sessionId": source.id})
    fork = source.fork("fork").add("system", subtype="compact_boundary")
    fork.prompt("Summary: the sourcesummary merger.", isCompactSummary=True)
    fork.turn(f"Go on with forkprompt, see {source.id}.jsonl")
    source.write(home), fork.write(home)
    for kind in ("html", "json"):
        export(home, out, fork.id, "--format", kind)
    words = f"forkprompt sourceprompt sourcereply sourcetitle sourcesummary {source.id}"
    assert words_in(out, words) == {"forkprompt"}
    copy = json.loads((out / f"claude-{fork.id}.json").read_bytes())
    assert len(copy["requests"]) == 1 and not copy["ties"]


def test_hidden_sessions_and_subagents_are_left_out(home, out):
    log = ClaudeLog().prompt("The visibleprompt here")
    delegate(log, "a9f8e7d6c5", "Do hiddentitle", "The hiddeninstruction", "hiddenfinding").write(
        home
    )
    log.call("TaskOutput", {"task_id": "a9f8e7d6c5"}).result("Still hiddenfinding")
    done = '<summary>Agent "Do hiddentitle" completed</summary><result>hiddenfinding</result>'
    log.prompt(f"<task-notification><task-id>a9f8e7d6c5</task-id>{done}</task-notification>")
    log.reply("Agent a9f8e7d6c5 is done.").write(home)
    [subagent] = [row for row in home.sessions() if row["parent_id"]]
    key = subagent["page"].removeprefix("sessions/").removesuffix(".html")
    curate(home, "hidden", key, True)
    export(home, out, "--format", "json")
    words = f"visibleprompt hiddentitle hiddeninstruction hiddenfinding a9f8e7d6c5 {key}"
    assert words_in(out, words) == {"visibleprompt"}


def test_a_subagent_alone_does_not_name_its_parent(story, out):
    home, log = story
    export(home, out, "a1b2c3d4")
    assert words_in(out, f"subfinding {PROMPTS} {log.id}") == {"subfinding"}


def test_a_secret_found_in_one_session_is_masked_in_all_and_instructions_are_left_out(home, out):
    ClaudeLog("named").prompt("Check it").shell("env", f"DB_PASSWORD={SECRET}").write(home)
    rules = "# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\nhouserules\n</INSTRUCTIONS>"
    CodexLog("bare").user(rules).turn(f"Log in with {SECRET}").write(home)
    export(home, out, "--format", "md")
    assert not words_in(out, f"{SECRET} houserules")
    export(home, out, "--format", "md", "--with-instructions")
    assert words_in(out, f"{SECRET} houserules") == {"houserules"}


def test_only_an_export_is_overwritten(story, out):
    home, _ = story
    (notes := out / "notes.md").write_text("Mine")
    assert "is not an export" in home.run("export", "-o", notes, fails=True).stderr
    assert notes.read_text() == "Mine"
    home.run("export", "-o", notes, "--force")
    home.run("export", "-o", notes, "--turns", "3")
    assert words_in(out, PROMPTS) == {"thirdprompt"}


def test_markdown_goes_to_standard_output_with_as_many_subagents_as_asked(story):
    result = story[0].run("export", "--format", "md", "-o", "-", "--depth", "0")
    assert "subinstruction" in result.stdout and "subfinding" not in result.stdout
    assert "Exported 1 session (" in result.stderr and "Exported" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "password", "message"),
    [
        ("ffff", "", "No session has the id"),
        ("--turns 9", "", "any of those turns"),
        ("--encrypt", "", "Set AGENTSITE_PASSWORD"),
        ("--encrypt", "short", "at least 12 characters"),
        ("--encrypt --format md", "", "--encrypt needs --format html"),
    ],
)
def test_a_refused_export_writes_nothing(story, out, arguments, password, message):
    env = {"AGENTSITE_PASSWORD": password}
    assert message in export(story[0], out, *arguments.split(), env=env, fails=True).stderr
    assert not list(out.iterdir())


def test_an_encrypted_export_holds_no_word_of_the_session(story, out):
    home, log = story
    export(home, out, "--encrypt", "--with-images", env=WITH_PASSWORD)
    assert [path.name for path in out.iterdir()] == ["sessions.html"]
    assert not words_in(out, f"{EVERYTHING} {PRIVATE} {log.id[:8]} claude-sonnet")


def test_the_largest_session_of_the_corpus_fits_in_a_megabyte(corpus_home, out):
    export(corpus_home, out, "fa812bfe")
    [file] = out.iterdir()
    assert file.stat().st_size < 1_000_000
    assert len(re.findall(r'data-file="sessions/', file.read_text(encoding="utf-8"))) == 3


def test_naming_a_session_reads_no_other(home):
    story = write_story(home)
    ClaudeLog("other").turn("One").write(home)
    assert "1 session and 1 subagent" in home.run("export", story.id[:8], "-o", "a.md").stdout
    assert len(list(home.cache.glob("*/full-text/*"))) == 2
    assert len(home.sessions()) == 3
