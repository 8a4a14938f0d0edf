"""The session page's transcript: what opens, and what it shows."""

import pytest
from playwright.sync_api import expect

from agentsite.model import Attachment, Prompt, Reply
from tests.render.session.pages import TOUR, Pages, call, go, key, session, step, tour_family
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit

DIAGRAMS = [
    "graph LR\n  A[Ask] --> B[Answer]",
    "mindmap\n  root((Plan))\n    Ask\n    Answer",
    "this is no diagram",
    "graph LR" + "".join(f"\n  a --> n{n}" for n in range(151)),
    'graph LR\n  A@{ img: "https://outside.test/a.png" }',
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    huge = "a line of output\n" * 80_000 + "middle needle\n" + "more output\n" * 100_000 + "the end"
    odd = [
        Prompt("Read this", attachments=[Attachment("text/plain", name="a.txt", text="enclosed")]),
        call("shell", "yes", output=huge),
        call("shell", "minify", output="x" * 5000 + " far needle"),
        Prompt("pasted words " * 3000 + "last words"),
        call("shell", "cat utf16.txt", output=("a\0" * 700 + "\n") * 400),
        call("read", "/repo/big.py", output=f"# {'x' * 200}\n" * 70 + "pass", first_line=1),
    ]
    diagrams = [Reply(f"```mermaid\n{source}\n```") for source in DIAGRAMS]
    pages = Pages(tour_family(), [session(odd, "odd")], [session(diagrams, "diagrams")])
    return pages.save_site(tmp_path_factory.mktemp("session"))


@pytest.fixture
def page(new_page):
    return new_page(permissions=["clipboard-read", "clipboard-write"])


def opened(page, name):
    step(page, name).locator("> summary").click()
    return step(page, name).locator(".body")


def copied(page, button):
    page.evaluate("document.querySelector('.toasts')?.remove()")
    button.click()
    expect(page.locator(".toast")).to_contain_text("opied")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_link_opens_its_step_and_marks_the_words(page, site, site_url):
    visit(page, f"{site_url(site)}sessions/{key('one')}.html#s{TOUR['long']}&q=buried")
    expect(step(page, "long").locator("mark.active")).to_have_text("buried")
    expect(page.locator("mark.active")).to_be_in_viewport()


def test_each_kind_of_call_has_its_view(page, site):
    go(page, site)
    page.get_by_text("Read 2 files, 1 search").click()
    code = opened(page, "read").locator(".numbered > div").first
    expect(code).to_have_attribute("data-n", "7")
    expect(code.locator(".hljs-keyword")).to_have_text("def")
    expect(opened(page, "search")).to_contain_text("glob: *.py")

    failure = opened(page, "failure")
    expect(failure.locator(".ansi-fg")).to_have_text("AssertionError: too soon")
    expect(failure.locator("footer")).to_contain_text("exit 1")

    diff = opened(page, "edit")
    expect(diff.locator(".word")).to_have_text(["5", "30"])
    expect(diff.locator(".plus")).to_have_attribute("data-n", "8")

    sly = opened(page, "sly")
    expect(sly.locator(".invisible")).to_have_text(["U+202E", "U+200B"])
    expect(sly).to_contain_text("No output.")
    expect(opened(page, "partial")).to_contain_text("only part of the output")
    expect(opened(page, "todos").locator(".in_progress")).to_have_text("Test it")
    expect(opened(page, "question").locator(".chosen")).to_have_text("30s: calm")
    expect(opened(page, "declined").locator(".feedback")).to_contain_text("Leave that file alone")
    expect(opened(page, "thought").locator("code")).to_have_text("needle")
    expect(opened(page, "context")).to_contain_text("Injected needle")
    expect(opened(page, "compaction").locator("h3")).to_have_text("So far")
    expect(opened(page, "typed").locator(".ansi-fg")).to_have_text("clean")


def test_long_content_is_folded_and_never_cut(page, site):
    go(page, site)
    output = opened(page, "long").locator(".output")
    expect(output).to_contain_text("line 299")
    output.get_by_text("Show 278 more lines").click()
    expect(output.locator("> div")).to_have_count(300)

    prompt = step(page, "second")
    folded = prompt.bounding_box()["height"]
    prompt.get_by_text("Show all").click()
    assert prompt.bounding_box()["height"] > 2 * folded


def test_huge_steps_open_a_piece_at_a_time(page, site):
    go(page, site, "#s1", "odd")
    expect(page.locator("#s1")).to_contain_text("the end")
    assert page.locator("#s1 .lines > div").count() < 100
    page.get_by_text("Show part 2 of 3").click()
    expect(page.locator("#s1 .output")).to_have_count(3)

    page.locator("#s2 > summary").click()
    page.get_by_text("Show 3,511 more characters").click()
    expect(page.locator("#s2")).to_contain_text("far needle")
    page.get_by_text("Show the attached text").click()
    expect(page.locator("#s0 .body")).to_contain_text("enclosed")


def test_binary_output_is_spelled_out_in_few_elements(page, site):
    go(page, site, "#s4", "odd")
    page.get_by_text("Show 143 of 378 more lines").click()
    expect(page.locator("#s4 .output > div").first).to_contain_text("a⟨U+0000⟩a")
    assert page.locator("#s4 .output *").count() < 200


def test_a_long_file_is_coloured_to_its_end(page, site):
    go(page, site, "#s5", "odd")
    expect(page.locator("#s5 [data-n='71'] .hljs-keyword")).to_have_text("pass")


@pytest.mark.parametrize(
    ("index", "word"), [(0, "enclosed"), (1, "middle"), (2, "far"), (3, "last")]
)
def test_a_match_is_found_inside_a_huge_step(page, site, index, word):
    go(page, site, f"#s{index}&q={word}", "odd")
    expect(page.locator(f"#s{index} mark.active")).to_be_in_viewport()


def test_subagents_open_in_place_at_any_depth(page, site):
    go(page, site, f"#s{TOUR['subagent']}")
    page.locator(".nested summary", has_text="Dig deeper").click()
    page.locator(".nested .nested .shell > summary").click()
    expect(page.locator(".nested .nested .output")).to_contain_text("deep.txt")
    assert page.locator("#s0").count() == 1

    page.get_by_text("Open this subagent's page").first.click()
    page.locator(".lineage a").click()
    expect(step(page, "subagent")).to_have_attribute("open", "")


def test_copy_buttons(page, site):
    go(page, site)
    assert copied(page, page.locator(".copies").get_by_text("ID")) == "one"
    resume = page.locator(".rail").get_by_label("Copy: Resume")
    assert copied(page, resume) == "cd /repo && claude --resume one"

    step(page, "intro").locator("pre").hover()
    assert copied(page, page.get_by_label("Copy code")) == "print('hi')"
    assert copied(page, page.get_by_label("Copy text")).startswith("Looking now.\n\n```python")
    link = copied(page, step(page, "intro").get_by_label("Copy link to this step"))
    assert link == f"{file_url(site)}sessions/{key('one')}.html#s{TOUR['intro']}"

    body = opened(page, "failure")
    assert copied(page, body.get_by_text("Copy input")) == "pytest -q"
    assert copied(page, body.get_by_text("Copy output")).startswith("AssertionError: too soon\n")
    page.locator(".share-menu > summary").click()
    assert copied(page, page.locator(".share-menu button").first).endswith(f"#s{TOUR['failure']}")


def test_a_pin_and_a_star_outlast_the_page(page, site):
    go(page, site)
    step(page, "intro").hover()
    page.get_by_label("Pin this step").click()
    page.get_by_label("Star this session").click()
    page.reload()
    expect(step(page, "intro")).to_contain_class("pinned")
    expect(page.get_by_label("Star this session")).to_have_attribute("aria-pressed", "true")


def test_an_image_opens_full_size(page, site):
    go(page, site)
    page.locator(".media img").click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 1)


