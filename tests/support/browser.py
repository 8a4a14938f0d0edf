"""A pytest plugin for testing pages in Chromium, from disk and over HTTP."""

import contextlib
import functools
import http.server
import os
import shutil
import threading
from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
SUB_PATH = "/some/sub-path/"
DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}

# Taken before any test replaces the environment.
_PATH, _IN_CI = os.environ.get("PATH"), bool(os.environ.get("CI"))


def unavailable(reason):
    """Skip the test, except in CI, where every test must run."""
    (pytest.fail if _IN_CI else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    executable = next(filter(None, (shutil.which(name, path=_PATH) for name in BROWSERS)), None)
    if not executable:
        unavailable("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture
def page_problems():
    """What went wrong in the test's pages. A test that expects a problem clears it."""
    return []


@pytest.fixture
def new_page(browser, page_problems):
    """Opens a page in a fresh profile, given Playwright's options for a context.

    The test fails if a page logs an error, throws, fails to load a file or asks another host.
    """
    contexts = []

    def open_page(**options):
        context = browser.new_context(**{"viewport": DESKTOP, **options})
        contexts.append(context)
        context.set_default_timeout(15_000)
        _watch(context, page_problems.append)
        return context.new_page()

    yield open_page
    problems = list(page_problems)
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()


def _watch(context, report):
    def on_console(message):
        if message.type == "error":
            report(f"console: {message.text} ({message.location['url']})")

    def on_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            report(f"outside request: {request.url}")

    def on_failure(request):
        # Leaving a page aborts whatever it was still loading.
        if "ERR_ABORTED" not in request.failure:
            report(f"{request.failure}: {request.url}")

    def on_response(response):
        if response.status >= 400:
            report(f"HTTP {response.status}: {response.url}")

    context.on("console", on_console)
    context.on("weberror", lambda error: report(f"uncaught: {error.error.stack}"))
    context.on("request", on_request)
    context.on("requestfailed", on_failure)
    context.on("response", on_response)


class _SubPathHandler(http.server.SimpleHTTPRequestHandler):
    def send_head(self):
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = "/" + self.path.removeprefix(SUB_PATH)
        return super().send_head()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    """Serve a folder on loopback under a sub-path, and give its address."""
    handler = functools.partial(_SubPathHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


@pytest.fixture
def serve_folder():
    """Gives the HTTP address of a folder, ending in a slash."""
    with contextlib.ExitStack() as servers:
        yield lambda folder: servers.enter_context(serving(folder))


@pytest.fixture(params=["file", "http"])
def site_url(request, serve_folder):
    """Gives the address of a folder. The test runs once from disk and once over HTTP."""
    return file_url if request.param == "file" else serve_folder


def file_url(folder):
    return Path(folder).as_uri() + "/"


def visit(page, url):
    """Go to a page, and wait until its scripts have finished starting."""
    page.goto(url)
    page.wait_for_selector("body[data-mounted]", state="attached")


def assert_accessible(page):
    """Fail on any serious or critical finding of axe-core in the page as it is now."""
    if not AXE.is_file():
        unavailable("axe-core is not installed: run `npm ci`")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    # Preloading fetches style sheets, which fails on file://.
    results = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
    assert not [
        f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
        for violation in results["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


def assert_fits_width(page):
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.evaluate(overflow) <= 0, "the page scrolls sideways"
