"""What the archive keeps when logs change or go."""

import json
import os
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite import zstd
from agentsite.archive.merge import merged
from agentsite.readers.common.reader import BytesStream
from tests.support.cli import ROOT
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text

SAMPLE = ROOT / "tests" / "fixtures" / "archive-v1"


def counts(home):
    return sorted((row["prompts"], row["tokens"]["output"]) for row in home.sessions())


def with_family(home, name="one"):
    log = ClaudeLog(name).prompt(f"Survey {name}")
    log.shell("ls", "<persisted-output>\nFull output saved to: /x/big.txt\n</persisted-output>")
    log.call("Agent", {"prompt": "Look"}).result("Seen", toolUseResult={"agentId": "a1"})
    results = log.reply("Done").write(home).with_suffix("") / "tool-results"
    results.mkdir(parents=True)
    (results / "big.txt").write_text(f"sidecar{name}")
    log.subagent("a1").turn("Look", f"subagent{name}").write(home)
    return log


def test_a_deleted_log_stays_with_its_subagents_and_sidecars(home):
    with_family(home)
    home.run("build")
    before = home.sessions()
    for folder in (home / ".claude", home.cache, home.site):
        shutil.rmtree(folder)
    assert "1 kept only in the archive" in home.run("build", "--strict").stdout
    assert home.sessions() == [row | {"archived": True} for row in before]
    assert find_text(home.site, ["sidecarone", "subagentone"]).keys() == {
        "sidecarone",
        "subagentone",
    }
    assert "Archived" in (home.site / before[-1]["page"]).read_text(encoding="utf-8")
    assert sys.platform == "win32" or home.archive.stat().st_mode & 0o777 == 0o700


