"""The home folders that builds are timed on. Each is made once, and kept in the work folder."""

import json
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.logs import ClaudeLog, CodexLog

CORPUS_TOOL = Path(__file__).resolve().parents[2] / "shared" / "tools" / "corpus.py"
PROJECTS = Path(".claude", "projects")


def prepared(work: Path, name: str) -> Path:
    home = work / name
    if not home.exists():
        shutil.rmtree(partial := work / "partial", ignore_errors=True)
        INPUTS[name](work, partial)
        partial.rename(home)
    return home


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _corpus(agent: str | None, copies: int) -> Callable[[Path, Path], None]:
    def make(work: Path, home: Path) -> None:
        options = ["--copies", str(copies), *(["--only", agent] if agent else [])]
        subprocess.run(
            [sys.executable, CORPUS_TOOL, home, *options], check=True, capture_output=True
        )

    return make


def _one_session(work: Path, home: Path) -> None:
    """The session of median size among those over 100 kB."""
    corpus = prepared(work, "claude-1")
    logs = sorted((corpus / PROJECTS).glob("*/*-*-*.jsonl"), key=lambda log: log.stat().st_size)
    logs = [log for log in logs if log.stat().st_size > 100_000]
    target = home / logs[len(logs) // 2].relative_to(corpus)
    target.parent.mkdir(parents=True)
    shutil.copy(logs[len(logs) // 2], target)


def _tiny_sessions(work: Path, home: Path) -> None:
    for number in range(5000):
        log = ClaudeLog(
            number, f"/work/project{number % 20}", version="2.1.0", userType="external"
        ).prompt(f"Why does check {number} fail?")
        log.shell(f"make check{number}", "1 failed").reply(f"Check {number} lacks a file.").write(
            home
        )


def _three_years(work: Path, home: Path) -> None:
    """12,000 short sessions in 300 projects, with words from Python's standard library."""
    chance = random.Random(7)
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    words = re.findall(r"[A-Za-z_]{2,14}", "".join(path.read_text("latin-1") for path in modules))

    def text(least: int, most: int) -> str:
        start = chance.randrange(len(words) - most)
        return " ".join(words[start : start + chance.randint(least, most)])

    projects = [f"/work/{text(1, 1).lower()}-{number}" for number in range(300)]
    popularity = [1 / rank for rank in range(1, 301)]
    for number in range(12_000):
        start = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(
            days=number // 11, hours=chance.gauss(14, 3)
        )
        [cwd] = chance.choices(projects, popularity)
        log = (ClaudeLog if chance.random() < 0.7 else CodexLog)(number, cwd, start)
        for _ in range(1 + int(chance.expovariate(0.6))):
            log.prompt(text(5, 40))
            for _ in range(chance.randint(0, 4)):
                program = chance.choice(["pytest -k", "npm test --", "make", "git log", "grep -rn"])
                log.shell(f"{program} {text(1, 1)}", text(8, 100), chance.choice([0] * 7 + [1]))
            log.reply(f"{text(10, 120)}.")
            log.now += timedelta(minutes=chance.uniform(0, 9))
        log.write(home)


def _one_huge_log(work: Path, home: Path) -> None:
    """The sessions of a large corpus, end to end in one log of 1 GB."""
    session = ClaudeLog("huge")
    target = home / session.place()
    target.parent.mkdir(parents=True)
    with target.open("wb") as huge:
        for log in sorted((prepared(work, "claude-45") / PROJECTS).glob("*/*-*-*.jsonl")):
            huge.write(log.read_bytes())
            if huge.tell() >= 10**9:
                break


def _one_huge_line(work: Path, home: Path) -> None:
    """A command that printed 80 MB: the corpus's own tool output, repeated."""
    printed = []
    for log in sorted((prepared(work, "claude-10") / PROJECTS).rglob("*.jsonl")):
        for line in log.read_bytes().splitlines():
            if b'"tool_result"' in line and json.loads(line)["type"] == "user":
                printed.append(str(json.loads(line)["message"]["content"][0].get("content")))
    output = ("\n".join(printed) * 2)[: 75 * 10**6]
    ClaudeLog().prompt("Print everything").shell("cat *.log", output).reply("Done.").write(home)


INPUTS = {
    "one-session": _one_session,
    "claude-1": _corpus("claude", 1),
    "claude-10": _corpus("claude", 10),
    "claude-45": _corpus("claude", 45),
    "codex-10": _corpus("codex", 10),
    "mixed": _corpus(None, 6),
    "years": _three_years,
    "tiny-5000": _tiny_sessions,
    "log-1gb": _one_huge_log,
    "line-80mb": _one_huge_line,
}
