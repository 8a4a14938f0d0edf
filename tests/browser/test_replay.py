"""Replay, in a browser."""

import html
import re

import pytest
from playwright.sync_api import expect

from agentsite.model import Prompt
from tests.render.session.pages import Pages, go, key
from tests.render.session.timed import (
    MARKUP,
    STORY,
    long_family,
    story_family,
    timed,
    untimed_session,
)
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.lists import press

LONG = 2_100


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    small = [untimed_session()], [timed("single", [(Prompt("Hello?"), 0)])], [timed("none", [])]
    pages = Pages(story_family(), long_family(LONG), *small)
    return pages.save_site(tmp_path_factory.mktemp("replay"))


def replay(page, site, place="", name="story"):
    go(page, site, f"#tab=replay&{place}", name)


def row(page, name):
    return page.locator(f"#s{STORY[name]}")


def total(page, name):
    return page.locator(f"[data-total={name}] dd")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_at(page, name):
    step = STORY.get(name, name)
    expect(page.locator(f"#s{step}.current")).to_be_in_viewport()
    expect(page.locator(f"#s{step + 1}")).to_be_hidden()


def expect_clock(page, text):
    expect(page.locator(".replay-clock b")).to_have_text(text)


def track_point(page, share, down=22):
    box = page.get_by_role("slider", name="Playhead").bounding_box()
    return box["x"] + box["width"] * share, box["y"] + down


# With idle time skipped, the story's hour of pause and half-minute of waiting take 6 s each.
PLAYBACK_SECONDS = 44 + 6 + 4 + 6 + 12


