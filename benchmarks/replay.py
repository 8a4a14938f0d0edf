"""Frame times of Replay and Vitals in a long session: `python -m benchmarks.replay [STEPS]`."""

import shutil
import statistics
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.render.session.pages import Pages, go
from tests.render.session.timed import long_family
from tests.support.browser import DESKTOP

SUBAGENTS = 200
MOVES = 150
LATE_MILLISECONDS = 25

RECORD_FRAMES = """() => {
  const frames = (window.frameTimes = []);
  let last;
  requestAnimationFrame(function record(now) {
    if (last) frames.push(now - last);
    last = now;
    if (window.frameTimes === frames) requestAnimationFrame(record);
  });
}"""
TIME_TAB = """async ([tab, selector]) => {
  const start = performance.now();
  document.querySelector(`[data-tab=${tab}]`).click();
  while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 2));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def main_thread_seconds(devtools):
    """CPU time, which other work on the machine hardly changes."""
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def report(page, name, work):
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.evaluate(RECORD_FRAMES)
    before = main_thread_seconds(devtools)
    work()
    spent = main_thread_seconds(devtools) - before
    devtools.detach()
    frames = sorted(page.evaluate("frameTimes"))
    late = sum(frame > LATE_MILLISECONDS for frame in frames)
    median, p95 = statistics.median(frames), frames[len(frames) * 95 // 100]
    times = f"{1000 * spent / len(frames):7.1f}{median:7.0f}{p95:7.0f}{frames[-1]:7.0f}"
    print(f"{name:30}{times}{late:6} of {len(frames)}")


def sweep(page, selector, down, pressed=False):
    """Move the pointer across an element."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    page.mouse.move(box["x"] + 80, box["y"] + down)
    if pressed:
        page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + down, steps=MOVES)
    if pressed:
        page.mouse.up()


def hold_key(page, key):
    for _ in range(MOVES):
        page.keyboard.press(key, delay=30)


def zoom(page):
    page.locator(".timeline-chart").hover()
    page.keyboard.down("Control")
    for move in range(MOVES):
        page.mouse.wheel(0, -4 if move < MOVES / 2 else 4)
    page.keyboard.up("Control")


def measure(page, site, steps):
    go(page, site, name="long")
    print(f"open Replay: {page.evaluate(TIME_TAB, ['replay', '.replay-bar']):.0f} ms")
    print(f"open Vitals: {page.evaluate(TIME_TAB, ['vitals', '.timeline-chart']):.0f} ms")
    print(f"{'Frames, ms':30}{'CPU':>7}{'median':>7}{'p95':>7}{'worst':>7}{'late':>6}")
    report(page, "hover over the timeline", lambda: sweep(page, ".timeline-chart", 45))
    report(page, "zoom the timeline", lambda: zoom(page))
    go(page, site, f"#tab=replay&step={steps * 9 // 10}&speed=16&play=1", "long")
    page.wait_for_timeout(1000)
    report(page, "replay at 16x", lambda: page.wait_for_timeout(15_000))
    report(page, "step with a key held", lambda: hold_key(page, "j"))
    report(page, "hover over the scrubber", lambda: sweep(page, ".scrubber", 22))
    report(page, "scrub from end to end", lambda: sweep(page, ".scrubber", 22, pressed=True))


def main(steps):
    start = time.process_time()
    pages = Pages(long_family(steps, SUBAGENTS))
    print(f"{steps:,} steps, {SUBAGENTS} subagents: {time.process_time() - start:.1f} s to build")
    sizes = (len(data) for path, data in pages.files.items() if path.endswith("-timeline.js"))
    print(f"timeline chunk: {sum(sizes) / 1000:.0f} kB")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        measure(browser.new_page(viewport=DESKTOP), pages.save_site(folder), steps)
        browser.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
