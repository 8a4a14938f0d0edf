"""The search page and the palette, as a reader works them."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from agentsite.config import Settings
from agentsite.publish.encrypted_site import encrypt_site
from tests.search.indexing import write_files, write_site
from tests.search.pages import QUERY, listed, sample_families, search, settled
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_accessible,
    assert_fits_width,
    file_url,
    visit,
)

FAMILIES = sample_families()
DEPLOY = f"sessions/{FAMILIES[0][0].key}.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("search"), FAMILIES)


def test_a_page_loads_no_search_file_until_the_palette_opens(page, site):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, file_url(site) + DEPLOY)
    assert not [url for url in requests if re.search("/chunks/search/|pagefind", url)]
    page.keyboard.press("Control+k")
    expect(page.locator(".search-status")).to_have_text("Recent sessions")
    expect(page.locator(".search-title").first).to_have_text("Spread")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Spread")


def test_every_way_in_and_out_of_the_palette(page, site):
    visit(page, file_url(site) + DEPLOY)
    box = page.locator("[data-search-box] input")
    for key in ("Control+k", "Meta+k", "/", None):
        page.keyboard.press(key) if key else box.click()
        expect(page.locator(QUERY)).to_be_focused()
        page.keyboard.type("ballast")
        expect(page.locator(QUERY)).to_have_value("ballast")
        page.keyboard.press("Escape")
        expect(page.locator("dialog")).to_have_count(0)
    box.focus()
    expect(page.locator("dialog")).to_have_count(0)
    page.keyboard.type("gondola")
    settled(page)
    assert listed(page) == [("Deploy", [0])]
    page.get_by_role("link", name="Open as a page").click()
    expect(page).to_have_url(re.compile(r"/search\.html#q=gondola$"))
    expect(page.locator("[data-result]")).to_have_count(1)


def test_enter_opens_the_step_and_back_restores_the_palette(page, site, site_url):
    visit(page, site_url(site) + "sessions.html")
    page.keyboard.press("Control+k")
    page.keyboard.type("symbolic\n")
    expect(page).to_have_url(re.compile(f"{DEPLOY}#s2&q=symbolic$"))
    page.go_back()
    expect(page.locator(QUERY)).to_have_value("symbolic")
    expect(page.locator("[data-result]")).to_be_focused()


def test_a_hit_on_the_same_page_closes_the_palette_until_back(page, site):
    visit(page, file_url(site) + DEPLOY)
    page.keyboard.press("/")
    page.keyboard.type("chartreuse\n")
    expect(page).to_have_url(re.compile("#s5&q=chartreuse$"))
    expect(page.locator("dialog")).to_have_count(0)
    page.go_back()
    expect(page.locator(QUERY)).to_have_value("chartreuse")


def test_back_restores_the_page_with_its_filters_and_place(page, site, site_url):
    visit(page, site_url(site) + "search.html?q=gondola")
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Project").select_option("shop")
    assert search(page, "widget") == [("Deploy", [0, 3, 2])]
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("#s3&q=widget$"))
    page.go_back()
    expect(page.locator("[data-result]").nth(1)).to_be_focused()
    expect(page.get_by_label("Project")).to_have_value("shop")
    page.keyboard.type("s")
    expect(page.locator(QUERY)).to_have_value("widgets")


def test_an_empty_result_offers_a_way_out(page, site):
    visit(page, file_url(site) + "search.html#q=ballast&kind=error&agent=claude")
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator("[data-result]")).to_have_count(1)
    assert search(page, "ballast?") == []
    page.get_by_role("button", name="Search for the words alone").click()
    expect(page.locator("[data-result]")).to_have_count(1)


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_results_are_accessible_and_fit(new_page, site, viewport, scheme):
    page = new_page(viewport=viewport, color_scheme=scheme)
    visit(page, file_url(site) + "search.html#q=widget&from=2026-01-01")
    expect(page.locator(".search-status")).to_have_text("2 sessions, 1 subagent")
    assert_accessible(page)
    assert_fits_width(page)
    visit(page, file_url(site) + "pinned.html")
    page.keyboard.press("Control+k")
    assert search(page, "widget")
    assert_accessible(page)


def test_search_and_back_work_in_an_encrypted_site(page, site, tmp_path):
    files, password = {}, "a long enough password"
    encrypt_site(site, SimpleNamespace(write=files.__setitem__), password, Settings())
    page.goto(file_url(write_files(tmp_path, files)) + "index.html")
    page.locator("input[type=password]").fill(password)
    page.keyboard.press("Enter")
    page.wait_for_selector("body[data-mounted] [data-search-box]")
    page.keyboard.press("Control+k")
    page.keyboard.type("symbolic\n")
    expect(page.locator("#s2")).to_contain_text("beyond a symbolic link")
    page.wait_for_selector("body[data-mounted] #s2")
    page.go_back()
    expect(page.locator("[data-result]")).to_be_focused()
    page.get_by_role("link", name="Open as a page").click()
    expect(page.locator(".search-page [data-result]")).to_have_count(1)