def test_a_diagram_is_drawn_with_its_source_a_click_away(page, site):
    go(page, site, name="diagrams")
    expect(page.locator("#s0 img")).to_be_visible(timeout=15_000)
    assert page.locator("#s0 img").evaluate("image => image.decode().then(() => image.width)") > 100
    page.locator("#s4").scroll_into_view_if_needed()
    expect(page.get_by_text("so here is its source")).to_have_count(3)
    for fold in page.get_by_text("Diagram source").all():
        fold.click()
    expect(page.locator("pre:visible")).to_have_text(DIAGRAMS)
    assert page.locator(".diagram").count() == 2


def test_changes_are_grouped_by_file_and_lead_to_their_steps(page, site):
    go(page, site)
    page.locator(".files a", has_text="README.md").click()
    expect(page.locator(".changes summary code")).to_have_text(["src/retry.py", "README.md"])
    expect(page.locator(".changes .plus").last).to_have_text("New")
    expect(page.locator("#transcript")).to_be_hidden()

    page.get_by_text(f"Step {TOUR['edit2']}", exact=True).click()
    expect(step(page, "edit2").locator(".plus")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".changes")).to_be_visible()


def test_it_reads_without_scripts(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(f"{file_url(site)}sessions/{key('one')}.html")
    for name in ("request", "failure", "answer"):
        expect(step(page, name)).to_be_visible()


@pytest.mark.parametrize(
    "options", [{}, {"viewport": PHONE, "has_touch": True, "color_scheme": "dark"}]
)
def test_it_is_accessible_and_fits_with_everything_open(new_page, site, options):
    page = new_page(**options)
    go(page, site, f"#s{TOUR['failure']}")
    page.evaluate(
        "document.querySelectorAll('main details:not(.menu)').forEach(d => d.open = true)"
    )
    expect(page.locator(".nested")).to_be_visible()
    expect(page.locator(".word").first).to_be_visible()
    page.keyboard.press("f")
    assert_fits_width(page)
    assert_accessible(page)
    page.locator("[data-tab=changes]").click()
    expect(page.locator(".changes .plus").first).to_be_visible()
    assert_fits_width(page)
    assert_accessible(page)


def test_on_a_phone_the_sides_are_sheets(new_page, site):
    page = new_page(viewport=PHONE, has_touch=True)
    go(page, site)
    expect(page.locator(".bar-title")).to_be_hidden()
    page.get_by_role("button", name="Outline").click()
    page.locator("dialog .commit a").click()
    expect(step(page, "commit")).to_be_in_viewport()
    expect(page.locator(".bar-title")).to_be_in_viewport()
    expect(page.locator("[data-tab]").last).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="Details").click()
    expect(page.locator("dialog .health")).to_be_visible()
