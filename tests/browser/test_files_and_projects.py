import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, file_url, visit
from tests.support.lists import expect_titles, press
from tests.support.summaries import key_of, lists_of, sample_sessions, summarise


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return file_url(lists_of(summarise(sample_sessions())).save(tmp_path_factory.mktemp("site")))


def test_a_file_lists_its_sessions_with_a_link_to_each_edit(page, site):
    visit(page, site + "files.html")
    expect(page.locator("tbody .path")).to_have_text(["src/pay.py", "README.md", "src/cart.py"])
    # Checkout's subagent does not count as a third session.
    expect(page.locator("tbody .cell-sessions").first).to_have_text("2")
    page.get_by_label("Filter by path").fill("SRC\\pay")
    page.locator("tbody tr").click()
    page.reload()
    edits = page.get_by_role("dialog").locator(".step-links a")
    expect(edits).to_have_count(4)
    assert set(edits.evaluate_all("links => links.map(link => link.getAttribute('href'))")) == {
        f"sessions/{key_of(name)}.html#s{step}"
        for name, step in [("Checkout", 1), ("Checkout", 2), ("Helper", 1), ("Cart", 1)]
    }
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page).to_have_url(site + "files.html#q=SRC%5Cpay")


def test_from_the_projects_to_a_branch_and_to_a_file(page, site):
    visit(page, site + "projects/index.html")
    names = page.locator(".row-title")
    expect(names).to_have_text(["shop", "blog", "Unknown project"])
    press(page, "Project")
    expect(names).to_have_text(["blog", "shop", "Unknown project"])
    page.get_by_label("Filter by name").fill("sho")
    names.click()
    expect_titles(page, ["Checkout", "Nightly", "Cart", "Cart again"])
    page.get_by_role("link", name="main").click()
    expect_titles(page, ["Cart", "Cart again"])
    page.get_by_role("link", name="cart.py").click()
    expect(page.locator(".file-touch .row-title")).to_have_text(["Cart"])


def test_the_unknown_project_has_only_its_own_sessions(page, site):
    visit(page, site + "projects/unknown.html")
    expect_titles(page, ["Scratch"])


def test_an_empty_site_explains_each_page(page, tmp_path):
    site = file_url(lists_of([]).save(tmp_path))
    for path in ["sessions.html", "files.html", "projects/index.html", "pinned.html"]:
        visit(page, site + path)
        expect(page.locator(".empty h2")).to_contain_text("yet")
