"""Using the analytics pages."""

import csv
import re

import pytest
from playwright.sync_api import expect

from agentsite.config import Settings
from agentsite.model import Prompt, Reply, Request, ToolCall
from tests.browser.test_encrypted_site import encrypt, unlock
from tests.render.dashboard.reading import Shown, expect_lead, panel, state_of
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.lists import press
from tests.support.sessions import make_session
from tests.support.summaries import (
    MARKUP,
    MODEL,
    key_of,
    lists_of,
    markup_sessions,
    sample_sessions,
    site_of,
    summarise,
    talk,
    utc,
)

VIEWS = {
    "index.html": ["summary", "activity", "tools", "agents", "concurrency"],
    "cost.html": ["cost"],
    "health.html": ["grades", "problems"],
    "trends.html": ["trends"],
    "digests.html": ["digest"],
}


def failing(name, at, command="make build", **fields):
    steps = [
        Prompt(text="Build the release"),
        ToolCall(
            name="Bash", kind="shell", target=command, status="failed", output="Error: no disk"
        ),
        ToolCall(name="Bash", kind="shell", target="rm -r cache", status="declined"),
        Reply(text="The disk is full."),
    ]
    for minute, step in enumerate(steps):
        step.at = utc(at) + 60 * minute
    return make_session(
        steps, id=name, name=name, **{"project": "shop", "ending": "errored"} | fields
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    extra = [failing("Release", "2026-07-15 09:00"), failing("Release again", "2026-07-16 09:00")]
    return site_of(sample_sessions() + extra).save(tmp_path_factory.mktemp("dashboard"))


@pytest.fixture
def site(folder):
    return file_url(folder)


def period(page):
    return page.locator("[data-period]")


def test_the_overview_opens_on_the_latest_month_and_steps_through_others(folder, site_url, page):
    visit(page, site_url(folder) + "index.html")
    expect_lead(page, "July 2026: about $1.")
    expect(page.get_by_role("button", name="Later")).to_be_disabled()
    press(page, "Earlier")
    expect(period(page)).to_have_text("June 2026")
    assert (state_of(page), Shown(page).count("Sessions")) == ("month=2026-06", 2)
    press(page, "All time")
    expect(page.locator(".tile").first).to_contain_text("1 model unpriced")
    page.go_back()
    expect(period(page)).to_have_text("June 2026")


def test_a_shared_site_and_one_of_a_single_day_open_on_all_time(tmp_path, page):
    shared = lists_of(summarise(sample_sessions()), shared=True)
    visit(page, file_url(shared.save(tmp_path / "shared")) + "cost.html")
    expect_lead(page, "All time")
    visit(page, file_url(lists_of(summarise([talk("One")])).save(tmp_path / "one")) + "index.html")
    expect(panel(page, "timeline")).to_contain_text("12:00")
    expect(panel(page, "calendar")).to_have_count(0)


def test_the_calendar_names_months_in_the_language_of_the_site(tmp_path, page):
    site = lists_of(summarise(sample_sessions()), Settings(timezone="UTC", language="zh-Hans"))
    visit(page, file_url(site.save(tmp_path)) + "index.html")
    headings = panel(page, "calendar").locator("text", has_text="月").all_text_contents()
    assert headings[-7:] == ["2026年1月", "2月", "3月", "4月", "5月", "6月", "7月"]


def test_a_cost_without_input_tokens_is_said_to_be_too_low(tmp_path, page):
    session = talk("Partial")
    session.requests = [Request(at=None, model=MODEL, step=1, output=1000, output_only=True)]
    site = file_url(lists_of(summarise([session])).save(tmp_path))
    visit(page, site + "cost.html")
    expect(page.locator(".notice")).to_contain_text("1 session leaves out input tokens")
    visit(page, site + "sessions.html")
    expect(page.locator("td.cell-cost")).to_have_text("$0.02+")


def test_filters_are_chips_and_follow_the_reader_to_other_pages(site, page):
    visit(page, site + "index.html")
    period(page).click()
    press(page, "Last 90 days")
    page.locator("summary", has_text="Include").click()
    page.get_by_label("Automated sessions").uncheck()
    page.locator("summary", has_text="Project").click()
    page.get_by_role("checkbox", name="shop").check()
    expect(page.locator(".active-filters .chip")).to_have_count(3)
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Health").click()
    expect_lead(page, "Last 90 days: 1 of 3 sessions completed. 2 need a look.")
    page.get_by_role("main").get_by_role("link", name="What keeps going wrong").click()
    press(page, "Remove filter: Project: shop")
    assert state_of(page) == "view=problems&range=90&automated=hide"
    press(page, "Clear all")
    expect(period(page)).to_have_text("July 2026")


def test_filters_and_views_also_work_in_an_encrypted_site(folder, tmp_path, page):
    unlock(page, file_url(encrypt(folder, tmp_path)) + "index.html#month=2026-06")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Health").click()
    expect_lead(page, "June 2026: 2 of 2 sessions completed.")
    page.get_by_role("main").get_by_role("link", name="What keeps going wrong").click()
    press(page, "Show all time")
    expect_lead(page, "All time: 2 failed calls.")


def test_back_from_a_session_returns_to_the_same_place(site, page):
    visit(page, site + "cost.html#range=all")
    link = panel(page, "sessions").get_by_role("link", name="Checkout")
    link.click()
    page.wait_for_url(re.compile("sessions/"))
    page.go_back()
    expect(link).to_be_in_viewport()


def test_empty_states_offer_a_way_out(site, page):
    visit(page, site + "cost.html#month=2026-12")
    expect(page.locator(".empty")).to_contain_text("Nothing in December 2026")
    expect(page.locator(".empty")).to_contain_text("Latest activity: 20 Jul 2026.")
    press(page, "Show July 2026")
    expect_lead(page, "July 2026")
    visit(page, site + "index.html#project=gone&day=nonsense&view=what&by=never")
    press(page, "Clear filters")
    expect_lead(page, "July 2026")


def test_charts_answer_to_pointer_and_keyboard(site, page):
    visit(page, site + "index.html#from=2026-07-19&to=2026-07-21")
    chart = panel(page, "timeline").locator(".dash-chart")
    chart.hover()
    expect(page.locator(".dash-tip > div")).to_have_text(
        ["claude-sonnet-4-5$1.35", "claude-haiku-4-5$0.01", "Total$1.36"]
    )
    chart.click()
    expect(period(page)).to_have_text("Mon 20 Jul 2026")
    page.mouse.move(0, 0)
    for key in ["ArrowRight"] * 13 + ["Enter"]:
        chart.press(key)
    dialog = page.get_by_role("dialog", name="20 Jul 2026, 12:00")
    dialog.get_by_role("link", name="Checkout").click()
    assert page.url == f"{site}sessions/{key_of('Checkout')}.html"


def test_a_finger_reads_a_bar_before_it_chooses_it(site, new_page):
    page = new_page(viewport=PHONE, has_touch=True)
    visit(page, site + "index.html#from=2026-07-19&to=2026-07-21")
    chart = panel(page, "timeline").locator(".dash-chart")
    chart.tap()
    expect(page.locator(".dash-tip")).to_contain_text("Mon 20 Jul 2026")
    assert state_of(page).startswith("from=")
    chart.tap()
    expect(period(page)).to_have_text("Mon 20 Jul 2026")
    press(page, "Filters")
    page.locator("summary", has_text="Model").tap()
    expect(page.get_by_role("checkbox", name="claude-haiku-4-5")).to_be_in_viewport()
    assert_fits_width(page)


def test_a_bar_filters_and_a_grade_lists_its_sessions(site, page):
    visit(page, site + "index.html")
    panel(page, "projects").get_by_role("button", name="blog").click()
    expect_lead(page, "All of it was blog")
    visit(page, site + "health.html")
    panel(page, "outcomes").get_by_role("button", name="Errored").click()
    expect(page.locator("dialog .dash-session > a")).to_have_text(["Release again", "Release"])
    page.get_by_role("link", name="Open in the session list").click()
    expect(page.locator("[data-session-count]")).to_contain_text("2 sessions")


def test_a_failure_leads_to_its_steps(site, page):
    visit(page, site + "health.html#view=problems")
    problem = page.locator(".dash-problem")
    expect(problem).to_contain_text("2 times in 2 sessions")
    problem.locator("summary").click()
    step = f"sessions/{key_of('Release again')}.html#s1"
    expect(problem.get_by_role("link").first).to_have_attribute("href", step)
    visit(page, site + "index.html#view=tools")
    press(panel(page, "tools").locator("tbody tr", has_text="Bash"), "2")
    expect(page.locator("dialog .dash-session > a").first).to_have_attribute("href", step)


def test_a_table_view_sorts_keeps_the_focus_and_downloads_safely(tmp_path, page):
    formula = '=HYPERLINK("http://example.invalid","x")'
    sessions = [talk("A", project=formula), talk("B", output=5000)]
    visit(page, file_url(lists_of(summarise(sessions)).save(tmp_path)) + "index.html")
    projects = panel(page, "projects")
    press(projects, "Show as a table")
    expect(projects.locator("tbody th")).to_have_text(["shop", formula])
    expect(projects.get_by_role("button", name="Show as a table")).to_be_focused()
    press(projects, "Project")
    expect(projects.locator("tbody th")).to_have_text([formula, "shop"])
    with page.expect_download() as download:
        press(projects, "Download as CSV")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = [row[:2] for row in csv.reader(file)]
    assert rows == [["Project", "Cost (USD)"], ["shop", "0.075"], [f"'{formula}", "0.015"]]


def test_terms_are_typed_kept_in_the_url_and_limited(site, page):
    visit(page, site + "trends.html")
    field = page.get_by_role("textbox", name="Terms")
    field.fill("DISK, release|checkout")
    field.press("Enter")
    expect_lead(page, "“release|checkout” came up 4 times")
    assert state_of(page) == "term=DISK&term=release%7Ccheckout"
    expect(field).to_be_focused()
    panel(page, "term-totals").get_by_role("button", name="DISK").click()
    expect(page.locator("dialog .dash-session > a").first).to_have_attribute(
        "href", re.compile("#s3$")
    )
    page.keyboard.press("Escape")
    field.fill(",".join("abcdefghijkl"))
    field.press("Enter")
    expect(page.locator(".dash-terms .chip")).to_have_count(12)


def test_a_digest_skips_quiet_days_and_copies_as_markdown(site, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, site + "digests.html")
    press(page, "Copy as Markdown")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == [
        *["## Mon 20 Jul 2026", "", "### shop", ""],
        *["1 session, 5m active, 1 file changed, about $1.36", ""],
        *["- Checkout (completed)", "  - Please see to Checkout", ""],
        "Files: `src/pay.py`",
    ]
    press(page, "Earlier")
    expect(period(page)).to_have_text("Thu 16 Jul 2026")
    press(page, "Week")
    expect(page.locator(".dash-work h3")).to_have_text(["Release", "Release again"])


def test_hidden_sessions_and_rebuilds_are_followed(tmp_path, page):
    sessions = sample_sessions()
    visit(page, file_url(lists_of(summarise(sessions)).save(tmp_path)) + "index.html#view=activity")
    expect_lead(page, "in 5 sessions")
    page.evaluate("key => Curation.setHidden([key], true)", key_of("Checkout"))
    expect_lead(page, "in 4 sessions")
    lists_of(summarise([*sessions, talk("New", "2026-07-02 10:00")])).save(tmp_path)
    page.evaluate("Chunks.forget(), document.dispatchEvent(new Event('agentsite:rebuilt'))")
    expect_lead(page, "in 5 sessions")


def test_files_of_two_builds_give_no_figures(tmp_path, page, page_problems):
    stale = lists_of(summarise(sample_sessions()[2:]))["chunks/dashboard/slots.js"]
    files = lists_of(summarise(sample_sessions()))
    files.write("chunks/dashboard/slots.js", stale)
    visit(page, file_url(files.save(tmp_path)) + "cost.html")
    expect(page.locator(".empty")).to_contain_text("from different builds")
    page_problems.clear()


def each_view(page, site, state):
    for path, views in VIEWS.items():
        visit(page, site + path)
        for view in views:
            yield Shown(page, f"view={view}&{state}")


def test_log_text_stays_text(tmp_path, page):
    sessions = [*markup_sessions(), failing(f"3 {MARKUP}", "2026-07-01 10:00", MARKUP)]
    for _ in each_view(page, file_url(site_of(sessions).save(tmp_path)), "term=<blink>"):
        assert page.locator("main :is(img, blink, script)").count() == 0
    expect(page.locator(".dash-digest h2").filter(has_text=MARKUP)).to_have_count(1)


def test_a_log_without_times_or_usage_shows_nothing_as_zero(tmp_path, page):
    bare = make_session([Prompt(text="Hello there"), Reply(text="Hello.")], ending="finished")
    overview, *_ = each_view(page, file_url(site_of([bare]).save(tmp_path)), "term=hello")
    assert overview.figures["Cost"] == overview.figures["Active time"]
    assert overview.figures["Cost"] == ["–", "Not recorded by this agent"]


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_every_view_is_accessible_and_fits(demo_site, new_page, options):
    page = new_page(**options)
    for shown in each_view(page, file_url(demo_site), "term=test&term=fix"):
        assert not shown.is_empty
        assert not re.search(
            r"NaN|undefined|null|Infinity", " ".join(map(str, shown.figures.values()))
        )
        assert_fits_width(page)
        assert_accessible(page)
