"""A smoke test in Firefox, mostly from disk, where it differs most from Chromium."""

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys

from tests.browser.test_appearance import SESSION
from tests.browser.test_encrypted_site import PASSWORD, TITLE, encrypt
from tests.support.browser import file_url
from tests.support.firefox import PATIENCE_SECONDS, running_firefox


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("profile")) as started:
        yield started


def test_a_session_page_opens_a_call_and_paints_its_icons(firefox, demo_site, site_url):
    firefox.visit(site_url(demo_site) + SESSION + "#s7")
    firefox.wait_for("document.querySelector('#s7 .body')?.innerText.includes('FAILED')")
    icon = firefox.find(".appearance .icon")
    firefox.evaluate("document.querySelector('.appearance .icon').style.opacity = 0")
    blank = firefox.driver.screenshot(icon)
    firefox.evaluate("document.querySelector('.appearance .icon').style.opacity = 1")
    # Firefox loads a mask in the background, even from a data: address.
    assert Wait(None, timeout=PATIENCE_SECONDS).until(
        lambda _: firefox.driver.screenshot(icon) != blank
    )


def test_search_finds_a_word(firefox, demo_site):
    firefox.visit(file_url(demo_site) + "search.html?q=clocks")
    assert firefox.find(".search-hit mark").text == "clocks"


def test_a_preference_crosses_pages_although_each_file_has_its_own_storage(
    firefox, demo_site, tmp_path
):
    for name in ("a.html", "b.html"):
        (tmp_path / name).write_text("<!doctype html>")
        firefox.driver.navigate(file_url(tmp_path) + name)
        assert firefox.evaluate("[localStorage.length, localStorage.seen = 1][0]") == 0

    firefox.visit(file_url(demo_site) + "files.html")
    firefox.find(".appearance summary").click()
    firefox.find(".appearance .segmented > :last-child").click()
    firefox.visit(file_url(demo_site) + SESSION)
    assert firefox.wait_for("document.documentElement.dataset.theme") == "dark"


def test_an_encrypted_site_unlocks(firefox, demo_site, tmp_path):
    firefox.driver.navigate(file_url(encrypt(demo_site, tmp_path)) + "index.html")
    firefox.find("form:not([hidden]) [type=password]").send_keys(PASSWORD + Keys.ENTER)
    firefox.find("body[data-mounted] a[href*='sessions.html']").click()
    assert firefox.wait_for(f"document.querySelector('tbody')?.innerText.includes({TITLE!r})")
