"""Times each of agentsite's commands on a tiny archive and two large ones. Linux only.

python -m benchmarks.commands --work DIR [INPUT...]
"""

import argparse
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.build import OURS, Run, Tool
from benchmarks.inputs import prepared
from tests.support.logs import ClaudeLog

QUICK = [
    "--help",
    "build -o out",
    "list",
    "list --json",
    "usage --by month",
    "sources",
    "search timeout",
    "export latest --format html -o shared/one.html",
    "export latest --format md -o shared/one.md",
    "publish dir --session latest --yes -o shared/site",
]
SLOW = [
    "export --since 2000-01-01 --format json -o shared/portable",
    "publish dir --all --yes -o shared/site",
    "publish zip --all --yes -o shared/site.zip",
]


def timings(tool: Tool) -> Iterator[tuple[str, list[Run]]]:
    def run(command: str) -> Run:
        shutil.rmtree(tool.home / "shared", ignore_errors=True)
        (tool.home / "shared").mkdir()
        return tool.run(*command.split())

    yield "build, the first", [tool.run()]
    for command in QUICK + SLOW:
        yield command, [run(command) for _ in range(3 if command in QUICK else 1)]
    log = ClaudeLog("imported").turn("One more session")
    yield "import LOG", [run(f"import {log.write_to(tool.home / 'new.jsonl').name}")]
    yield "build, one session more", [tool.run()]
    for command in ("hide", "unhide", "forget --yes"):
        yield f"{command} ID", [run(f"{command} {log.id}")]
        yield f"build, after {command}", [tool.run()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=["one-session", "mixed", "years"])
    parser.add_argument("--work", type=Path, required=True, help="a folder with 3 GB free")
    arguments = parser.parse_args()
    work = arguments.work.absolute()
    work.mkdir(parents=True, exist_ok=True)
    for name in arguments.inputs:
        print(f"\n{name}")
        tool = Tool(OURS, Path(sys.executable).with_name(OURS), prepared(work, name), work)
        for command, runs in timings(tool):
            seconds, cpu, peak = map(statistics.median, zip(*runs, strict=True))
            print(f"  {command:60} {seconds:6.2f} s {cpu:6.2f} s CPU {peak:5.0f} MB", flush=True)


if __name__ == "__main__":
    main()
