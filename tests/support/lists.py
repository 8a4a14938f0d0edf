"""Reading the session list in a browser."""

from playwright.sync_api import expect


def expect_titles(page, titles):
    expect(page.locator("[data-key] .row-title")).to_have_text(titles)


def row(page, title):
    return page.locator("[data-key]").filter(has=page.get_by_role("link", name=title, exact=True))


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()
