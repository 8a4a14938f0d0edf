"""An encrypted site: nothing can be read without the password, and everything works with it."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from agentsite.config import Settings
from agentsite.publish.encrypted_site import encrypt_site
from agentsite.publish.scratch import ScratchWriter
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.site_text import decoded_files

# With an accent that keyboards compose in two ways.
PASSWORD, AS_TYPED = "caf\u00e9 horse battery", "cafe\u0301 horse battery"
TITLE = "Fix the hour that goes missing when the clocks change"


def encrypt(plain, folder):
    encrypt_site(plain, ScratchWriter(folder), PASSWORD, Settings(title="Nightjar"))
    return folder


@pytest.fixture(scope="module")
def site(demo_site, tmp_path_factory):
    return encrypt(demo_site, tmp_path_factory.mktemp("encrypted"))


def enter(page, password=AS_TYPED):
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def unlock(page, url):
    page.goto(url)
    enter(page)
    page.wait_for_selector("body[data-mounted]", state="attached")


def expect_page(page, kind):
    page.wait_for_selector(f"body[data-page^='{kind}'][data-mounted]", state="attached")


def test_no_word_of_any_session_is_in_the_bytes_or_the_names(site, demo_site, tmp_path):
    def words(texts):
        return set(re.findall(r"[a-z]{8,}", " ".join(texts).lower()))

    (tmp_path / "nothing").mkdir()
    shell = words(decoded_files(encrypt(tmp_path / "nothing", tmp_path / "shell")).values())
    plain = decoded_files(demo_site)
    said = words(text for name, text in plain.items() if name.startswith(("sessions/", "chunks/")))
    said -= shell | words([plain["THIRD_PARTY_NOTICES.txt"]])
    assert {"tidewatch", "logslice"} <= said
    files = {p.relative_to(site).as_posix(): p.read_text() for p in site.rglob("*") if p.is_file()}
    assert not (said | {"nightjar"}) & words(files.values()) and "nightjar" not in shell
    del files["index.html"], files["THIRD_PARTY_NOTICES.txt"]
    assert len(files) == len([name for name in plain if name[0] != "."])
    for name, text in files.items():
        assert re.fullmatch(r"data/[0-9a-f]{2}/[0-9a-f]{30}\.js", name)
        assert re.fullmatch(r'PackedFiles\.receive\("(?!H4sI)[A-Za-z0-9+/=]+"\);\n', text)


def test_after_one_unlocking_everything_works(page, site, site_url):
    unlock(page, site_url(site) + "index.html")
    expect(page.locator("main svg").first).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("clocks")
    page.locator("[data-result]").first.click()
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(page.locator("mark").first).to_be_in_viewport()
    deep_link = page.url
    page.go_back()
    expect(page.locator("dialog [data-result]").first).to_be_visible()
    page.go_forward()
    expect(page.locator("h1")).to_have_text(TITLE)
    assert page.url == deep_link
    page.reload()
    expect_page(page, "session")
    page.locator(".outline a").last.click()
    assert re.search(r"#/sessions/[\w-]+\.html/s\d+$", page.url)
    expect(page.locator(".current")).to_be_in_viewport()
    page.locator(".tabs").get_by_text("Replay").click()
    expect(page.get_by_role("slider", name="Playhead")).to_be_visible()
    page.locator(".byline a").first.click()
    expect_page(page, "browser/project")
    with page.context.expect_page() as opened:
        page.locator(".row-title").first.click(modifiers=["ControlOrMeta"])
    expect_page(opened.value, "session")


def test_every_page_opens_by_a_deep_link_and_images_show(page, site, demo_site):
    unlock(page, (url := file_url(site) + "index.html") + "#/search.html?q=clocks")
    expect(page.locator("[data-result]").first).to_be_visible()
    pages = sorted(demo_site.glob("*.html"))
    pages += [p for p in demo_site.glob("sessions/*.html") if b"<img" in p.read_bytes()]
    for path in (page.relative_to(demo_site).as_posix() for page in pages):
        page.goto(f"{url}#/{path}")
        expect(page.locator(f"body[data-path='{path}'][data-mounted]")).to_be_attached()
        relative = "a[href]:not([href^='#'], [href^='file:'], [href^='blob:'], [href^='http'])"
        expect(page.locator(relative)).to_have_count(0)
    image = page.locator(".media img").first
    image.scroll_into_view_if_needed()
    expect(image).not_to_have_js_property("naturalWidth", 0)


def test_another_tab_of_a_hosted_site_is_not_asked_again(page, site, serve_folder):
    unlock(page, url := serve_folder(site))
    visit(page.context.new_page(), url + "#/files.html")


def test_what_the_browser_keeps_is_sealed(page, site):
    unlock(page, file_url(site) + "index.html#/sessions.html")
    page.get_by_role("link", name=TITLE).click()
    expect_page(page, "session")
    before = page.evaluate("JSON.stringify(localStorage)")
    page.get_by_label("Star this session").click()
    page.wait_for_function("(before) => JSON.stringify(localStorage) !== before", arg=before)
    [(name, value)] = page.evaluate("Object.entries(localStorage)")
    assert name.startswith("agentsite-sealed:") and re.fullmatch(r"[A-Za-z0-9+/=]+", value)
    assert "claude" not in page.evaluate("(text) => atob(text)", value)
    page.reload()
    expect_page(page, "session")
    expect(page.get_by_label("Star this session")).to_have_attribute("aria-pressed", "true")
    assert "horse" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_the_look_is_recalled_but_not_while_the_head_is_read(page, site):
    """Chromium may never save a storage that a page on disk opens so early."""
    page.add_init_script("""Storage.prototype.getItem = (key) => {
        window.tooEarly ||= Boolean(document.currentScript?.closest("head"));
        return key === "agentsite:theme" ? '"dark"' : null;
    }""")
    page.goto(file_url(site) + "index.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("window.tooEarly") is False


def test_a_wrong_password_says_so(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto(file_url(site) + "index.html")
    enter(page, "not the password")
    expect(page.get_by_role("alert")).to_have_text("Wrong password.")
    assert_fits_width(page)
    assert_accessible(page)
    enter(page)
    page.wait_for_selector("body[data-mounted]", state="attached")


@pytest.mark.parametrize("change", ["flipped", "swapped", "removed"])
def test_a_changed_file_fails_clearly(page, site, tmp_path, page_problems, change):
    shutil.copytree(site, copy := tmp_path / "site")
    requested = []
    page.on("request", lambda request: requested.append(request.url.rpartition("/site/")[2]))
    unlock(page, file_url(copy) + "index.html#/pinned.html")
    target, other = copy / requested[1], copy / requested[2]
    text = target.read_text()
    if change == "removed":
        target.unlink()
    else:
        flipped = text[:99] + "AB"[text[99] == "A"] + text[100:]
        target.write_text(flipped if change == "flipped" else other.read_text())
    page.reload()
    message = "is missing" if change == "removed" else "damaged or was tampered with"
    expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_role("link", name="Go to the start").click()
    expect(page.locator("body[data-path='index.html'][data-mounted]")).to_be_attached()
    if change == "removed":
        page_problems.clear()
