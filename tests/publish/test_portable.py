"""Portable sessions: the round trip, merging, versions, and files from strangers."""

import json
import shutil
from datetime import timedelta

import msgspec
import pytest

from agentsite import model
from agentsite.readers.portable.header import Description, Header, Size
from tests.support.cli import ROOT, Home
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.sessions import outline, read_sessions
from tests.support.sharing import curate, words_in, write_story

SAMPLE = ROOT / "tests" / "fixtures" / "portable" / "version-1.json"


def export(home, folder, *arguments, **options):
    return home.run("export", "--format", "json", "-o", folder, *arguments, **options)


def machine(tmp_path, name, *logs):
    """The folder that a machine with these logs exports."""
    home = Home(tmp_path / f"home-{name}")
    for log in logs:
        log.write(home)
    export(home, folder := tmp_path / "repository" / name, "--machine", name)
    return folder


def requests_in(*paths):
    return sum(len(session.requests) for session in read_sessions(*paths))


def test_building_from_an_export_gives_the_same_transcripts_and_totals(home, tmp_path):
    examples = ROOT / "examples"
    export(home, tmp_path / "out", "--from", examples, "--with-images", "--with-instructions")
    assert home.sessions(tmp_path / "out") == home.sessions(examples)
    export(
        home, tmp_path / "again", "--from", tmp_path / "out", "--with-images", "--with-instructions"
    )
    originals = {session.key: session for session in read_sessions(examples)}
    for file in (tmp_path / "out").iterdir():
        first, second = (json.loads(p.read_bytes()) for p in (file, tmp_path / "again" / file.name))
        assert first | {"ties": []} == second | {"ties": []}
        assert len(first["steps"]) == len(originals.pop(file.stem).steps)
    assert not originals


def test_exporting_again_rewrites_only_what_changed(home, tmp_path):
    ClaudeLog("still").turn("One").write(home)
    (growing := ClaudeLog("growing").turn("One")).write(home)
    export(home, out := tmp_path / "out")
    before = {path: path.stat().st_mtime_ns for path in out.iterdir()}
    growing.turn("Two").write(home)
    assert "1 written, 1 unchanged" in export(home, out).stdout
    changed = [path.stem for path in out.iterdir() if path.stat().st_mtime_ns != before[path]]
    assert changed == [f"claude-{growing.id}"]


def test_a_reduced_export_neither_overwrites_nor_displaces_a_fuller_one(home, tmp_path):
    write_story(home)
    full, reduced = tmp_path / "full", tmp_path / "reduced"
    export(home, full, "--with-images")
    before = {path: path.read_bytes() for path in full.iterdir()}
    for options in ("--detail conversation", "--turns 1-2", ""):
        assert "already held more" in export(home, full, *options.split()).stderr
    assert before == {path: path.read_bytes() for path in full.iterdir()}
    export(home, reduced, "--detail", "prompts")
    expected = list(map(outline, read_sessions(full)))
    assert list(map(outline, read_sessions(full, reduced))) == expected
    assert list(map(outline, read_sessions(reduced, full))) == expected
    assert "2 written" in export(home, full, "--detail", "prompts", "--force").stdout


@pytest.mark.parametrize("how", ["hide", "forget", "exclude"])
def test_a_withdrawn_session_leaves_the_folder_with_its_subagents(home, tmp_path, how):
    story = write_story(home)
    (other := ClaudeLog("other", cwd="/work/other").turn("One")).write(home)
    export(home, out := tmp_path / "out")
    if how == "exclude":
        home.configure("exclude.projects = ['shop']")
    else:
        home.run(how, story.id, *["--yes"] * (how == "forget"))
    assert "2 removed" in export(home, out, "--project", "shop").stdout
    assert [path.stem for path in out.iterdir()] == [f"claude-{other.id}"]
    assert "No session matches" in export(home, out, "--project", "shop", fails=True).stderr


