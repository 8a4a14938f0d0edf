"""Search on real logs. benchmarks/search_recall.py does the same for 500 words."""

from playwright.sync_api import expect

from benchmarks.search_recall import draw, miss, pages_of
from tests.support.browser import file_url, visit


def test_an_error_message_finds_its_tool_error(page, corpus_site):
    visit(page, file_url(corpus_site) + "search.html?q=is+beyond+a+symbolic+link")
    first = page.locator("a[data-result]").first
    expect(first.locator(".search-kind")).to_have_text("Error")
    expect(first.locator("mark").first).to_have_text("is beyond a symbolic link")
    step = first.evaluate("(link) => link.hash.split('&')[0]")
    first.click()
    expect(page.locator(step)).to_contain_text("is beyond a symbolic link")
    expect(page.locator(step)).to_be_in_viewport()


def test_rare_words_of_the_raw_logs_open_their_steps(new_page, corpus_home, corpus_site):
    search_page, session_page, sessions = new_page(), new_page(), corpus_home.sessions()
    visit(search_page, file_url(corpus_site) + "search.html")
    misses = {
        word: miss(search_page, session_page, word, pages_of(log, sessions))
        for word, log in draw(corpus_home.path, count=15, seed=1, with_harness=False)
    }
    assert misses == dict.fromkeys(misses)
