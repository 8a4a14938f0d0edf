"""Times agentsite's builds beside three rivals', in one run. Linux only.

    python -m benchmarks.build --work DIR --rivals VENV/bin [INPUT...]

Every tool gets a scratch home with its own copy of the logs, a cleared environment, and a network
namespace of its own. docs/performance.md has the method and the results.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import INPUTS, PROJECTS, prepared, size_of

OURS = "agentsite"
COMMANDS = {
    OURS: ["build", "-o", "out"],
    "claude-code-transcripts": ["all", "--include-agents", "-o", "out"],
    "claude-code-log": ["-o", "out", "--combined", "no"],
    "agentsview": ["sync"],
}
INCREMENTAL = (OURS, "claude-code-log", "agentsview")
# The rivals need minutes and gigabytes for the largest inputs, and two of them read no Codex logs.
RIVALS_FOR = {name: ["agentsview"] for name in ("codex-10", "mixed", "years")}
RIVALS_FOR |= {name: [] for name in ("claude-45", "log-1gb", "line-80mb")}
RIVAL_SETTINGS = {
    "AGENTSVIEW_NO_DAEMON": "1",
    "AGENTSVIEW_TELEMETRY_ENABLED": "0",
    "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
}


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    # Of the largest single process, children included.
    peak_mb: float


class Tool:
    def __init__(self, name: str, program: Path, logs: Path, work: Path) -> None:
        self.name = name
        self.home = work / "home"
        self._program = program
        shutil.rmtree(self.home, ignore_errors=True)
        # Hard links keep the logs in the page cache. One rival writes into their folder.
        shutil.copytree(logs, self.home, copy_function=os.link)
        os.sync()

    def run(self, *arguments: str) -> Run:
        """Without arguments, the tool builds."""
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), **RIVAL_SETTINGS}
        # GNU time forks from a small process, so this script's own memory is not counted.
        timed = ["/usr/bin/time", "-f", "%U %S %M", "-o", self.home / "usage"]
        command = ["unshare", "-n", *timed, self._program, *(arguments or COMMANDS[self.name])]
        started = time.perf_counter()
        subprocess.run(command, cwd=self.home, env=environment, check=True, capture_output=True)
        seconds = time.perf_counter() - started
        user, system, peak_kb = map(float, (self.home / "usage").read_text().split())
        return Run(seconds, user + system, peak_kb * 1024 / 1e6)

    def output_size(self) -> int:
        return size_of(self.home / (".agentsview" if self.name == "agentsview" else "out"))

    def grow(self, log: Path) -> None:
        """Add a prompt to a log, as its agent would."""
        path = self.home / log
        data = path.read_bytes()
        last = next(r for line in data.splitlines()[::-1] if "uuid" in (r := json.loads(line)))
        added = {name: last.get(name) for name in ("cwd", "sessionId", "timestamp", "version")}
        added |= {"type": "user", "uuid": str(uuid.uuid4()), "parentUuid": last["uuid"]}
        added |= {"isSidechain": False, "userType": "external"}
        added["message"] = {"role": "user", "content": f"One more thing: {added['uuid']}"}
        path.unlink()  # it is a hard link to the input
        path.write_bytes(data + json.dumps(added).encode() + b"\n")


def recent_session(logs: Path) -> Path:
    """Of the ten sessions that were active last, the largest."""

    def last_time(log: Path) -> bytes:
        return log.read_bytes()[-50_000:].rpartition(b'"timestamp":"')[2][:20]

    timed = {log: last_time(log) for log in (logs / PROJECTS).glob("*/*-*-*.jsonl")}
    latest = sorted((log for log in timed if timed[log].startswith(b"20")), key=timed.get)[-10:]
    return max(latest, key=lambda log: log.stat().st_size).relative_to(logs)


def measure(name: str, arguments: argparse.Namespace) -> None:
    logs = prepared(arguments.work, name)
    rivals = RIVALS_FOR.get(name, list(COMMANDS)[1:]) if arguments.rivals else []
    programs = {OURS: Path(sys.executable).with_name(OURS)}
    programs |= {rival: arguments.rivals / rival for rival in rivals}
    grown = recent_session(logs) if name in ("claude-10", "claude-45") else None
    runs: dict[str, dict[str, list[Run]]] = {tool: {} for tool in programs}
    sizes = {}
    # Tools take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(arguments.rounds):
        for tool_name, program in programs.items():
            tool, own = Tool(tool_name, program, logs, arguments.work), runs[tool_name]
            own.setdefault("cold", []).append(tool.run())
            sizes[tool_name] = tool.output_size()
            if grown and tool_name in INCREMENTAL:
                own.setdefault("unchanged", []).extend(tool.run() for _ in range(5))
                for _ in range(3):
                    tool.grow(grown)
                    own.setdefault("one grew", []).append(tool.run())
    report(name, size_of(logs), runs, sizes)


def report(
    name: str, logs: int, runs: dict[str, dict[str, list[Run]]], sizes: dict[str, int]
) -> None:
    print(f"\n{name}: {logs / 1e6:,.1f} MB of logs")
    for case, ours in runs[OURS].items():
        our_seconds = statistics.median(run.seconds for run in ours)
        for tool, cases in runs.items():
            if case not in cases:
                continue
            seconds, cpu, _ = map(statistics.median, zip(*cases[case], strict=True))
            peak = max(run.peak_mb for run in cases[case])
            line = f"  {case:10} {tool:24} {seconds:7.2f} s  {cpu:7.2f} s CPU  {peak:6.0f} MB peak"
            line += f"  ratio {our_seconds / seconds:.2f}" if tool != OURS else " " * 12
            if case == "cold":
                line += (
                    f"  output {sizes[tool] / 1e6:,.1f} MB ({sizes[tool] / logs:.2f} of the logs)"
                )
            print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"of: {', '.join(INPUTS)}")
    parser.add_argument("--work", type=Path, required=True, help="a folder with 8 GB free")
    parser.add_argument("--rivals", type=Path, help="the folder that holds the rivals' commands")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    arguments = parser.parse_args()
    arguments.work = arguments.work.absolute()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.inputs or INPUTS:
        measure(name, arguments)


if __name__ == "__main__":
    main()
