"""Real processes that are killed, run out of disk, overlap, or meet damage."""

import random
import shutil
import subprocess
import sys
import threading
import time

import pytest

from tests.support.cli import Home
from tests.support.logs import ClaudeLog
from tests.support.site_text import find_text
from tests.support.sites import session_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX resource limits")


def many_logs(home, turns):
    """Enough to be shared among worker processes."""
    for name in range(160):
        log = ClaudeLog(name)
        for turn in range(turns):
            log.prompt(f"Turn {turn} of {name}").shell(
                "seq 99", random.Random(name).randbytes(900).hex()
            )
        log.reply("Done").write(home)


def assert_same_as_a_clean_build(home, tmp_path):
    home.run("build", "--strict")
    shutil.rmtree(home.cache)
    home.run("build", "--strict", "-o", tmp_path / "clean")
    assert session_files(home.site) == session_files(tmp_path / "clean")


def test_killed_at_any_moment(home, tmp_path):
    started = time.monotonic()
    many_logs(timed := Home(tmp_path / "timed"), 2)
    timed.run("build", "-j2")
    whole = time.monotonic() - started
    chance = random.Random(1)
    for attempt in range(7):
        many_logs(home, 1 + attempt // 2)
        with home.start("build", "-j2") as process:
            time.sleep(whole * chance.uniform(0.1, 0.9))
            process.kill()
            process.communicate(timeout=60)  # ends only once the workers have closed their pipes
    assert_same_as_a_clean_build(home, tmp_path)
    shutil.rmtree(home / ".claude")
    assert [row["prompts"] for row in home.sessions()] == [4] * 160


def test_pages_left_by_a_killed_build_are_removed_later(home):
    many_logs(home, 1)
    with home.start("build", "-j2") as process:
        while not any(home.site.glob("sessions/*")) and process.poll() is None:
            time.sleep(0.002)
        process.kill()
        process.communicate()
    only = ClaudeLog("only").turn("Go")
    home.run("build", only.write_to(home.work / "only.jsonl"))
    assert [page.stem for page in home.site.glob("sessions/*")] == [f"claude-{only.id}"]


@posix_only
@pytest.mark.parametrize("limit", [0, 3000, 40_000])
def test_out_of_disk(home, tmp_path, limit):
    import resource

    log = ClaudeLog().turn("Before")
    log.write(home)
    home.run("build")
    log.shell("noise", random.Random(1).randbytes(32_000).hex()).turn("After").write(home)
    result = home.run(
        "build",
        fails=True,
        # Python would leave its own cut-off bytecode behind, and fail on it ever after.
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2),
    )
    assert "Free some space" in result.stderr
    assert_same_as_a_clean_build(home, tmp_path)
    assert home.sessions()[0]["prompts"] == 2


def test_run_twice_at_once(home, tmp_path):
    many_logs(home, 1)
    processes = [home.start("build", "--strict", stdout=subprocess.DEVNULL) for _ in range(3)]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0], errors
    assert_same_as_a_clean_build(home, tmp_path)


def test_a_log_that_is_being_written(home, tmp_path):
    log = ClaudeLog().turn("Start")
    path = log.write(home)
    written = path.stat().st_size
    for turn in range(60):
        log.turn(f"Turn {turn}")
    rest = log.text().encode()[written:]

    def trickle():
        with path.open("ab", buffering=0) as file:
            for start in range(0, len(rest), 211):
                file.write(rest[start : start + 211])
                time.sleep(0.01)

    (writer := threading.Thread(target=trickle)).start()
    while writer.is_alive():
        home.run("build", "--strict")
    assert_same_as_a_clean_build(home, tmp_path)
    path.unlink()
    assert home.sessions()[0]["prompts"] == 61


def spoil(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8] = b"\xff" * 8
    path.write_bytes(data)
    return bytes(data)


@pytest.mark.parametrize("spared", ["nothing", "facts"])
def test_a_damaged_cache_is_rebuilt(home, tmp_path, spared):
    ClaudeLog("a").turn("Go").write(home)
    home.run("build")
    derived = [*home.cache.rglob("*"), home.archive / "index", home.site / ".agentsite" / "state"]
    for path in derived if spared == "nothing" else home.cache.rglob("text/*"):
        if path.is_file():
            spoil(path)
    ClaudeLog("b").turn("Go").write(home)
    assert_same_as_a_clean_build(home, tmp_path)


@pytest.mark.parametrize("suffix", ["json", "1.zst"])
@pytest.mark.parametrize("log_remains", [False, True])
def test_a_damaged_entry_is_reported_and_kept(home, suffix, log_remains):
    log = ClaudeLog("hurt").turn("hurtword")
    path = log.write(home)
    ClaudeLog("whole").turn("wholeword").write(home)
    home.run("build")
    damaged = spoil(home.archive / "sessions" / f"claude-{log.id}.{suffix}")
    if not log_remains:
        path.unlink()
    for _ in range(2):
        assert f"claude-{log.id}.{suffix}" in home.run("build").stderr
    assert damaged in [file.read_bytes() for file in (home.archive / "sessions").iterdir()]
    shown = find_text(home.site, ["hurtword", "wholeword"]).keys()
    assert shown == ({"hurtword", "wholeword"} if log_remains else {"wholeword"})
