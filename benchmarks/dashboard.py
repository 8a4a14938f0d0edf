"""Times the analytics pages on invented sessions: `python -m benchmarks.dashboard [SESSIONS]`."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.render.dashboard.invented import invent, summaries_of
from tests.support.browser import DESKTOP, file_url
from tests.support.summaries import NOW, lists_of

YEAR = 365 * 86_400
ROUNDS = 5
FILTERS = [
    "month=2026-06",
    "range=all",
    "range=all&project=project-0",
    "range=all&model=gpt-5",
    "range=90&single-turn=hide",
    "day=2026-06-10",
]
VIEWS = [
    "index.html#view=activity",
    "index.html#view=tools",
    "index.html#view=agents",
    "index.html#view=concurrency",
    "cost.html#view=cost",
    "health.html#view=grades",
    "health.html#view=problems",
]

# Both give milliseconds until the frame that shows the result has been painted.
TIME_OPENING = """new MutationObserver(() => {
  requestAnimationFrame(() => setTimeout(() => (window.paintedAt ??= performance.now())));
}).observe(document, { subtree: true, attributeFilter: ["data-drawn"] })"""
TIME_CHANGE = """async (hash) => {
  const start = performance.now();
  await new Promise((done) => {
    const options = { subtree: true, attributeFilter: ["data-drawn"] };
    new MutationObserver(done).observe(document, options);
    location.hash = hash;
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


class Tab:
    """A page in a new profile. Each timing is the wall time and the main thread's CPU time."""

    def __init__(self, browser):
        self.page = browser.new_page(viewport=DESKTOP)
        self.page.add_init_script(TIME_OPENING)
        self._tools = self.page.context.new_cdp_session(self.page)
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def open(self, url):
        self.page.goto(url)
        painted = self.page.wait_for_function("() => window.paintedAt", polling=200)
        return painted.json_value(), self._cpu()

    def change(self, state):
        before = self._cpu()
        return self.page.evaluate(TIME_CHANGE, state), self._cpu() - before

    def _cpu(self):
        metrics = self._tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime") * 1000


def report(name, timings):
    wall, cpu = (statistics.median(column) for column in zip(*timings, strict=True))
    print(f"{name}: {wall:.0f} ms, {cpu:.0f} ms of CPU")


def time_opening(browser, url):
    timings = []
    for _ in range(ROUNDS):
        tab = Tab(browser)
        timings.append(tab.open(url))
        tab.page.context.close()
    report(f"open {url.rpartition('/')[2]}", timings)


def time_changes(browser, url, states):
    tab = Tab(browser)
    tab.open(url)
    rounds = [[tab.change(state) for state in states] for _ in range(ROUNDS)]
    for state, timings in zip(states, zip(*rounds, strict=True), strict=True):
        report(state, timings)
    tab.page.context.close()


def time_pages(browser, site):
    time_opening(browser, site + "index.html")
    time_opening(browser, site + "index.html#range=all")
    time_changes(browser, site + "index.html", FILTERS)
    for view in VIEWS:
        states = [f"{view.partition('#')[2]}&{state}" for state in FILTERS[:2]]
        time_changes(browser, site + view, states)


def main(count):
    families = invent(count, lambda chance: NOW - 86_400 - chance.uniform(0, YEAR), projects=80)
    summaries = summaries_of(families)
    slots = sum(len(summary.slots) for summary in summaries)
    print(f"{count:,} sessions, {len(summaries) - count:,} subagents, {slots:,} slots")
    files = lists_of(summaries)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_pages(browser, file_url(files.save(Path(folder))))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
