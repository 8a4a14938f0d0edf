"""The appearance menu, the second theme, and a site in another language."""

import random
import re

import pytest
from playwright.sync_api import expect

from agentsite.config import Settings
from agentsite.render.minify import minify_styles
from agentsite.render.theme import Theme
from scripts.translations import THEME, catalogue
from tests.support.browser import PHONE, assert_accessible, assert_fits_width, file_url, visit
from tests.support.cli import Home

SESSION = "sessions/claude-de48d16e-0c7d-4ebb-9f11-40c438f95bea.html"
BLACK = "rgb(0, 0, 0)"


@pytest.fixture(scope="module")
def korean_paper_site(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("paper"))
    home.configure('theme = "paper"\nlanguage = "ko"\ntimezone = "UTC"')
    home.run("build", "--demo", "-o", home.site)
    return home.site


def test_choices_take_effect_and_reach_the_next_page(new_page, demo_site):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    visit(page, file_url(demo_site) + "index.html")
    page.get_by_label("Appearance").click()
    page.get_by_role("button", name="Largest").click()
    page.get_by_label("High contrast").check()
    page.get_by_label("Reduce motion").check()
    expect(page.get_by_role("button", name="Largest", pressed=True)).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    visit(page, file_url(demo_site) + SESSION)
    expect(page.locator("body")).to_have_css("font-size", "17.5px")
    expect(page.locator("body")).to_have_css("color", BLACK)
    assert page.evaluate("Appearance.isStill()")
    assert_fits_width(page)


def test_what_the_system_asks_for_is_followed_until_it_is_turned_off(new_page, demo_site):
    page = new_page(contrast="more", reduced_motion="reduce")
    visit(page, file_url(demo_site) + "files.html")
    expect(page.locator("body")).to_have_css("color", BLACK)
    page.get_by_label("Appearance").click()
    expect(page.get_by_label("Reduce motion")).to_be_checked()
    page.get_by_label("High contrast").uncheck()
    page.reload()
    expect(page.locator("body")).not_to_have_css("color", BLACK)


def test_the_replay_script_waits_until_its_tab_is_opened(page, demo_site):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    visit(page, file_url(demo_site) + SESSION)
    assert "/assets/replay-" not in " ".join(loaded)
    page.get_by_role("button", name="Vitals").click()
    expect(page.get_by_role("heading", name="Timeline")).to_be_visible()
    assert "/assets/replay-" in " ".join(loaded)


def test_forced_colours_keep_the_marks_of_rows(new_page, demo_site):
    page = new_page(forced_colors="active")
    visit(page, file_url(demo_site) + SESSION)
    mark = "row => getComputedStyle(row, '::before').backgroundColor"
    assert page.locator(".call > summary").first.evaluate(mark) == BLACK


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_second_theme_is_accessible(new_page, korean_paper_site, scheme):
    page = new_page(color_scheme=scheme)
    for path in ("sessions.html", SESSION):
        visit(page, file_url(korean_paper_site) + path)
        expect(page.locator("h1")).to_have_css("font-family", re.compile("Charter"))
        assert_accessible(page)


def test_scripts_speak_the_language_and_format_as_python_does(page, korean_paper_site):
    visit(page, file_url(korean_paper_site) + "index.html")
    expect(page.get_by_text(catalogue("ko")["Most expensive"])).to_be_visible()
    expect(page.get_by_text("2026년 10월").first).to_be_visible()
    assert page.evaluate("[tn('{n} session', '{n} sessions', 1), t('constructor')]") == [
        "세션 1개",
        "constructor",
    ]
    chance = random.Random(2)
    values = [round(10 ** chance.uniform(-3, 10), chance.randrange(4)) for _ in range(300)]
    values += [None, 0, 9999.4, 9999.5]
    filters = Theme(Settings(language="ko", timezone="UTC")).environment.filters
    for name in ("compact", "money", "duration", "date_time"):
        shown = page.evaluate(f"values => values.map(Format.{name.replace('_t', 'T')})", values)
        assert shown == [filters[name](value) for value in values], name


def test_each_style_sheet_has_the_same_rules_once_minified(page):
    def rules(source):
        read = """source => {
          const sheet = new CSSStyleSheet();
          sheet.replaceSync(source);
          return [...sheet.cssRules].map((rule) => rule.cssText).join();
        }"""
        # A value with a variable in it is kept as it was typed.
        return " ".join(page.evaluate(read, source).split()).replace(", ", ",")

    sources = [path.read_text(encoding="utf-8") for path in THEME.glob("css/**/*.css")]
    assert rules(minify_styles("\n".join(sources))) == rules("\n".join(sources)) != ""
