"""The Vitals tab, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.render.session.pages import Pages, go, key
from tests.render.session.timed import MARKUP, STORY, long_family, story_family, untimed_session
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, visit
from tests.support.lists import press

GUTTER = 76
# The story's 90 active seconds, and the break that stands for its pause.
AXIS_SECONDS = 90 * 1.025
ROW_MIDDLES = {"messages": 15, "shell": 43}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pages = Pages(story_family(), long_family(700), [untimed_session()])
    return pages.save_site(tmp_path_factory.mktemp("vitals"))


def vitals(page, site, name="story"):
    go(page, site, "#tab=vitals", name)
    chart(page).scroll_into_view_if_needed()


def chart(page, name="Timeline"):
    return page.get_by_role("slider", name=name)


def point(page, seconds, row):
    box = chart(page).bounding_box()
    across = GUTTER + (box["width"] - GUTTER) * seconds / AXIS_SECONDS
    return box["x"] + across, box["y"] + ROW_MIDDLES[row]


def tip(page):
    return page.locator(".step-tip").filter(visible=True)


def table_steps(page):
    return page.locator(".step-table tbody th")


def expect_opened(page, name):
    expect(page.locator(f"#s{STORY[name]}.current")).to_be_in_viewport()


def test_the_figures(page, site, site_url):
    visit(page, f"{site_url(site)}sessions/{key('story')}.html")
    press(page.locator(".tabs"), "Vitals")
    expect(page.locator(".vitals .tile")).to_have_text(
        [
            "Active time1m 30s1h 2m on the wall clock",
            "Turns2The longest took 46s",
            "Tool calls111 failed",
            f"Slowest call15sAgent calls · Step {STORY['right']}",
        ]
    )
    by_tool, slowest = page.locator(".rankings tbody").all()
    expect(by_tool.locator("tr").nth(1).locator("> *")).to_have_text(["Shell", "10s", "2", "1"])
    expect(slowest.locator("tr").first).to_contain_text(MARKUP)
    slowest.get_by_role("link", name="pytest -q").click()
    expect_opened(page, "failure")


def test_a_bar_previews_and_opens_its_step(page, site):
    vitals(page, site)
    page.mouse.move(*point(page, 14, "shell"))
    expect(tip(page)).to_contain_text("pytest -q")
    page.mouse.click(*point(page, 14, "shell"))
    expect_opened(page, "failure")
    page.go_back()
    expect(chart(page)).to_be_visible()


def test_a_first_tap_previews_and_a_second_opens(new_page, site):
    page = new_page(viewport=PHONE, has_touch=True)
    vitals(page, site)
    page.touchscreen.tap(*point(page, 14, "shell"))
    expect(tip(page)).to_contain_text("pytest -q")
    page.touchscreen.tap(*point(page, 14, "shell"))
    expect_opened(page, "failure")


def test_keys_reach_every_bar_and_parallel_ones_have_lanes(page, site):
    vitals(page, site)
    page.get_by_role("button", name="Table").focus()
    page.keyboard.press("Tab")
    tops = {}
    for number in range(len(STORY) + 2):
        expect(chart(page)).to_have_attribute("aria-valuenow", str(number))
        said = chart(page).get_attribute("aria-valuetext")
        tops[said] = page.locator(".timeline-chart .chart-marker").bounding_box()["y"]
        page.keyboard.press("ArrowRight")
    for start, lanes in [("Read", 3), ("Agent", 2), ("Subagent", 2), ("Edit", 1)]:
        assert len({top for said, top in tops.items() if said.startswith(start)}) == lanes
    page.keyboard.press("+")
    expect(page.get_by_role("button", name="Show all", exact=True)).to_be_enabled()
    page.keyboard.press("Home")
    expect(tip(page)).to_contain_text("Make retries patient")
    page.keyboard.press("Enter")
    expect_opened(page, "request")


def test_zooming_narrows_the_table_too(page, site):
    vitals(page, site)
    page.mouse.move(*point(page, 8, "messages"))
    page.mouse.down()
    page.mouse.move(*point(page, 22, "messages"), steps=3)
    page.mouse.up()
    press(page, "Table")
    expect(table_steps(page)).to_have_text([str(STORY["failure"]), str(STORY["edit"])])
    press(page, "Pan left")
    expect(table_steps(page).first).to_have_text(str(STORY["thought"]))
    press(page, "Show all")
    expect(table_steps(page)).to_have_count(len(STORY))
    press(page, "Zoom in")
    expect(table_steps(page).first).to_have_text(str(STORY["left"]))
    press(page, "Zoom out")
    page.get_by_label("Skip idle").uncheck()
    press(page, "Zoom in")
    expect(page.locator(".step-table")).to_contain_text("No step began in this stretch.")


def test_the_wheel_zooms_only_with_ctrl(page, site):
    vitals(page, site)
    page.mouse.move(*point(page, 30, "messages"))
    page.mouse.wheel(0, -1)
    expect(page.get_by_role("button", name="Zoom out")).to_be_disabled()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    expect(page.get_by_role("button", name="Zoom out")).to_be_enabled()


def test_the_context_chart_gives_each_request(page, site):
    vitals(page, site)
    expect(page.locator(".vitals-legend").first).to_contain_text("Compacted")
    context = chart(page, "Context and tokens")
    context.scroll_into_view_if_needed()
    context.hover(position={"x": GUTTER + 100, "y": 100})
    expect(tip(page)).to_contain_text("110k context · 100k cached · 10k new · 10k out · $0.21")
    context.click(position={"x": GUTTER + 100, "y": 100})
    expect_opened(page, "answer")


def test_the_table_pages_through_steps_that_are_not_loaded(page, site):
    vitals(page, site, "long")
    press(page, "Table")
    press(page, "Later")
    for _ in range(11):
        page.keyboard.press("Enter")
    cells = page.locator(".step-table tbody tr").nth(3).locator("> *")
    expect(cells).to_have_text(
        ["603", "Run make target603", "20:06", "4s", "36.5k", "36.2k", "300", "603", "$0.02"]
    )
    expect(page.locator("#s603")).to_have_count(0)
    press(page, "Earlier")
    expect(table_steps(page).first).to_have_text("550")


def test_the_charts_follow_the_theme(page, site):
    vitals(page, site)
    picture = "() => document.querySelector('.timeline-chart canvas').toDataURL()"
    light = page.evaluate(picture)
    page.evaluate("postMessage({type: 'theme:set', theme: 'dark'}, '*')")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate(picture) != light


def test_the_charts_follow_the_text_size(page, site):
    vitals(page, site)
    before = chart(page).bounding_box()["height"]
    page.evaluate("document.documentElement.style.fontSize = '24px'")
    chart(page).scroll_into_view_if_needed()
    box = chart(page).bounding_box()
    assert box["height"] == pytest.approx(1.5 * before)
    across = 1.5 * GUTTER + (box["width"] - 1.5 * GUTTER) * 14 / AXIS_SECONDS
    chart(page).hover(position={"x": across, "y": 1.5 * ROW_MIDDLES["shell"]})
    expect(tip(page)).to_contain_text("pytest -q")


def test_what_a_log_lacks_is_said_and_not_shown_as_zero(page, site):
    vitals(page, site, "untimed")
    panel = page.locator(".vitals")
    expect(panel.locator(".tile").first).to_have_text("Active time–This log has no times")
    expect(panel).to_contain_text("no token counts")
    expect(panel).to_contain_text("Calls by tool")
    expect(panel).to_contain_text("Results are not recorded")
    expect(panel).not_to_contain_text(re.compile("Slowest|0s"))


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "color_scheme": "dark", "has_touch": True}]
)
def test_it_is_accessible_and_fits(new_page, site, options):
    page = new_page(**options)
    vitals(page, site)
    page.locator(".tabs").scroll_into_view_if_needed()
    expect(page.locator("[data-tab=vitals]")).to_be_in_viewport(ratio=0.99)
    for view in ("Chart", "Table"):
        press(page, view)
        assert_fits_width(page)
        assert_accessible(page)