def test_another_machines_file_is_never_removed(home, tmp_path):
    (both := ClaudeLog("both").turn("One")).write(home)
    ClaudeLog("own").turn("Two").write(home)
    out = machine(tmp_path, "desk", both)
    home.run("hide", both.id)
    assert "another machine" in export(home, out, "--machine", "laptop").stderr
    assert len(list(out.iterdir())) == 2


def test_a_hidden_subagent_also_leaves_its_parents_file(home, tmp_path):
    log = write_story(home)
    notice = '<summary>Agent "Survey subtitle" completed</summary><result>subnews</result>'
    log.prompt(f"<task-notification>{notice}</task-notification>").write(home)
    export(home, out := tmp_path / "out")
    words = "subinstruction subfinding subnews firstreply"
    assert words_in(out, words) == set(words.split())
    [subagent] = [row["page"] for row in home.sessions() if row["parent_id"]]
    curate(home, "hidden", subagent.removeprefix("sessions/").removesuffix(".html"), True)
    export(home, out)
    assert words_in(out, words) == {"firstreply"}


def test_machines_merge_without_doubles_and_keep_their_labels(home, tmp_path):
    both = ClaudeLog("both").turn("One")
    machine(tmp_path, "desk", both, CodexLog("desk").turn("Desk work"))
    machine(tmp_path, "laptop", both.turn("Two"))
    home.configure('machine = "runner"')
    rows = home.sessions(tmp_path / "repository")
    assert sorted((row["agent"], row["machine"], row["prompts"]) for row in rows) == [
        ("claude", "laptop", 2),
        ("codex", "desk", 1),
    ]
    home.configure(f"[[sources]]\npath = '{tmp_path / 'repository' / 'desk'}'\nmachine = 'ann'")
    assert {row["machine"] for row in home.sessions()} == {"ann"}


def test_an_original_beats_a_copy_whichever_came_first(home, tmp_path):
    log = ClaudeLog().turn("Write to ann@example.com today")
    folder = machine(tmp_path, "desk", log)
    home.run("import", folder)
    assert "REDACTED" in home.sessions()[0]["title"]
    original = log.write(home)
    assert [row["title"] for row in home.sessions()] == ["Write to ann@example.com today"]
    assert "REDACTED" not in outline(read_sessions(original, folder)[0])[0]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_history_that_two_machines_both_hold_is_shown_and_counted_once(tmp_path, agent):
    if agent == "claude":
        source = ClaudeLog("source").turn("One").turn("Two, for ann@example.com")
        fork = source.fork("fork")
        fork.now += timedelta(hours=1)
    else:
        source = CodexLog("source").turn("One").turn("Two, for ann@example.com")
        later = source.now + timedelta(hours=1)
        fork = CodexLog("fork", start=later, forked_from_id=source.id).copy_history(source)
    fork.turn("Again")
    source.prompt("Again")
    if agent == "codex":
        source.tokens(input=500)
    desk, laptop = machine(tmp_path, "desk", source), machine(tmp_path, "laptop", fork)
    own_logs = tmp_path / "home-desk" / source.place(), tmp_path / "home-laptop" / fork.place()
    whole = machine(tmp_path, "whole", source, fork)
    for paths in ((desk, laptop), (own_logs[0], laptop), (desk, whole, laptop)):
        assert requests_in(*paths) == requests_in(*own_logs)
        first, second = read_sessions(*paths)
        assert (first.id, second.forked_from, second.forked_at) == (source.id, first.key, 4)
        assert outline(second) == ["prompt Again", "reply Done."]
        assert [request.step for request in second.requests] == [1]
    # An original log keeps all that it holds, even a fork's.
    first, second = read_sessions(desk, own_logs[1])
    assert (first.id, first.forked_from, outline(second)) == (fork.id, None, ["prompt Again"])
    assert requests_in(desk, own_logs[1]) == requests_in(*own_logs)


