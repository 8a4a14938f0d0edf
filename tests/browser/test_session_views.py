"""Getting around a session: keys, find, views, long sessions and live ones."""

import pytest
from playwright.sync_api import expect

from agentsite.model import Event, Reply, session_key
from tests.render.session.pages import (
    TOUR,
    Pages,
    call,
    go,
    long_steps,
    session,
    step,
    tour_family,
)

STEPS = 3000
COUNT_NODES = """() => {
  const walker = document.createTreeWalker(document);
  let count = 0;
  while (walker.nextNode()) count++;
  return count;
}"""
REBUILT = """html => {
  Chunks.forget();
  const detail = {document: new DOMParser().parseFromString(html, "text/html")};
  document.dispatchEvent(new CustomEvent("agentsite:rebuilt", {detail}));
}"""


def relay_family():
    answer = "Done.\nThe fault is in the cache."
    parent = session_key("claude", "relay")
    digger = session([Reply(answer)], "digger", parent=parent)
    steps = [
        call("subagent", text="Dig", output=f"{answer}\ncache id: 7", subagents=[digger.key]),
        Event("notification", "Finished", answer),
        Reply("So it was the cache."),
    ]
    return [
        session(steps, "relay"),
        digger,
        session([Reply("Warming up"), Reply("A stray word")], "stray", parent=parent),
    ]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pages = Pages(tour_family(), [session(long_steps(STEPS), "long")], relay_family())
    return pages.save_site(tmp_path_factory.mktemp("views"))


def choose(page, label):
    page.locator(".view-menu").evaluate("menu => menu.open = true")
    page.locator(".view-menu").get_by_text(label).click()
    page.keyboard.press("Escape")


def press(page, key, index):
    page.keyboard.press(key)
    expect(page.locator(".current")).to_have_id(f"s{index}")
    expect(page.locator(".current")).to_be_in_viewport()


def test_keys_move_between_steps_prompts_and_failures(page, site):
    go(page, site)
    for name in ("request", "thought", "intro"):
        press(page, "j", TOUR[name])
    page.keyboard.press("j")
    expect(page.locator(".current")).to_contain_class("run")
    press(page, "j", TOUR["long"])
    page.keyboard.press("Enter")
    expect(step(page, "long").locator(".output")).to_be_visible()
    for key, name in [
        ("e", "failure"),
        ("e", "failure2"),
        ("k", "commit"),
        ("E", "failure"),
        ("]", "second"),
        ("[", "request"),
    ]:
        press(page, key, TOUR[name])
    assert page.url.endswith("#s0")
    page.keyboard.press("?")
    expect(page.locator("dialog")).to_contain_text("Next failure")


def test_digits_choose_the_tabs(page, site):
    go(page, site)
    for key, name in zip("2341", ["Changes", "Replay", "Vitals", "Transcript"], strict=True):
        page.keyboard.press(key)
        expect(page.locator(".tabs [aria-current]")).to_have_text(name)
        if name != "Replay":
            expect(page.locator(".tabs [aria-current]")).to_be_focused()


def test_find_reaches_into_what_is_folded(page, site):
    go(page, site)
    page.keyboard.press("f")
    page.keyboard.type("NEEDLE")
    for place, name in enumerate(["thought", "long", "context"], 1):
        expect(page.locator(".find output")).to_have_text(f"{place} of 3")
        expect(step(page, name).locator("mark.active")).to_be_in_viewport()
        page.keyboard.press("Enter")
    page.get_by_label("Previous match").click()
    expect(page.locator(".find output")).to_have_text("3 of 3")

    page.locator(".find input").fill("wait(seconds=30)")
    expect(step(page, "edit").locator("mark.active").first).to_be_visible()
    assert "".join(page.locator("mark.active").all_inner_texts()) == "wait(seconds=30)"
    page.locator(".find input").fill(".*")
    expect(page.locator(".find output")).to_have_text("No matches")
    page.keyboard.press("Escape")
    expect(page.locator(".find")).to_be_hidden()


def test_find_opens_subagents_at_any_depth(page, site):
    go(page, site)
    page.keyboard.press("f")
    page.keyboard.type("deep.txt")
    expect(page.locator(".find output")).to_have_text("1 of 1")
    expect(page.locator(".nested .nested .output mark.active")).to_be_in_viewport()
    page.locator(".find input").fill("needle")
    expect(page.locator(".find output")).to_contain_text("of 3")
    expect(page.locator(".nested mark")).to_have_count(0)


def test_find_counts_a_subagents_answer_once(page, site):
    go(page, site, name="relay")
    page.keyboard.press("f")
    page.keyboard.type("cache")
    expect(page.locator(".find output")).to_have_text("1 of 3")
    expect(page.locator(".nested mark.active")).to_be_in_viewport()


def test_a_subagent_that_no_call_started_opens_and_is_found(page, site):
    go(page, site, name="relay")
    page.get_by_text("1 subagent that no call started").click()
    page.locator(".uncalled .uncalled > summary").click()
    expect(page.locator(".nested")).to_contain_text("A stray word")
    page.reload()
    page.locator("body[data-mounted]").press("f")
    page.keyboard.type("stray word")
    expect(page.locator(".nested mark.active")).to_be_in_viewport()