def test_the_tab_plays_the_session_to_its_end(page, site, site_url):
    page.clock.install()
    visit(page, f"{site_url(site)}sessions/{key('story')}.html")
    press(page.locator(".tabs"), "Replay")
    expect(button(page, "Pause")).to_be_focused()
    expect(row(page, "done")).to_be_hidden()
    page.get_by_label("Speed").select_option("16")
    page.clock.run_for(1000 * PLAYBACK_SECONDS // 16 + 500)
    expect(page.locator(".replay-tail")).to_contain_text("End of the session")
    expect_at(page, "done")
    expect_clock(page, "1:01:30")
    # The totals have become those at the head of the page.
    expect(total(page, "cost")).to_have_text("$1.05")
    expect(total(page, "tokens")).to_have_text("220k")
    expect(page.locator(".figures")).to_contain_text(re.compile(r"\$1\.05.*220k", re.S))
    press(page, "Play again")
    expect(row(page, "done")).to_be_hidden()


def test_nothing_is_loaded_until_a_tab_needs_it(page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    go(page, site, name="long")
    assert not [url for url in asked if "-timeline" in url or "-p0" in url]
    press(page.locator(".tabs"), "Replay")
    expect(page.locator(".replay-bar")).to_be_visible()
    assert len([url for url in asked if "-timeline" in url]) == 1


def test_an_address_opens_a_moment_with_calls_under_way(page, site):
    replay(page, site, "t=12")
    expect_at(page, "failure")
    expect_clock(page, "0:12")
    expect(row(page, "failure").get_by_text("too soon")).to_be_hidden()
    expect(total(page, "failures")).to_have_text("0")
    expect(page.locator(".replay-tail")).to_contain_text("Running 1 call · 2s")

    replay(page, site, "t=30")
    expect(row(page, "failure").get_by_text("too soon")).to_be_visible()
    expect(page.locator(".under-way")).to_have_count(2)
    expect(page.locator(".replay-rail .at-work")).to_have_count(2)
    expect(total(page, "cost")).to_have_text("$0.30")
    replay(page, site, "t=38")
    expect(page.locator(".replay-rail .at-work")).to_contain_text(MARKUP)
    expect(total(page, "cost")).to_have_text("$0.45")


@pytest.mark.parametrize(
    ("place", "name"),
    [
        (f"#s{STORY['edit']}&tab=replay", "edit"),
        ("#tab=replay&t=1e99", "done"),
        ("#tab=replay&t=soon&step=-4&speed=0", "request"),
    ],
)
def test_other_addresses(page, site, place, name):
    go(page, site, place, "story")
    expect_at(page, name)
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_buttons_and_keys_move_the_playhead(page, site):
    replay(page, site)
    for label, name in [
        ("Next step", "thought"),
        ("Next step", "read"),
        ("Next failure", "failure"),
        ("Previous step", "read3"),
        ("Next prompt", "second"),
    ]:
        press(page, label)
        expect_at(page, name)
    page.get_by_role("slider", name="Playhead").focus()
    for pressed, name in [
        ("k", "answer"),
        ("E", "failure"),
        ("j", "edit"),
        ("ArrowRight", "left"),
        ("ArrowLeft", "edit"),
        ("[", "request"),
        ("]", "second"),
        ("End", "done"),
        ("Home", "request"),
        ("e", "failure"),
    ]:
        page.keyboard.press(pressed)
        expect_at(page, name)
    expect(row(page, "failure").get_by_text("too soon")).to_be_visible()
    expect(page).to_have_url(re.compile(f"#tab=replay&step={STORY['failure']}$"))
    page.keyboard.press("e")
    expect(page.locator(".toast")).to_have_text("No later failure")
    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Play or pause")
    expect(page.get_by_role("dialog").get_by_text("Next step")).to_have_count(1)


def test_idle_time_is_skipped_unless_switched_off_and_settings_are_kept(page, site):
    replay(page, site, "t=50&speed=1&play=1")
    expect(page.locator(".replay-tail")).to_contain_text("Skipping 1h of idle time")
    page.get_by_label("Skip idle").uncheck()
    expect(page.locator(".replay-tail")).to_contain_text("Waiting for the user")
    page.keyboard.press(">")
    expect(page.get_by_label("Speed")).to_have_value("2")
    go(page, site, name="single")
    replay(page, site)
    expect(page.get_by_label("Skip idle")).not_to_be_checked()
    expect(page.get_by_label("Speed")).to_have_value("2")


def test_the_rail_follows_the_playhead_and_leads_back(page, site):
    replay(page, site, f"step={STORY['edit2']}")
    files = page.locator(".replay-rail .files li")
    expect(files).to_have_text(["README.md+2", "src/retry.py+1 −1"])
    expect(row(page, "edit2").locator(".body")).to_contain_text("Lines")
    expect(page.locator(".replay-rail .commits")).to_be_hidden()
    page.keyboard.press("End")
    expect(files).to_have_text(["src/retry.py+2 −2", "README.md+2"])
    expect(page.locator(".replay-rail .commits")).to_contain_text("Wait longer")
    expect(page.locator(".context-meter")).to_contain_text("30k of 200k")
    files.last.click()
    expect_at(page, "edit2")
    page.locator(".outline").get_by_text("Wait longer").click()
    expect_at(page, "commit")


def test_the_scrubber_previews_snaps_and_drags(page, site):
    replay(page, site)
    tip = page.locator(".step-tip")
    page.mouse.move(*track_point(page, 30 / PLAYBACK_SECONDS, down=33))
    expect(tip).to_contain_text(f"Subagent {MARKUP}")
    x, y = track_point(page, 10 / PLAYBACK_SECONDS)
    page.mouse.move(x - 2, y)
    expect(tip).to_contain_text("pytest -q")
    expect(tip).to_contain_text("took 8s")
    page.mouse.down()
    expect_at(page, "failure")
    expect(total(page, "failures")).to_have_text("1")
    page.mouse.move(*track_point(page, 30.5 / PLAYBACK_SECONDS), steps=3)
    page.mouse.up()
    expect_clock(page, "0:30")
    expect_at(page, "right")
    expect(page).to_have_url(re.compile(r"&t=30\.\d+$"))


def test_the_scrubber_marks_each_sort_of_landmark(page, site):
    replay(page, site)
    colour_at = """([share, y]) => {
      const canvas = document.querySelector(".scrubber canvas");
      const [r, g, b] = canvas.getContext("2d").getImageData(share * canvas.width, y, 1, 1).data;
      return [r, g, b];
    }"""
    page.wait_for_function("() => document.querySelector('.scrubber canvas').width > 300")
    for seconds, y, colour in [
        (10, 14, [185, 42, 42]),
        (50, 8, [31, 95, 209]),
        (67, 12, [23, 112, 58]),
        (30, 29, [109, 67, 192]),
    ]:
        drawn = page.evaluate(colour_at, [seconds / PLAYBACK_SECONDS, y])
        assert drawn == pytest.approx(colour, abs=3)
    assert max(page.evaluate(colour_at, [20 / PLAYBACK_SECONDS, 22])) < 100, "an edit is dark"


def test_scrolling_stops_following_until_asked(page, site):
    replay(page, site, "t=1000&speed=1&play=1", "long")
    back = button(page, "Back to playhead")
    expect(page.locator(".replay-tail")).to_be_in_viewport()
    expect(back).to_be_hidden()
    page.mouse.move(700, 400)
    page.mouse.wheel(0, -1500)
    expect(back).to_be_visible()
    expect(page.locator(".replay-tail")).not_to_be_in_viewport()
    back.click()
    expect(page.locator(".replay-tail")).to_be_in_viewport()
    expect(back).to_be_hidden()
    page.evaluate("scrollBy(0, -900)")
    expect(back).to_be_visible()


def test_opening_an_earlier_step_leaves_the_playhead_alone(page, site):
    replay(page, site, f"step={STORY['right']}")
    row(page, "failure").locator("> summary").click()
    expect(row(page, "failure").locator(".body")).to_be_visible()
    expect(row(page, "right")).to_be_visible()
    expect_clock(page, "0:40")
    press(page, "Back to playhead")
    expect_at(page, "right")


def test_replay_starts_from_any_step_and_leaves_the_transcript_whole(page, site):
    go(page, site, name="story")
    row(page, "second").hover()
    press(row(page, "second"), "Replay from here")
    press(page, "Pause")
    expect(row(page, "second")).to_be_visible()
    expect(row(page, "done")).to_be_hidden()
    press(page.locator(".tabs"), "Transcript")
    expect(row(page, "done")).to_be_visible()
    expect(page.locator(".ahead, .under-way, .replay-bar, .replay-rail")).to_have_count(0)
    expect(page.locator(".rail .health")).to_be_visible()
    page.go_back()
    expect(page.locator(".replay-bar")).to_be_visible()


def test_find_moves_the_playhead_to_a_match_ahead(page, site):
    replay(page, site)
    page.keyboard.press("f")
    page.keyboard.type("Committed.\n")
    expect_at(page, "done")
    expect(page.locator("mark.active")).to_be_in_viewport()


def test_it_respects_the_view_s_filters_and_order(page, site):
    replay(page, site)
    page.locator(".view-menu > summary").click()
    page.get_by_label("Conversation only").check()
    page.get_by_label("Newest first").check()
    page.keyboard.press("Escape")
    press(page, "Next step")
    expect_at(page, "answer")
    press(page, "Next step")
    expect_at(page, "second")
    assert row(page, "second").bounding_box()["y"] < row(page, "answer").bounding_box()["y"]


def test_a_link_to_the_moment_can_be_copied(new_page, site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    replay(page, site, "t=12.5")
    press(page, "Copy link to this moment")
    expect(page.locator(".toast")).to_have_text("Link copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith(".html#tab=replay&t=12.5")


def test_a_long_session_loads_only_what_is_near_the_playhead(page, site):
    replay(page, site, f"step={LONG - 1}", "long")
    expect_at(page, LONG - 1)
    expect(page.locator(".segment.unloaded")).not_to_have_count(0)
    page.mouse.move(*track_point(page, 0.5, down=40))
    expect(page.locator(".step-tip")).to_contain_text(re.compile(r"(step |target|file)\d+"))
    page.mouse.down()
    page.mouse.move(*track_point(page, 0.4), steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"&t=1\d{3}\b"))
    expect_at(page, int(page.get_by_role("slider").get_attribute("aria-valuenow")))
    expect(button(page, "Back to playhead")).to_be_hidden()

    second_segment = page.evaluate("Page.data('transcript-index').segments[1]")
    replay(page, site, f"step={second_segment - 3}&speed=16&play=1", "long")
    expect(page.locator(f"#s{second_segment + 3}")).to_be_in_viewport()
    expect(button(page, "Back to playhead")).to_be_hidden()


def test_a_log_without_times_replays_step_by_step_and_says_so(page, site):
    replay(page, site, name="untimed")
    expect(page.locator(".replay-tail")).to_contain_text("no times, so it replays step by step")
    expect(page.get_by_label("Skip idle")).to_have_count(0)
    expect(page.locator(".running-totals dt").filter(visible=True)).to_have_text(["Tool calls"])
    press(page, "Play")
    expect_at(page, 3)
    expect(page.locator(".replay-clock")).to_have_text("3 / 3")


def test_the_shortest_sessions(page, site):
    replay(page, site, "play=1", "single")
    expect(page.locator(".replay-tail")).to_contain_text("End of the session")
    replay(page, site, name="none")
    expect(page.locator("[data-tab=replay], [data-tab=vitals]").filter(visible=True)).to_have_count(
        0
    )


def test_with_reduced_motion_nothing_moves_unasked(new_page, site):
    page = new_page(reduced_motion="reduce")
    replay(page, site, "t=30&play=1")
    expect(button(page, "Play")).to_be_visible()
    press(page, "Play")
    expect(button(page, "Pause")).to_be_visible()
    assert page.evaluate("document.getAnimations().length") == 0
    go(page, site, name="long")
    press(page.locator(".tabs"), "Replay")
    expect(button(page, "Play")).to_be_focused()


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_it_works_in_a_frame(page, site, serve_folder, tmp_path, sandbox):
    source = f"{serve_folder(site)}sessions/{key('story')}.html#tab=replay&t=30&embed=1"
    (tmp_path / "index.html").write_text(
        '<link rel=icon href="data:,"><div style="height:400px"></div>'
        f'<iframe {sandbox} src="{html.escape(source)}" width=800 height=480></iframe>'
        '<div style="height:2000px"></div>'
    )
    page.goto(serve_folder(tmp_path))
    frame = page.frame_locator("iframe")
    expect_at(frame, "right")
    expect(frame.locator(".top-bar")).to_be_hidden()
    page.evaluate("frames[0].postMessage({type: 'theme:set', theme: 'dark'}, '*')")
    expect(frame.locator(".replay-bar")).to_have_css("background-color", "rgb(20, 24, 30)")
    press(frame, "Next prompt")
    expect_at(frame, "second")
    assert page.evaluate("scrollY") == 0, "the embedding page stays where it is"


def test_it_keeps_its_place_when_the_session_is_rebuilt(page, site):
    replay(page, site, "t=30")
    source = (site / "sessions" / f"{key('story')}.html").read_text(encoding="utf-8")
    page.locator(".replay-bar").evaluate("bar => bar.dataset.old = ''")
    page.evaluate(
        """(source) => document.dispatchEvent(new CustomEvent("agentsite:rebuilt",
          {detail: {document: new DOMParser().parseFromString(source, "text/html")}}))""",
        source,
    )
    expect(page.locator(".replay-bar[data-old]")).to_have_count(0)
    expect_at(page, "right")
    expect(total(page, "cost")).to_have_text("$0.30")


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "color_scheme": "dark", "has_touch": True}]
)
def test_it_is_accessible_and_fits(new_page, site, options):
    page = new_page(**options)
    visit(page, f"{file_url(site)}sessions/{key('story')}.html#tab=replay&t=30")
    expect_at(page, "right")
    for control in (
        page.locator(".replay-bar :is(button, select, label)").filter(visible=True).all()
    ):
        box = control.bounding_box()
        assert 0 < box["x"] < page.viewport_size["width"] - box["width"] - 8
    assert_fits_width(page)
    assert_accessible(page)
