"""Checks that rare words of raw logs are found: `python -m benchmarks.search_recall HOME`.

HOME is a scratch home folder with Claude Code and Codex logs. Words are drawn from the logs' own
JSON, without agentsite's readers. A word counts if search lists the session that it was drawn
from, and that session's first hit opens a step that shows the word. A fork's source stands in for
the fork, since copied history is shown only there.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import sync_playwright

from tests.support.browser import file_url, visit

MOST_SESSIONS = 10
WORD = re.compile(r"\w+(?:[.-]\w+)*")
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Where the text of a conversation is. Everything else in a record is its envelope.
TEXT_KEYS = ("content", "text", "thinking", "summary", "input", "arguments", "output")
# Codex numbers each piece of a command's output at random.
CHUNK_ID = re.compile(r'(?:Chunk ID: |"chunk_id": ?")[0-9a-f]{6}')
FORKED_FROM = re.compile(rb'"forked_from_id": ?"([\w-]+)"')
SHOWS_WORD = """([step, word]) =>
  document.getElementById(step)?.textContent.toLowerCase().includes(word.toLowerCase())"""


def texts(value, everything=False):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, everything)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in ("arguments", "output") and isinstance(item, str) and item[:2] == '{"':
                item = parsed(item) or item
            if everything or key in TEXT_KEYS:
                yield from texts(item, everything or key in ("input", "arguments"))


def parsed(line):
    try:
        return json.loads(line)
    except ValueError:
        return None


def words_of(log, with_harness):
    found = set()
    with log.open("rb") as lines:
        for record in filter(None, map(parsed, lines)):
            body = {"user": "message", "assistant": "message", "response_item": "payload"}
            message = record.get(body.get(record.get("type"))) or {}
            if message.get("role") == "developer" and not with_harness:
                continue
            for text in texts(message):
                text = text if with_harness else CHUNK_ID.sub("", text)
                found.update(WORD.findall(COLOUR.sub("", text)))
    return {word for word in found if 4 <= len(word) <= 80 and re.search(r"[^\W\d_]", word)}


def draw(home, count, seed, with_harness):
    """Words, each with one of the logs that hold it."""
    folders = (".claude/projects", ".codex/sessions", ".codex/archived_sessions")
    logs = defaultdict(list)
    for log in sorted(path for folder in folders for path in (home / folder).rglob("*.jsonl")):
        for word in words_of(log, with_harness):
            logs[word].append(log)
    rare = sorted(word for word, holders in logs.items() if len(holders) <= MOST_SESSIONS)
    chance = random.Random(seed)
    return [(word, chance.choice(logs[word])) for word in chance.sample(rare, count)]


def agentsite(home, scratch, *arguments):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    environment |= {f"XDG_{name}_HOME": str(scratch / name) for name in ("DATA", "CACHE", "CONFIG")}
    command = [Path(sys.executable).with_name("agentsite"), *arguments]
    return subprocess.run(command, env=environment, cwd=scratch, check=True, capture_output=True)


def pages_of(log, sessions):
    """A log's name holds its session's id, and a subagent's folder that of its parent."""
    named = [row for row in sessions if row["id"] in log.name]
    own = [row for row in named if row["parent_id"] and row["parent_id"] in str(log)] or named
    sources = {source.decode() for source in FORKED_FROM.findall(log.read_bytes())}
    return [row["page"] for row in sessions if row in own or row["id"] in sources]


def miss(search_page, session_page, word, pages):
    """Why the word does not count, or None if it does."""
    search_page.fill(".search-panel input[type=search]", word)
    while True:
        search_page.wait_for_selector(".search-body[aria-busy=false]")
        links = search_page.eval_on_selector_all("a[data-result]", "all => all.map(a => a.href)")
        if link := next((link for link in links if any(page in link for page in pages)), None):
            break
        more = search_page.get_by_role("button", name="Show more sessions")
        if not more.count():
            return "only other sessions are listed" if links else "nothing is found"
        more.click()
    step = re.search(r"#(s\d+)", link)
    if not step:
        return "only the title is found"
    session_page.goto("about:blank")
    session_page.goto(link)
    try:
        session_page.wait_for_function(SHOWS_WORD, arg=[step[1], word], timeout=5000)
    except PlaywrightTimeout:
        return f"the step does not show it: {link}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--words", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--with-harness",
        action="store_true",
        help="also draw from Codex's instructions to the model and its ids of output chunks",
    )
    options = parser.parse_args()
    home, found = options.home.resolve(), 0
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        scratch = Path(folder)
        agentsite(home, scratch, "build", "-o", "site")
        sessions = json.loads(agentsite(home, scratch, "list", "--json").stdout)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        search_page, session_page = browser.new_page(), browser.new_page()
        visit(search_page, file_url(scratch / "site") + "search.html")
        for word, log in draw(home, options.words, options.seed, options.with_harness):
            if why := miss(search_page, session_page, word, pages_of(log, sessions)):
                print(f"{word} ({log.name}): {why}", flush=True)
            found += not why
        browser.close()
    print(f"{found} of {options.words} words find their session and open a step that shows them.")


if __name__ == "__main__":
    main()
