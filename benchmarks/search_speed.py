"""Times search and Trends in a built site, from disk: `python -m benchmarks.search_speed SITE`.

Each query is pasted whole, so no earlier keystroke has loaded anything for it. A time runs to the
frame after its first highlighted result is in the page, or after the page says that there is none.
"""

import argparse
import shutil
import statistics
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.browser import DESKTOP, file_url

QUERIES = [
    *("worktree", "error", "the", "con", "timeout", "migration", "sqlite", "refactor"),
    *("package.json", "node_modules", "TypeError", "--force", "git rebase", "permission denied"),
    *("is beyond a symbolic link", '"in the same"', '"to be or not"', "zzqxnowhere"),
    *("数据", '"it is not the file"'),
]
COLD_QUERIES = ["worktree", "the", "package.json", "permission denied", "zzqxnowhere"]
AGENTSITE = {
    "box": ".search-panel input[type=search]",
    "hit": ".search-list mark",
    "done": ".search-body[aria-busy=false]",
}
AGENTSVIEW = {"box": ".palette-input", "hit": ".palette-results mark", "done": None}

# Milliseconds since `start` until there is a hit and until the list is complete. Null if never.
WATCH = """({hit, done}, start, patience) => {
  const until = (selector) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document, {subtree: true, childList: true, attributes: true});
    setTimeout(() => resolve(null), patience);
  });
  return Promise.all([until(done ? `${hit}, ${done}` : hit), done && until(done)]);
}"""
PASTE = f"""async ([selectors, query]) => {{
  const box = document.querySelector(selectors.box);
  const put = (text) => {{
    box.value = text;
    box.dispatchEvent(new InputEvent("input", {{bubbles: true}}));
  }};
  put("");
  await new Promise((resolve) => setTimeout(resolve, 500));
  const times = ({WATCH})(selectors, performance.now(), selectors.done ? 120000 : 5000);
  put(query);
  return times;
}}"""
SHOWS_TERM = """(term) =>
  document.querySelector("[data-panel=term-totals]")?.textContent.includes(term)"""


def first_search(browser, site, query):
    """In a fresh profile, from the start of loading search.html?q=."""
    page = browser.new_page(viewport=DESKTOP)
    page.add_init_script(f"globalThis.times = ({WATCH})({AGENTSITE}, 0, 120000)")
    page.goto(f"{file_url(site)}search.html?q={query}")
    times = page.evaluate("times")
    page.close()
    return times


def later_searches(browser, url, selectors):
    """In the palette, after one search that is not timed."""
    page = browser.new_page(viewport=DESKTOP)
    page.goto(url)
    page.wait_for_timeout(2000)
    page.keyboard.press("Control+k")
    page.wait_for_selector(selectors["box"])
    page.evaluate(PASTE, [selectors, "hello"])
    times = {query: page.evaluate(PASTE, [selectors, query]) for query in QUERIES}
    page.close()
    return times


def trends(browser, site):
    """All time: from the start of loading the page, and then for a further term."""
    page = browser.new_page(viewport=DESKTOP)
    times, start = {}, 0
    for term in ("test|tests", "flaky"):
        page.goto(f"{file_url(site)}trends.html#term={term}")
        page.wait_for_function(SHOWS_TERM, arg=term, timeout=0)
        times[term] = [(now := page.evaluate("performance.now()")) - start]
        start = now
    page.close()
    return times


def print_table(heading, columns, rows):
    def line(label, cells):
        texts = (f"{cell:.0f}" if isinstance(cell, int | float) else cell or "-" for cell in cells)
        print(f"{label:32}" + "".join(f"{text:>12}" for text in texts))

    line(f"{heading}, ms", columns)
    for query, cells in rows.items():
        line(query, cells)
    known = [list(filter(None, column)) for column in zip(*rows.values(), strict=True)]
    line("MEDIAN", [statistics.median(column) if column else None for column in known])
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--agentsview", metavar="URL", help="one that serves the same logs")
    options = parser.parse_args()
    site, columns = options.site.resolve(), ["answer", "full list"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first = {query: first_search(browser, site, query) for query in COLD_QUERIES}
        print_table("First search", columns, first)
        later = later_searches(browser, f"{file_url(site)}sessions.html", AGENTSITE)
        if options.agentsview:
            rival = later_searches(browser, options.agentsview, AGENTSVIEW)
            later = {query: [*times, rival[query][0]] for query, times in later.items()}
            columns.append("agentsview")
        print_table("Later searches", columns, later)
        print_table("Trends", ["drawn"], trends(browser, site))
        browser.close()


if __name__ == "__main__":
    main()
