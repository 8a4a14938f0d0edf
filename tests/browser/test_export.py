"""One-file exports, and the Share menu that leads to them."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.cli import Home
from tests.support.logs import ClaudeLog
from tests.support.sharing import PASSWORD, WITH_PASSWORD, write_story

MARKUP = '</script><img src="x" onerror="alert(1)"><!-- files -->'


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("exports"))
    log = write_story(home)
    other = ClaudeLog("other").prompt(f"Print {MARKUP}").shell("ls", f"\x1b[31m{MARKUP}\x1b[0m")
    other.reply("```mermaid\ngraph LR\n  A --> B\n```").write(home)
    home.run("export", log.id, "--with-images", "-o", "story.html")
    home.run("export", log.id, "--encrypt", "-o", "locked.html", env=WITH_PASSWORD)
    home.run("export", "-o", "both.html")
    return home


def watch_requests(page):
    requests = []
    page.on("request", lambda r: r.url.startswith(("blob:", "data:")) or requests.append(r.url))
    return requests


def use_the_session_page(page):
    page.keyboard.press("f")
    page.keyboard.type("firstoutput")
    expect(page.locator(".call mark.active")).to_be_in_viewport()
    page.locator(".find input").fill("x = 2")
    expect(page.locator(".call.edit mark.active").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.locator(".call.subagent > summary").click()
    expect(page.locator(".nested")).to_contain_text("subinstruction")
    page.get_by_text("Open this subagent's page").click()
    expect(page.locator("h1")).to_have_text("Survey subtitle")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Fix the firstprompt checkout")
    page.locator(".tabs").get_by_text("Replay").click()
    expect(page.get_by_role("slider", name="Playhead")).to_be_visible()


def test_the_whole_page_works_from_one_file(page, exports, site_url):
    requests = watch_requests(page)
    visit(page, url := site_url(exports.work) + "story.html")
    expect(page.locator("#s0 img")).to_have_js_property("naturalWidth", 1)
    use_the_session_page(page)
    assert requests == [url]


def test_every_link_leads_somewhere(page, exports):
    visit(page, (url := file_url(exports.work) + "story.html") + "#s0")
    links = set(page.eval_on_selector_all("a", "links => links.map((a) => a.href)"))
    assert all(link.startswith((f"{url}#", "blob:")) for link in links)
    for link in links:
        if link.startswith(f"{url}#/"):
            page.goto("about:blank")
            visit(page, link)
            expect(page.locator("h1")).to_have_text("Survey subtitle")
    assert page.locator(".share-menu button").count() == 1
    page.keyboard.press("/")
    assert not page.locator("dialog, [data-search-box], [aria-label='Star this session']").count()


def test_a_tool_result_shows_its_image(page, exports):
    visit(page, file_url(exports.work) + "story.html")
    page.keyboard.press("f")
    page.keyboard.type("/tmp/a.png")
    expect(page.locator(".call.read img")).to_have_js_property("naturalWidth", 1)


def test_it_reads_without_scripts_and_fits_a_phone(new_page, exports):
    page = new_page(java_script_enabled=False)
    page.goto(url := file_url(exports.work) + "story.html")
    expect(page.locator("#transcript")).to_contain_text("thirdreply")
    assert not page.locator("a[href]:not([href^='#']), img[src]").count()
    visit(page := new_page(viewport=PHONE, color_scheme="dark"), url)
    assert_fits_width(page)
    assert_accessible(page)


def test_only_the_libraries_that_it_needs_are_inside(exports):
    def libraries(name):
        html = (exports.work / name).read_text(encoding="utf-8")
        return set(re.findall(r'data-file="assets/vendor/([a-z]+)', html))

    assert libraries("story.html") == {"diff", "highlight"}
    assert libraries("both.html") == {"anser", "diff", "highlight", "mermaid"}


def test_several_sessions_get_a_list_and_log_text_stays_text(page, exports, page_problems):
    visit(page, file_url(exports.work) + "both.html")
    expect(page.locator("h1")).to_have_text("2 sessions")
    page.get_by_role("link", name="Print").click()
    expect(page.locator(".diagram img")).to_be_visible()
    page.locator(".call > summary").click()
    expect(page.locator(".ansi-fg")).to_have_text(MARKUP)
    page.locator(".brand").click()
    page.get_by_role("link", name="firstprompt").click()
    expect(page.locator("#s0")).to_contain_text("is left out of this copy")
    assert not page_problems
    page.evaluate("""() => document.head.append(
        Object.assign(document.createElement("script"), {textContent: "window.ran = true"}))""")
    assert not page.evaluate("window.ran") and "Content Security Policy" in page_problems.pop()


@pytest.mark.parametrize("name", ["story.html", "locked.html"])
def test_it_works_in_a_viewer_that_uses_document_write(page, exports, serve_folder, tmp_path, name):
    content = json.dumps((exports.work / name).read_text(encoding="utf-8")).replace("<", "\\u003c")
    # Such viewers keep the gist's id in the query, and never close the document.
    script = f"onload = () => setTimeout(() => document.write({content}))"
    viewer = f'<meta charset=utf-8><link rel=icon href="data:,"><script>{script}</script>'
    (tmp_path / "index.html").write_text(viewer, encoding="utf-8")
    page.goto(url := serve_folder(tmp_path) + "?0123abcd/session.html", wait_until="commit")
    if name == "locked.html":
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
    page.wait_for_selector("body[data-mounted]", state="attached")
    use_the_session_page(page)
    assert page.url.startswith(f"{url}#")
    # Any other gist could read a key there.
    assert not page.evaluate("Object.keys(sessionStorage).some((name) => name.includes('-key:'))")


def test_the_share_menu_copies_a_command_that_works(new_page, exports, serve_folder):
    exports.run("build")
    [row] = [row for row in exports.sessions() if "firstprompt" in row["title"]]
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, serve_folder(exports.site) + row["page"])

    def copied(label):
        page.locator(".share-menu summary").click()
        page.get_by_role("button", name=label).click()
        expect(page.locator(".toast")).to_contain_text(label.split()[0])
        return shlex.split(page.evaluate("navigator.clipboard.readText()"))

    key = f"claude-{row['id']}"
    assert copied("publish as a gist") == ["agentsite", "publish", "gist", "--session", key]
    exports.run(*copied("export as Markdown")[1:])
    assert "firstprompt" in (exports.work / f"{key}.md").read_text(encoding="utf-8")