def test_filters_persist_but_do_not_hide_a_linked_step(page, site):
    go(page, site)
    for label, hidden in [
        ("User", step(page, "request")),
        ("Code blocks", step(page, "intro").locator("pre")),
        ("Assistant", step(page, "answer")),
        ("Thinking", step(page, "thought")),
    ]:
        expect(hidden).to_be_visible()
        choose(page, label)
        expect(hidden).to_be_hidden()
    choose(page, "Conversation only")
    page.reload()
    page.wait_for_selector("[data-mounted]")
    said = ["request", "intro", "second", "typed", "answer"]
    shown = page.locator("#transcript [id]:visible").evaluate_all("all => all.map(e => e.id)")
    assert shown == [f"s{TOUR[name]}" for name in said]
    go(page, site, f"#s{TOUR['read']}")
    expect(step(page, "read")).to_be_visible()
    page.get_by_label("Show everything").click()
    expect(step(page, "failure")).to_be_visible()


def test_layouts_order_and_costs(page, site):
    def height():
        return page.locator("#transcript").bounding_box()["height"]

    go(page, site)
    default = height()
    page.keyboard.press("l")
    compact = height()
    page.keyboard.press("l")
    expect(step(page, "read").locator(".body")).to_be_visible()
    page.keyboard.press("l")
    assert height() < compact < default

    page.keyboard.press("o")
    page.reload()
    page.wait_for_selector("[data-mounted]")
    order = [f"s{index}" for index in reversed(TOUR.values())]
    assert page.locator("#transcript [id]").evaluate_all("all => all.map(e => e.id)") == order
    choose(page, "Cost of each step")
    shown = step(page, "answer").evaluate("e => getComputedStyle(e, '::before').content")
    assert shown == '"$0.15"'


def test_a_long_session_starts_small_and_loads_as_it_is_read(page, site):
    go(page, site, name="long")
    assert page.evaluate(COUNT_NODES) < 5000
    last = int(page.locator("#transcript [id]").last.get_attribute("data-step"))
    page.locator(f"#s{last}").scroll_into_view_if_needed()
    expect(page.locator(f"#s{last + 1}")).to_be_attached()

    page.locator(".outline [data-rest]").click()
    page.locator(".outline a", has_text="step 2000.").click()
    expect(page.locator("#s2000")).to_be_in_viewport()
    expect(page.locator(".outline [aria-current]")).to_contain_text("step 2000.")
    page.locator("[data-tab=changes]").click()
    expect(page.locator(".changes > details")).to_have_count(100)


@pytest.mark.parametrize("index", [STEPS - 1, 1502])
def test_a_link_lands_on_a_step_that_is_not_in_the_page(page, site, index):
    go(page, site, f"#s{index}", "long")
    expect(page.locator(f"#s{index}")).to_be_in_viewport()
    press(page, "k", index - 1)
    assert page.locator(".unloaded").count() > 3


def test_find_and_newest_first_reach_what_is_not_loaded(page, site):
    go(page, site, name="long")
    page.keyboard.press("o")
    expect(page.locator(f"#s{STEPS - 1}")).to_be_in_viewport()
    page.keyboard.press("f")
    page.keyboard.type("built step 1234.")
    expect(page.locator("#s1234 mark.active")).to_be_in_viewport()


def test_printing_loads_and_unfolds_everything(page, site):
    go(page, site, name="long")
    page.evaluate("() => { window.print = () => document.body.dataset.printed = '' }")
    choose(page, "Print…")
    page.wait_for_selector("[data-printed]")
    assert page.locator("#transcript [id]").count() == STEPS

    go(page, site)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(step(page, "read")).to_be_visible()
    expect(page.locator(".session-bar")).to_be_hidden()
    expect(page.locator(".outline")).to_be_hidden()


@pytest.mark.parametrize("count", [60, 700])
def test_a_live_session_grows_in_place(page, tmp_path, count):
    def build(*more):
        pages = Pages([session([*long_steps(count), *more])])
        pages.save_site(tmp_path)
        return pages.html()

    def top():
        return page.locator(f"#s{count - 8}").bounding_box()["y"]

    build(call("shell", "make all", status="pending"))
    go(page, tmp_path, f"#s{count}")
    expect(page.get_by_label("Follow latest")).to_be_hidden()
    page.evaluate("document.documentElement.dataset.live = '1'")
    page.locator(f"#s{count - 8} > summary").click()
    expect(page.locator(f"#s{count - 8} .output")).to_be_visible()
    before = top()

    done = call("shell", "make all", output="all\nbuilt")
    page.evaluate(REBUILT, build(done, Reply("It built.")))
    expect(page.locator(f"#s{count} .output")).to_contain_text("built")
    expect(page.locator(f"#s{count + 1}")).to_have_text("It built.")
    expect(page.locator(f"#s{count - 8} .output")).to_be_visible()
    assert top() == pytest.approx(before, abs=1)

    page.get_by_label("Follow latest").click()
    page.evaluate(REBUILT, build(done, *long_steps(500)))
    expect(page.locator(f"#s{count + 500}")).to_be_in_viewport()
