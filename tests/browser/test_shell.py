"""What every page shares: the top bar, colours, the policy, the loader and formatting."""

import random

import pytest
from playwright.sync_api import expect

from agentsite.output.chunks import write_bytes_chunk, write_chunk
from agentsite.render import formats
from agentsite.render.projects import project_page
from agentsite.render.theme import Theme
from tests.support.browser import PHONE, assert_fits_width, file_url, visit
from tests.support.lists import expect_titles
from tests.support.summaries import SETTINGS, lists_of, summarise, talk

LIGHT, DARK = "rgb(255, 255, 255)", "rgb(15, 18, 22)"
TEXT = "é 漢 😀 \u2028 </script>"

# What Firefox does from disk.
STORAGE_FOR_EACH_FILE = """{
  const [real, prefix] = [localStorage, location.pathname + " "];
  const keys = () => Object.keys(real).filter((key) => key.startsWith(prefix));
  Object.defineProperty(window, "localStorage", {value: {
    getItem: (key) => real.getItem(prefix + key),
    setItem: (key, text) => real.setItem(prefix + key, text),
    removeItem: (key) => real.removeItem(prefix + key),
    key: (n) => keys()[n].slice(prefix.length),
    get length() { return keys().length; },
  }});
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    site = lists_of(summarise([talk("One")]), demo=True)
    write_chunk(site, "text", TEXT)
    write_bytes_chunk(site, "deep/bytes.bin", bytes(range(256)))
    site["framed.html"] = b'<iframe src="files.html" title="Site"></iframe>'
    return site.save(tmp_path_factory.mktemp("site"))


def test_chunks_load_from_any_depth_and_a_missing_one_is_an_error(
    page, page_problems, folder, site_url
):
    visit(page, site_url(folder) + "projects/index.html")
    both = "Promise.all([1, 2].map(() => Chunks.load('text', {keep: false})))"
    assert page.evaluate(both) == [TEXT, TEXT]
    assert page.evaluate("Chunks.bytes('deep/bytes.bin').then(b => [...b])") == list(range(256))
    assert not page_problems
    assert "gone.js is missing" in page.evaluate("Chunks.load('gone').catch(e => e.message)")
    page.wait_for_timeout(50)
    assert all("gone.js" in problem for problem in page_problems)
    page_problems.clear()


def test_the_policy_stops_inline_script_and_allows_webassembly(
    page, page_problems, folder, site_url
):
    visit(page, site_url(folder) + "files.html")
    page.evaluate("WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))")
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("document.body.append(Dom.el('script', null, 'window.ran = true'))")
    assert page.evaluate("window.ran") is None
    page_problems.clear()


def test_colours_follow_the_system_until_toggled_and_the_choice_is_kept(new_page, folder):
    page = new_page(color_scheme="dark")
    visit(page, file_url(folder) + "files.html")
    expect(page.locator("body")).to_have_css("background-color", DARK)
    page.get_by_label("Appearance").click()
    page.get_by_role("button", name="Light").click()
    visit(page, file_url(folder) + "projects/index.html")
    expect(page.locator("body")).to_have_css("background-color", LIGHT)


def test_an_embedding_page_sets_the_colours(page, folder):
    page.goto(file_url(folder) + "framed.html")
    body = page.frame_locator("iframe").locator("body[data-mounted]")
    expect(body).to_have_css("background-color", LIGHT)
    page.evaluate("frames[0].postMessage({type: 'theme:set', theme: 'dark'}, '*')")
    expect(body).to_have_css("background-color", DARK)


def test_pages_work_where_storage_is_refused(page, folder):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"
    page.add_init_script(refuse)
    visit(page, file_url(folder) + "sessions.html")
    page.get_by_role("button", name="Star", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("will not keep your edits")
    expect(page.locator("[data-action=star]")).to_have_attribute("aria-pressed", "true")


def test_preferences_cross_pages_where_each_file_has_its_own_storage(new_page, folder):
    page = new_page(user_agent="Firefox/153.0")
    page.add_init_script(STORAGE_FOR_EACH_FILE)
    visit(page, file_url(folder) + "sessions.html")
    page.get_by_label("Appearance").click()
    page.get_by_role("button", name="Dark").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Star", exact=True).click()
    visit(page, file_url(folder) + project_page("shop"))
    expect(page.locator("body")).to_have_css("background-color", DARK)
    expect(page.locator("[data-action=star]")).to_have_attribute("aria-pressed", "true")


def test_over_http_a_frame_is_never_the_store(page, folder, serve_folder):
    visit(page, serve_folder(folder) + "files.html")
    page.evaluate("window.heard = 0; onmessage = () => heard++; void StorageMirror.connect()")
    expect(page.frame_locator("iframe").locator("body[data-mounted]")).to_be_attached()
    assert page.evaluate("heard") == 0


def test_on_a_phone_the_menu_holds_the_links_that_do_not_fit(new_page, folder):
    page = new_page(viewport=PHONE)
    visit(page, file_url(folder) + "sessions.html")
    files = page.get_by_role("link", name="Files")
    expect(files).to_have_count(0)
    page.locator("nav summary").click()
    expect(files).to_be_in_viewport(ratio=1)
    assert_fits_width(page)
    page.keyboard.press("Escape")
    expect(files).to_have_count(0)


def test_an_unmounted_page_stops_listening_and_mounts_again(page, folder):
    visit(page, file_url(folder) + "sessions.html")
    page.evaluate("Page.unmount()")
    page.keyboard.press("?")
    page.evaluate("new Promise(done => { onhashchange = () => done(); location.hash = 'q=zz'; })")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect_titles(page, ["One"])
    page.evaluate("Page.mount()")
    expect_titles(page, [])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog").get_by_text("Next session")).to_have_count(1)


def test_skipping_to_the_content_keeps_the_state(page, folder):
    visit(page, file_url(folder) + "sessions.html#q=One")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    assert page.url.endswith("#q=One")


def test_python_and_the_browser_format_alike(new_page, folder):
    page = new_page(timezone_id="America/Los_Angeles", locale="de-DE")
    visit(page, file_url(folder) + "files.html")
    chance = random.Random(1)
    values = [round(10 ** chance.uniform(-3, 10), chance.randrange(4)) for _ in range(1000)]
    values += [None, 0, 0.5, 999.5, 9.96, 99.995, 599.5]
    names = ("number", "compact", "size", "percent", "money", "duration")
    functions = {name: getattr(formats, name) for name in names}
    for name, function in (functions | {"dateTime": Theme(SETTINGS).dates.date_time}).items():
        shown = page.evaluate(f"values => values.map(Format.{name})", values)
        assert shown == [function(value) for value in values], name
