"""Times `agentsite search` beside `grep -r`, and each MCP tool.

    python -m benchmarks.terminal_search HOME

HOME is a scratch home folder with logs. The archive and cache go in a temporary folder.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

AGENTSITE = [sys.executable, "-m", "agentsite"]
# Our arguments, and grep's for the same search.
SEARCHES = [
    (["zzqxnowhere"], ["-iF", "zzqxnowhere"]),
    (["-F", "is beyond a symbolic link"], ["-iF", "is beyond a symbolic link"]),
    (["worktree"], ["-iF", "worktree"]),
    (["file not found"], ["-iF", "file not found"]),
    (["--json", "timeout"], ["-iF", "timeout"]),
    (["the"], ["-iF", "the"]),
    (["-s", "TypeError"], ["-F", "TypeError"]),
    (["-E", "[a-z]+Error: [0-9]+"], ["-iE", "[a-z]+Error: [0-9]+"]),
]
CALLS = [
    ("search_sessions", {"query": "permission denied"}),
    ("search_sessions", {"query": "the"}),
    ("search_content", {"pattern": "zzqxnowhere"}),
    ("search_content", {"pattern": "permission denied", "mode": "terms", "context": 2}),
    ("list_sessions", {}),
    ("get_session_overview", {"session_id": "latest"}),
    ("get_messages", {"session_id": "latest"}),
    ("get_usage_summary", {}),
]


def seconds(command: list[str], environment: dict[str, str], runs: int) -> float:
    times = []
    for _ in range(runs):
        # grep stops at its first match if its output is /dev/null.
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            result = subprocess.run(command, env=environment, stdout=output, stderr=subprocess.PIPE)
            times.append(time.perf_counter() - start)
        if result.returncode > (command[0] == "grep"):
            sys.exit(result.stderr.decode())
    return statistics.median(times)


async def time_tools(environment: dict[str, str], runs: int) -> None:
    server = StdioServerParameters(
        command=AGENTSITE[0], args=[*AGENTSITE[1:], "mcp"], env=environment
    )
    print("\n| Tool | Arguments | Time | Reply |\n|---|---|--:|--:|")
    start = time.perf_counter()
    async with Client(server) as client:
        print(f"| Starting the server | | {time.perf_counter() - start:.2f} s | |")
        for tool, arguments in CALLS:
            times = []
            for _ in range(runs):
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times.append(time.perf_counter() - start)
                assert not result.is_error, result.content
            given = ", ".join(f"{name}={value}" for name, value in arguments.items())
            size = len(result.content[0].text.encode()) / 1000
            print(f"| `{tool}` | {given} | {statistics.median(times):.2f} s | {size:.0f} kB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    home = str(options.home.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        environment |= {"XDG_DATA_HOME": f"{scratch}/data", "XDG_CACHE_HOME": f"{scratch}/cache"}
        first = seconds([*AGENTSITE, "search", "zzqxnowhere"], environment, 1)
        print(f"The first search, which reads every log: {first:.1f} s\n")
        print("| Search | agentsite | `grep -r` | Difference |\n|---|--:|--:|--:|")
        for ours, theirs in SEARCHES:
            own = seconds([*AGENTSITE, "search", *ours], environment, options.runs)
            grep = seconds(["grep", "-r", *theirs, home], environment, options.runs)
            print(f"| `{' '.join(ours)}` | {own:.2f} s | {grep:.2f} s | {own - grep:+.2f} s |")
        asyncio.run(time_tools(environment, options.runs))


if __name__ == "__main__":
    main()
