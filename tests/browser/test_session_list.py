import re

import pytest
from playwright.sync_api import expect

from agentsite.model import Prompt, Reply
from agentsite.render.projects import project_page
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.lists import expect_titles, press, row
from tests.support.sessions import make_session
from tests.support.summaries import (
    MARKUP,
    copies,
    key_of,
    lists_of,
    markup_sessions,
    sample_sessions,
    site_of,
    summarise,
    talk,
)

ALL = ["Checkout", "Docs", "Nightly", "Cart", "Cart again", "Scratch"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return site_of(sample_sessions()).save(tmp_path_factory.mktemp("site"))


@pytest.fixture
def listing(page, folder):
    visit(page, file_url(folder) + "sessions.html")
    return page


def test_sessions_nest_fold_and_carry_their_badges(page, folder, site_url):
    visit(page, site_url(folder) + "sessions.html")
    expect_titles(page, ALL)
    expect(page.locator("[data-session-count]")).to_have_text("8 sessions, 1 subagent")
    expect(row(page, "Docs")).to_contain_text(re.compile("Archived.*2 unreadable lines"))
    expect(row(page, "Scratch")).to_contain_text("Unpriced")
    press(page, "1 subagent")
    press(page, "2 more like this")
    expect_titles(page, ["Checkout", "Helper", "Docs", *["Nightly"] * 3, *ALL[3:]])
    row(page, "Helper").locator(".cell-cost").click()
    page.wait_for_url(f"**/sessions/{key_of('Helper')}.html")


def test_filters_live_in_the_url_and_back_undoes_them(listing):
    listing.locator("summary", has_text="Project").click()
    listing.get_by_role("checkbox", name="blog").check()
    listing.get_by_role("checkbox", name="Unknown project").check()
    expect_titles(listing, ["Docs", "Scratch"])
    assert listing.url.endswith("#project=blog&project=")
    listing.go_back()
    expect_titles(listing, ["Docs"])
    listing.keyboard.press("Escape")
    press(listing, "Remove filter: Project: blog")
    listing.locator("summary", has_text="Project").click()
    press(listing, "Leave out shop")
    listing.reload()
    expect_titles(listing, ["Docs", "Scratch"])


def test_links_from_other_pages_filter_by_the_sites_own_clock(listing):
    address = listing.url
    # Docs ran at 22:30 UTC on Friday the 10th, which is Saturday in Berlin.
    for state, titles, chip in [
        ("day=2026-07-11", ["Docs"], "On 11 Jul 2026"),
        ("weekday=5&hour=0", ["Docs"], "Sat"),
        (f"keys={key_of('Helper')},{key_of('Cart')}", ["Helper", "Cart"], "2 chosen sessions"),
        ("model=claude-haiku-4-5", ["Helper"], "Model: claude-haiku-4-5"),
        ("agent=other", ["Docs"], "Agent: Other"),
    ]:
        listing.goto(f"{address}#{state}")
        expect(listing.locator(".active-filters")).to_contain_text(chip)
        expect_titles(listing, titles)


def test_more_filters_and_the_way_out_of_an_empty_list(listing):
    press(listing, "More filters")
    press(listing.get_by_role("group", name="Automated"), "Leave out")
    expect_titles(listing, [title for title in ALL if title != "Nightly"])
    listing.get_by_label("Prompts, min").fill("3")
    assert_accessible(listing)
    press(listing, "Done")
    expect_titles(listing, ["Cart"])
    listing.keyboard.press("f")
    listing.keyboard.type("nowhere")
    expect(listing.get_by_text("No sessions match these filters")).to_be_visible()
    press(listing, "Clear filters")
    expect_titles(listing, ALL)


def test_a_heading_sorts_and_then_reverses(listing):
    press(listing, "Cost")
    expect(listing.locator(".row-title").first).to_have_text("Checkout")
    press(listing, "Cost")
    expect(listing.locator("[aria-sort=ascending]")).to_have_text("Cost")
    assert listing.locator(".row-title").all_inner_texts()[-2:] == ["Checkout", "Scratch"]


def test_a_grouping_is_drawn_as_a_list_or_a_board(listing):
    listing.locator("summary", has_text="Group").click()
    press(listing.locator(".menu[open]"), "Project")
    expect(listing.locator(".group-row strong")).to_have_text(["shop", "blog", "Unknown project"])
    listing.locator(".group-row").first.click()
    expect_titles(listing, ["Docs", "Scratch"])
    press(listing, "Board")
    expect(listing.locator(".board-column").nth(1).locator(".row-title")).to_have_text(["Docs"])
    row(listing, "Docs").get_by_role("link").focus()
    listing.keyboard.press(" ")
    expect(listing.get_by_role("dialog", name="Docs")).to_be_visible()


def test_space_previews_without_leaving_the_list(listing):
    listing.keyboard.press("j")
    listing.keyboard.press(" ")
    preview = listing.get_by_role("dialog")
    expect(preview.locator(".step-text")).to_have_text(
        ["Please see to Checkout", "Finished with Checkout."]
    )
    expect(preview.get_by_role("link", name="pay.py")).to_have_attribute("href", re.compile("#s1$"))
    assert_accessible(listing)
    listing.keyboard.press("j")
    expect(preview).to_contain_text("Finished with Docs.")
    listing.keyboard.press(" ")
    expect(listing.get_by_role("link", name="Docs", exact=True)).to_be_focused()


def test_a_long_list_holds_few_rows_and_back_returns_to_the_same_one(page, tmp_path):
    site = lists_of(copies(summarise([talk("One")])[0], 3000))
    site[f"sessions/{key_of('copy 2999')}.html"] = b"<title>Last</title>"
    visit(page, file_url(site.save(tmp_path)) + "sessions.html")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    last = page.get_by_role("link", name="Copy 2999")
    expect(last).to_be_in_viewport()
    assert page.locator("tbody tr").count() < 60
    last.click()
    expect(page).to_have_title("Last")
    page.go_back()
    expect(last).to_be_in_viewport()
    for _ in range(60):
        page.keyboard.press("k")
    expect(page.locator(":focus")).to_have_text("Copy 2939")
    expect(page.locator(":focus")).to_be_in_viewport()


def test_a_rebuild_redraws_the_list_in_place(page, tmp_path, serve_folder):
    sessions = [talk("Old"), talk("Elsewhere", project="blog")]
    lists_of(summarise(sessions)).save(tmp_path)
    visit(page, serve_folder(tmp_path) + "sessions.html#project=shop")
    lists_of(summarise([*sessions, talk("New", "2026-08-01 10:00")])).save(tmp_path)
    page.evaluate("Chunks.forget(); document.dispatchEvent(new Event('agentsite:rebuilt'))")
    expect_titles(page, ["New", "Old"])


def test_what_a_log_does_not_record_is_a_dash_and_sorts_last(page, tmp_path):
    bare = make_session([Prompt(text="No clock"), Reply(text="None at all")], project="shop")
    site = file_url(site_of([bare, talk("Timed")]).save(tmp_path))
    visit(page, site + project_page("shop") + "#order=asc")
    expect_titles(page, ["Timed", "No clock"])
    figures = row(page, "No clock").locator(".cell-date, .cell-active, .cell-cost")
    expect(figures).to_have_text(["–"] * 3)


def test_without_scripts_the_list_is_plain_links(new_page, folder):
    page = new_page(java_script_enabled=False)
    page.goto(file_url(folder) + "sessions.html")
    expect(page.locator(".plain-list a:visible")).to_have_count(9)


def test_markup_shows_as_text_in_every_view(page, tmp_path):
    site = file_url(site_of(markup_sessions()).save(tmp_path))

    def check(selector):
        expect(page.locator(selector).filter(has_text=MARKUP).first).to_be_visible()
        assert not page.locator("img, blink").count()

    visit(page, site + "sessions.html#group=machine")
    check(".group-row")
    page.locator("summary", has_text="Model").click()
    page.get_by_role("checkbox", name=MARKUP).first.check()
    check(".active-filters")
    press(page, "Board")
    page.get_by_role("button", name="Preview").first.click()
    check(".step-text")
    check("dialog .path")
    visit(page, site + project_page(MARKUP))
    page.locator(".most-edited a").click()
    check(".file-touch")


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_every_list_is_accessible_and_fits(new_page, folder, options):
    page = new_page(**options)
    for path in [
        "sessions.html#group=status&not-grade=F",
        "files.html",
        "projects/index.html",
        project_page("shop") + "#view=board",
    ]:
        visit(page, file_url(folder) + path)
        assert_accessible(page)
        assert_fits_width(page)


def test_a_filter_counts_sessions_as_the_heading_does(tmp_path, page):
    orphan = talk("Orphan", parent=key_of("Gone"), project="blog")
    site = lists_of(summarise([talk("One"), talk("Stray", parent=key_of("Gone")), orphan]))
    visit(page, file_url(site.save(tmp_path)) + "sessions.html")
    page.locator("summary", has_text="Project").click()
    expect(page.locator(".facet-option label")).to_have_text(["shop1", "blog0"])
