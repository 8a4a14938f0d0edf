import pytest
from playwright.sync_api import expect

from agentsite.curation import Curation, Pin, Star, parse_curation, read_curation
from tests.support.browser import assert_accessible, file_url, visit
from tests.support.lists import expect_titles, press, row
from tests.support.summaries import key_of, lists_of, sample_sessions, site_of, summarise, talk


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return file_url(site_of(sample_sessions()).save(tmp_path_factory.mktemp("site")))


@pytest.fixture
def listing(page, site):
    visit(page, site + "sessions.html")
    return page


def test_stars_and_titles_outlast_the_page_and_download_as_a_file(listing):
    press(row(listing, "Docs"), "Star")
    row(listing, "Docs").get_by_role("link", name="Docs").focus()
    listing.keyboard.press("r")
    listing.keyboard.type("<b>Manual")
    listing.keyboard.press("Enter")
    listing.reload()
    press(listing, "Starred")
    expect_titles(listing, ["<b>Manual"])
    with listing.expect_download() as download:
        press(listing, "Save curation file")
    expect(listing.get_by_role("dialog")).to_contain_text(download.value.suggested_filename)
    curation = read_curation(download.value.path())
    assert curation.titles() == {key_of("Docs"): "<b>Manual"}
    assert [edit.value for edit in curation.edits if isinstance(edit, Star)] == [True]


def test_several_sessions_hide_at_once_with_undo_and_can_be_restored(listing):
    def hide_the_first_three():
        listing.get_by_label("Select Checkout").check()
        listing.get_by_label("Select Nightly").click(modifiers=["Shift"])
        press(listing.locator(".selection-bar"), "Hide")
        expect_titles(listing, ["Cart", "Cart again", "Scratch"])

    hide_the_first_three()
    expect(listing.locator(".notice")).to_contain_text("5 sessions are hidden only in this browser")
    assert_accessible(listing)
    press(listing, "Undo")
    expect(listing.locator("[data-session-count]")).to_have_text("8 sessions, 1 subagent")
    hide_the_first_three()
    expect(listing.locator("[data-session-count]")).to_have_text("3 sessions")
    press(listing, "Show hidden sessions")
    row(listing, "Docs").hover()
    press(row(listing, "Docs"), "Restore")
    expect_titles(listing, ["Checkout", "Nightly"])
    press(listing, "Back to the list")
    expect_titles(listing, ["Docs", "Cart", "Cart again", "Scratch"])


def test_an_action_never_reaches_a_selected_session_that_is_filtered_away(listing):
    listing.get_by_label("Select all").check()
    listing.get_by_label("Filter by title").fill("Docs")
    press(listing.locator(".selection-bar"), "Hide")
    assert parse_curation(listing.evaluate("Curation.file()").encode(), "").hidden() == {
        key_of("Docs")
    }


def test_pinned_steps_show_their_text_and_unpin(listing, site):
    listing.evaluate(
        "key => [0, 1].forEach(step => Curation.setPinned(key, step, true))", key_of("Docs")
    )
    visit(listing, site + "pinned.html")
    expect(listing.locator(".step-text")).to_contain_text(["Please see to Docs", "README.md"])
    link = listing.get_by_role("link", name="Open in session").last
    expect(link).to_have_attribute("href", f"sessions/{key_of('Docs')}.html#s1")
    assert_accessible(listing)
    press(listing.locator(".pin").first, "Unpin")
    expect(listing.locator(".step-text")).to_have_count(1)


def test_an_excerpt_styles_markdown_and_loses_no_words(listing):
    text = "## Done\n**Fixed `a*b`** in 2 * 3 <i>ways\n```py\n**raw**\n```\n| x |\n``` open"
    text += "\n[the `docs`](https://example.org/a) f[0](x)"
    listing.evaluate("text => Dom.fill(document.body, StepText.draw({kind: 'reply', text}))", text)
    shown = "Done\n**Fixed a*b** in 2 * 3 <i>ways\n**raw**\n| x |\n``` open\nthe docs f[0](x)"
    assert listing.locator(".step-text").text_content() == shown
    expect(listing.locator("strong")).to_have_text("Done")


def test_built_in_edits_show_in_any_browser_and_a_later_edit_wins(page, tmp_path):
    far_future = 9e9
    edits = [Star(key_of("One"), far_future, True), Pin(key_of("One"), 1, 0, True)]
    site = site_of([talk("One"), talk("Two")], curation=Curation().merged(edits)).save(tmp_path)
    visit(page, file_url(site) + "sessions.html#starred=only")
    expect(page.locator("[data-edits]")).to_be_empty()
    press(row(page, "One"), "Star")
    expect_titles(page, [])
    visit(page, file_url(site) + "pinned.html")
    expect(page.locator(".step-text")).to_have_text("Please see to One")


def test_with_a_saver_edits_go_to_it_and_a_session_left_out_can_come_back(page, tmp_path):
    def saved():
        return parse_curation(page.evaluate("window.saved").encode(), "saved")

    lists_of(summarise([talk("One"), talk("Two")])).save(tmp_path)
    visit(page, file_url(tmp_path) + "sessions.html")
    page.evaluate("Curation.saveWith(async (file) => { window.saved = file; })")
    row(page, "One").hover()
    press(row(page, "One"), "Hide")
    expect_titles(page, ["Two"])
    expect(page.locator(".notice")).to_have_count(0)
    assert saved().hidden() == {key_of("One")}

    lists_of(summarise([talk("Two")]), curation=saved()).save(tmp_path)
    page.evaluate("Chunks.forget(); document.dispatchEvent(new Event('agentsite:rebuilt'))")
    press(page, "Show hidden sessions")
    press(page.locator(".left-out"), "Restore")
    assert saved().hidden() == set()


def test_an_edit_that_could_not_be_saved_says_so_and_is_sent_again(listing):
    listing.evaluate("Curation.saveWith(() => Promise.reject(new Error('stopped')))")
    press(row(listing, "Docs"), "Star")
    expect(listing.locator("[data-edits]")).to_contain_text("only in this browser")
    listing.evaluate("Curation.saveWith(async (file) => { window.saved = file; })")
    expect(listing.locator("[data-edits]")).to_be_empty()
    assert key_of("Docs") in listing.evaluate("window.saved")