REWRITES = {
    "emptied": lambda lines: [],
    "cut at a line": lambda lines: lines[:3],
    "cut in a line": lambda lines: [*lines[:3], lines[3][:40]],
    "start dropped": lambda lines: lines[len(lines) // 2 :],
    "resaved": lambda lines: (
        [b"\xef\xbb\xbf"]
        + [json.dumps(json.loads(line), sort_keys=True).encode() + b"\r\n" for line in lines]
    ),
    "edited": lambda lines: [line.replace(b"First", b"Fixed") for line in lines],
}


@pytest.mark.parametrize("rewrite", REWRITES)
@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
def test_a_rewritten_log_loses_nothing_and_doubles_nothing(library, kind, rewrite):
    log = kind().turn("First").turn("Second")
    path = log.write(library.home)
    library.summaries()
    path.write_bytes(b"".join(REWRITES[rewrite](path.read_bytes().splitlines(keepends=True))))
    assert [(each.prompts, each.tokens.output, each.ending) for each in library.summaries()] == [
        (2, 20, "finished")
    ]
    stored = b"".join(zstd.decompress(f.read_bytes()) for f in library.home.archive.rglob("*.zst"))
    assert b"First" in stored
    log.turn("Third").write(library.home)
    assert [(each.prompts, each.tokens.output) for each in library.summaries()] == [(3, 30)]


def test_a_rewrite_that_keeps_size_and_time_is_noticed(library):
    path = ClaudeLog().turn("Review the first draft").write(library.home)
    library.summaries()
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"first", b"final"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    expected = "first" if sys.platform == "win32" else "final"  # Windows keeps no change time
    assert expected in library.summaries()[0].title


def test_a_log_that_moves_or_is_compressed_is_not_doubled(library):
    path = CodexLog().turn("Go").write(library.home)
    library.summaries()
    stored = {file: file.read_bytes() for file in library.home.archive.rglob("*.zst")}
    moved = library.home / ".codex" / "archived_sessions" / f"{path.name}.zst"
    moved.parent.mkdir()
    moved.write_bytes(zstd.compress(path.read_bytes()))
    path.unlink()
    assert [(each.prompts, each.archived) for each in library.summaries()] == [(1, False)]
    assert {file: file.read_bytes() for file in library.home.archive.rglob("*.zst")} == stored


@given(
    old=st.lists(st.integers(0, 9), max_size=8, unique=True),
    new=st.lists(st.integers(0, 9), max_size=8, unique=True),
)
def test_a_merge_holds_each_record_once_in_the_new_order(old, new):
    def log(ids, mark):
        return BytesStream(b"".join(b'{"id":%d,"in":"%s"}\n' % (each + 1, mark) for each in ids))

    replaced = []
    lines = merged(log(old, b"old"), log(new, b"new"), lambda record: record["id"], replaced.append)
    records = [(record["id"] - 1, record["in"]) for record in map(json.loads, lines)]
    assert [each for each, origin in records if origin == "new"] == new
    assert [each for each, origin in records if origin == "old"] == [e for e in old if e not in new]
    assert len(replaced) == len(set(old) & set(new))


def test_a_line_removed_from_among_others_of_the_same_moment_is_put_back(library):
    log = CodexLog().user("First").user("Second").user("Third")
    for record in log.records:
        record["timestamp"] = log.records[0]["timestamp"]
    log.write(library.home)
    library.summaries()
    del log.records[1]
    log.write(library.home)
    [summary] = library.summaries()
    assert (summary.prompts, summary.title.split()[0]) == (3, "First")


def test_paths_leave_the_archive_alone(home):
    ClaudeLog("own").turn("Go").write(home)
    given_log = ClaudeLog("given").turn("Go")
    home.run("build", given_log.write_to(home.work / "log.jsonl"))
    assert [path.stem for path in (home.site / "sessions").iterdir()] == [f"claude-{given_log.id}"]
    assert not home.archive.exists()


def test_import_adds_a_log_once_with_its_label(home):
    log = CodexLog().turn("Go")
    path = log.write_to(home.work / "from laptop.jsonl")
    assert "1 new" in home.run("import", path, "--machine", "laptop").stdout
    assert "1 already there" in home.run("import", path, "--machine", "laptop").stdout
    log.turn("More").write_to(path)
    assert "1 updated" in home.run("import", path, "--machine", "laptop").stdout
    path.unlink()
    assert [(row["prompts"], row["machine"]) for row in home.sessions()] == [(2, "laptop")]
    (home.work / "notes.txt").write_text("{}")
    assert "nothing to import" in home.run("import", "notes.txt", fails=True).stderr


def test_forget_asks_then_removes_a_session_everywhere_and_for_good(home):
    doomed, _ = with_family(home, "doomed"), with_family(home, "kept")
    home.run("build")
    home.run("forget", doomed.id[:8], input="n\n", fails=True)
    assert len(home.sessions()) == 4
    assert "agent-a1" in home.run("forget", doomed.id[:8], input="y\n").stdout
    words = ["sidecardoomed", "subagentdoomed", "Survey doomed"]
    assert not find_text(home.archive, words)
    assert not find_text(home.cache, words)
    doomed.turn("It goes on").write(home)
    doomed.subagent("a2").turn("A later subagent").write(home)
    (home.archive / "index").unlink()
    home.run("build")
    assert len(home.sessions()) == 2
    assert not find_text(home.site, [*words, doomed.id])
    assert "3 files: forgotten" in home.run("sources").stdout


def test_forget_names_a_fork_that_holds_a_copy(home):
    source = ClaudeLog("source").turn("Shared")
    fork = source.fork("fork").turn("Own")
    source.write(home), fork.write(home)
    assert f"The fork {fork.id}" in home.run("forget", source.id, "--yes").stdout


def test_what_is_excluded_is_never_captured(home):
    secret = ClaudeLog("secret", "/work/client/.claude/worktrees/x").turn("projectword")
    helper = secret.subagent("a1")
    helper.cwd = "/tmp/scratch"
    for log in (secret, helper.turn("subagentword"), CodexLog().turn("sourceword")):
        log.write(home)
    ClaudeLog("open").turn("Go").write(home)
    home.configure('[exclude]\nprojects = ["Client"]\nsources = ["~/.codex"]')
    home.run("build")
    for folder in (home.archive, home.cache, home.site):
        assert not find_text(folder, ["projectword", "subagentword", "sourceword"])
    home.configure("")
    assert len(home.sessions()) == 4


def test_a_project_excluded_later_is_hidden_and_can_be_forgotten(home):
    log = ClaudeLog().turn("laterword")
    log.write(home)
    home.sessions()
    home.configure('exclude.projects = ["/work/shop"]')
    assert home.sessions() == []
    home.run("forget", log.id, input="n\n", fails=True)
    assert not find_text(home.cache, ["laterword"])
    home.run("forget", log.id, "-y")
    assert not find_text(home.archive, ["laterword"])


def test_configured_sources_carry_their_machine(home):
    ClaudeLog("here").turn("Go").write(home)
    CodexLog("there").turn("Go").write(home / "synced")
    home.configure('machine = "desk"\n[[sources]]\npath = "~/synced"\nmachine = "laptop"')
    assert {row["agent"]: row["machine"] for row in home.sessions()} == {
        "claude": "desk",
        "codex": "laptop",
    }


def test_the_version_1_sample_opens_whole(home):
    shutil.copytree(SAMPLE, home.archive)
    home.run("build", "--strict")
    assert counts(home) == [(0, 10), (1, 30), (2, 20)]
    words = ["sidecarone", "subagentone", "Lost from the log", "Reworded"]
    assert find_text(home.site, words).keys() == set(words)
    assert "Forgotten" not in home.run("list").stdout


@pytest.mark.parametrize("pattern", ["archive.json", "sessions/codex*.json"])
def test_a_newer_format_is_refused_and_left_alone(home, pattern):
    shutil.copytree(SAMPLE, home.archive)
    newer = next(home.archive.glob(pattern))
    newer.write_text('{"format": 2}')
    assert "Upgrade agentsite" in home.run("build", fails=True).stderr
    assert newer.read_text() == '{"format": 2}'
