"""Times the archive-wide lists on invented sessions: `python -m benchmarks.lists [SESSIONS]`."""

import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP, file_url, visit
from tests.support.summaries import key_of, lists_of, summarise, talk

WORDS = ["fix", "add", "cache", "parser", "review", "login", "flaky", "test", "deploy", "retry"]
STATES = ["sort=cost", "sort=title", "group=project", "q=cache", "weekday=2&hour=9", "view=board"]

# Milliseconds from a change until the frame after it.
TIME_HASH_CHANGE = """async (hash) => {
  const start = performance.now();
  await new Promise((done) => { onhashchange = done; location.hash = hash; });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
TIME_STAR = """async () => {
  const start = performance.now();
  document.querySelector("[data-action=star]").click();
  await new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done))));
  return performance.now() - start;
}"""
TIME_SCROLL_FRAMES = """async () => {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
    scrollBy(0, 120);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def invent(count):
    """In 80 projects, each editing six files. Every fourth is a subagent."""
    chance = random.Random(1)
    sessions = []
    for n in range(count):
        is_subagent = n % 4 == 3
        title = " ".join(chance.choices(WORDS, k=6))
        sessions.append(
            talk(
                title,
                f"2026-{chance.randint(1, 8):02}-{chance.randint(1, 28):02} {n % 24:02}:00",
                id=str(n),
                edits=[f"src/{chance.choice(WORDS)}/{chance.choice(WORDS)}.py" for _ in range(6)],
                output=chance.randrange(100_000),
                project=f"project-{n // 4 % 80}",
                parent=key_of(str(n - 1)) if is_subagent else None,
            )
        )
    return summarise(sessions)


def time_pages(page, site):
    for path in ("files.html", "sessions.html"):
        opened = []
        for _ in range(3):
            visit(page, site + path)
            opened.append(page.evaluate("performance.now()"))
        print(f"open {path}: {statistics.median(opened):.0f} ms")
    frames = page.evaluate(TIME_SCROLL_FRAMES)
    print(f"scroll: {sum(frame > 25 for frame in frames)} of {len(frames)} frames late")
    print(f"star: {statistics.median(page.evaluate(TIME_STAR) for _ in range(5)):.0f} ms")
    rounds = [[page.evaluate(TIME_HASH_CHANGE, state) for state in STATES] for _ in range(3)]
    for state, times in zip(STATES, zip(*rounds, strict=True), strict=True):
        print(f"{state}: {statistics.median(times):.0f} ms")


def main(count):
    summaries = invent(count)
    lists_of(summaries[:100])  # fills the template cache
    start = time.process_time()
    site = lists_of(summaries)
    print(f"write archive-wide pages: {(time.process_time() - start) * 1000:.0f} ms of CPU")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_pages(browser.new_page(viewport=DESKTOP), file_url(site.save(Path(folder))))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
