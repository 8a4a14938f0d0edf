"""Times session pages from disk: `python -m benchmarks.session_page LOG [RIVAL]`.

LOG is a Claude Code log, and RIVAL the `claude-code-transcripts` program to set beside it.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.lists import TIME_SCROLL_FRAMES
from tests.support.browser import DESKTOP
from tests.support.cli import Home
from tests.support.logs import ClaudeLog

RUNS = 7
STEPS = 20_000

# From the start of navigation until the page has loaded, its scripts have started and it is drawn.
TIME_READABLE = """async (selector) => {
  while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 2));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const milliseconds = performance.now();
  const walker = document.createTreeWalker(document);
  let nodes = 0;
  while (walker.nextNode()) nodes++;
  return [milliseconds, nodes];
}"""
TIME_FIND = """async (words) => {
  const start = performance.now();
  const input = document.querySelector(".find input");
  input.value = words;
  input.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  while (!document.querySelector("mark.active")) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def long_log():
    log = ClaudeLog("long")
    for turn in range(STEPS // 10):
        log.prompt(f"Please look into failure {turn}, and say what you find.")
        for call in range(4):
            log.reply(f"Checking **part {call}** of `module{turn}`.\n\n- one thing\n- another")
            log.shell(f"pytest tests/test_{turn}.py -k case{call}", f"ran {turn}-{call}\n" * 40)
        log.reply(f"Failure {turn} is fixed.")
    return log


def build(home, log):
    """The page of this log."""
    site = home / f"site-{log.stem}"
    home.run("build", log, "-o", site)
    return next(site.glob(f"sessions/*{log.stem}.html"))


def rival_page(home, program, log):
    """Its largest page of the transcript."""
    command = [program, "json", log, "-o", home / "rival"]
    subprocess.run(command, env=home.environment(), check=True, capture_output=True)
    return max((home / "rival").glob("page-*.html"), key=lambda path: path.stat().st_size)


def time_opening(browser, cases):
    """The cases take turns, so that a busy moment slows them all alike."""
    samples = {name: [] for name in cases}
    for _ in range(RUNS):
        for name, (path, place, selector) in cases.items():
            page = browser.new_page(viewport=DESKTOP)
            # A new window keeps the browser busy for a moment.
            page.wait_for_timeout(1000)
            page.goto(path.as_uri() + place)
            samples[name].append(page.evaluate(TIME_READABLE, selector))
            page.close()
    print(f"{'Readable, median of ' + str(RUNS):44}{'ms':>7}{'nodes':>9}{'kB':>8}")
    for name, (path, _, _) in cases.items():
        milliseconds, nodes = map(statistics.median, zip(*samples[name], strict=True))
        print(f"{name:44}{milliseconds:7.0f}{nodes:9,}{path.stat().st_size / 1000:8,.0f}")


def time_reading(browser, path):
    page = browser.new_page(viewport=DESKTOP)
    page.goto(f"{path.as_uri()}#s{STEPS // 2}")
    page.wait_for_selector(".current")
    frames = sorted(page.evaluate(TIME_SCROLL_FRAMES))
    median, p95 = statistics.median(frames), frames[len(frames) * 95 // 100]
    print(f"Scrolling {STEPS:,} steps: median frame {median:.0f} ms, p95 {p95:.0f} ms")
    page.keyboard.press("f")
    milliseconds = page.evaluate(TIME_FIND, f"ran {STEPS // 10 - 1}-3")
    print(f"First find, with its match in the last call: {milliseconds:.0f} ms")


def main(log, rival=None):
    log = Path(log).absolute()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        home = Home(folder)
        long = build(home, long_log().write(home))
        cases = {"agentsite": (build(home, log), "", "[data-mounted]")}
        if rival:
            cases["claude-code-transcripts"] = rival_page(home, rival, log), "", "body"
        cases[f"agentsite, {STEPS:,} steps"] = long, "", "[data-mounted]"
        cases["  by a link to its last step"] = long, f"#s{STEPS - 1}", f"#s{STEPS - 1}.current"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_opening(browser, cases)
        time_reading(browser, long)
        browser.close()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
