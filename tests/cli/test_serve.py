"""`agentsite serve`, as a real process."""

import http.client
import json
import os
import re
import socket
import sys
import time
from contextlib import closing, contextmanager

import pytest

from tests.support.browser import visit
from tests.support.logs import ClaudeLog

expect = pytest.importorskip("playwright.sync_api").expect


@contextmanager
def served(home, *arguments):
    with home.start("serve", "--port", 0, *arguments) as process:
        try:
            lines = iter(process.stdout.readline, "")
            yield next(
                found[1] for line in lines if (found := re.search(r"http://([\d.:]+)", line))
            )
        finally:
            process.kill()


def request(host, path, method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection(host, timeout=30)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, named)
        response = connection.getresponse()
        return response.status, response.read().decode()


def eventually(check):
    deadline = time.monotonic() + 40
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def log(home):
    log = ClaudeLog()
    for number in range(30):
        log.turn(f"Request number {number}")
    log.write(home)
    return log


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="needs root, on Linux")
def test_another_user_of_the_machine_gets_no_answer(home, log):
    with served(home) as host:
        os.seteuid(65534)
        try:
            theirs = socket.socket()
        finally:
            os.seteuid(0)
        with theirs:
            theirs.settimeout(30)
            theirs.connect(("127.0.0.1", int(host.partition(":")[2])))
            assert theirs.recv(100) == b""
        assert request(host, "/")[0] == 200


def test_it_answers_only_its_own_pages_and_only_with_the_site(home, log):
    with served(home) as host:
        (home.site / "private.txt").write_text("mine")
        assert host.startswith("127.0.0.1:")
        assert request(host, "/")[0] == request(host, "/", Host="localhost")[0] == 200
        assert request(host, "/", Host="rebound.example")[0] == 403
        assert request(host, "/chunks/catalog.js", Sec_Fetch_Site="cross-site")[0] == 403
        for path in (
            "/../work/site/index.html",
            "/%2e%2e/",
            "/.agentsite/state",
            "/private.txt",
            "/chunks/",
        ):
            assert request(host, path)[0] == 404
        for headers in ({}, {"Origin": "http://other.example"}, {"Origin": "null"}):
            assert request(host, "/_agentsite/curation", "POST", "{}", **headers)[0] == 403


def test_new_logs_and_new_settings_reach_the_site(home, log):
    home.configure("")
    with served(home) as host:
        ClaudeLog("new", "/work/blog").turn("A new walnut session").write(home)
        eventually(lambda: "walnut" in request(host, "/sessions.html")[1])
        home.configure("[redact")
        home.configure('redact.patterns = ["walnut"]')
        eventually(lambda: "walnut" not in request(host, "/sessions.html")[1])


def test_options_outlast_a_rebuild(home, log):
    with served(home, "--language", "ko") as host:
        ClaudeLog("new").turn("A new walnut session").write(home)
        eventually(lambda: "walnut" in request(host, "/sessions.html")[1])
        assert 'lang="ko"' in request(host, "/sessions.html")[1]


def test_a_live_session_grows_in_place_and_can_be_followed(home, log, page):
    with served(home) as host:
        visit(page, f"http://{host}/sessions/claude-{log.id}.html")
        page.evaluate("() => { window.stayed = true; scrollTo(0, 1200); }")
        reading = page.locator("#s20")
        page.wait_for_timeout(200)
        before = reading.bounding_box()["y"]
        log.turn("A later request", "First news").write(home)
        expect(page.locator("#s61")).to_contain_text("First news", timeout=30_000)
        assert page.evaluate("() => window.stayed")
        assert reading.bounding_box()["y"] == pytest.approx(before, abs=2)
        page.get_by_text("Follow latest").click()
        log.turn("The last request", "Second news").write(home)
        expect(page.locator("#s63")).to_be_in_viewport(timeout=30_000)
        page.close()


def test_project_pages_keep_up(home, log, page):
    with served(home) as host:
        visit(page, f"http://{host}/projects/index.html#sort=name")
        ClaudeLog("blog", "/work/blog").turn("Write").write(home)
        expect(page.locator("tbody .row-title")).to_have_text(["blog", "shop"], timeout=30_000)
        expect(page.locator(".page-header")).to_contain_text("2 projects")

        page.get_by_role("link", name="shop").click()
        sessions = page.locator(".tile").first
        expect(sessions).to_have_text(re.compile(r"Sessions\s*1\s*$"))
        page.evaluate("() => { window.stayed = true }")
        ClaudeLog("second").turn("More").write(home)
        expect(sessions).to_have_text(re.compile(r"Sessions\s*2\s*$"), timeout=30_000)
        assert page.evaluate("() => window.stayed")
        page.close()


def test_curation_is_saved_directly(home, log, page):
    with served(home) as host:
        visit(page, f"http://{host}/sessions.html")
        page.evaluate("key => Curation.setTitle(key, 'Chosen name')", f"claude-{log.id}")
        eventually(lambda: "Chosen name" in request(host, "/sessions.html")[1])
        page.close()
    assert (
        json.loads((home.archive / "curation.json").read_bytes())["edits"][0]["value"]
        == "Chosen name"
    )