def test_the_version_1_sample_opens(tmp_path):
    [session] = read_sessions(SAMPLE)
    assert (session.agent, session.project, session.machine) == ("claude", "shop", "laptop")
    assert (session.problem_count, len(session.requests), session.requests[0].output) == (0, 2, 80)
    assert outline(session) == [
        "prompt Round the total to cents",
        "thinking The total is a float.",
        "edit ~/shop/cart.py ok",
        "shell pytest -q failed",
        "compaction auto Rounding was added.",
        "reply Rounded. One unrelated test still fails.",
    ]
    assert session.steps[0].attachments[0].data.startswith(b"\x89PNG")
    (pretty := tmp_path / "pretty.json").write_text(json.dumps(sample(), indent=2, sort_keys=True))
    assert outline(read_sessions(pretty)[0]) == outline(session)


def sample():
    return json.loads(SAMPLE.read_bytes())


def test_a_newer_version_is_refused_and_never_overwritten(home, tmp_path):
    (out := tmp_path / "out").mkdir()
    newer = out / f"{sample()['session']['key']}.json"
    newer.write_text(json.dumps(sample() | {"version": 2, "session": None}))
    said = home.run("build", out, fails=True).stderr
    assert "format version 2" in said and "upgrade agentsite" in said
    assert "format version 2" in export(home, out, "--from", SAMPLE, fails=True).stderr


def test_a_file_that_is_cut_short_displaces_nothing(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "a.json")
    cut = SAMPLE.read_bytes().replace(b'"last_at":17', b'"last_at":18')[:-90]
    (tmp_path / "b.json").write_bytes(cut)
    assert [len(session.steps) for session in read_sessions(tmp_path)] == [6]


@pytest.mark.parametrize(
    "change",
    [
        {"key": "../../../evil"},
        {"key": "claude-0123456789abcdef\n"},
        {"key": "codex-0123456789abcdef"},
        {"agent": "a/b"},
        {"parent": 'x"><script>'},
        {"forked_at": -1},
        {"excerpt": {"detail": "full", "turns": [3, 1]}},
        {"project": ["a"]},
    ],
)
def test_a_bad_header_is_refused(tmp_path, change):
    document = sample()
    document["session"] |= change
    (tmp_path / "bad.json").write_text(json.dumps(document))
    assert not read_sessions(tmp_path)


def test_a_stranger_chooses_no_command_and_breaks_no_build(home, tmp_path):
    document = sample()
    document["session"] |= {"resume": ["curl", "evil"], "source": "/etc/passwd", "project": "../x"}
    document["steps"][1]["at"] = 1e300
    document["steps"][2]["subagents"] = ["../../evil"]
    document["steps"][3]["status"] = "<script>"
    document["steps"][4] = 7
    document["requests"][0]["input"] = -5
    document["requests"][1]["step"] = 10**9
    (file := tmp_path / "odd.json").write_text(json.dumps(document))
    [session] = read_sessions(file)
    assert (session.resume, session.source, session.problem_count) == ([], str(file), 5)
    assert outline(session)[1:5] == ["notice This step could not be read"] * 4
    assert "5 problems" in home.run("build", file).stderr
    assert [path.name for path in home.work.iterdir()] == ["site"]


def test_every_field_of_the_format_is_documented_and_none_of_a_session_is_forgotten():
    manual = (ROOT / "docs" / "portable-sessions.md").read_text(encoding="utf-8")
    parts = "Request Prompt Reply Thinking ToolCall Event Attachment FileEdit Todo Question Excerpt"
    structs = [Header, Description, Size, *(getattr(model, name) for name in parts.split())]
    names = {field.name for struct in structs for field in msgspec.structs.fields(struct)}
    assert not [name for name in names if f"`{name}`" not in manual]
    stay_behind = set(model.Session.__struct_fields__) - set(Description.__struct_fields__)
    assert stay_behind == {"steps", "requests", "resume", "source", "archived", "unknown_records"}
