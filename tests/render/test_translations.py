"""Languages: their names, their catalogues, and the way from a setting to a page."""

import json

import pytest

from agentsite.config import Settings
from agentsite.errors import AgentsiteError
from agentsite.languages import find_language
from agentsite.render import formats
from agentsite.render.strings import keys_in, placeholders
from agentsite.render.theme import Theme
from scripts.translations import TRANSLATED, catalogue, used_keys
from tests.support.logs import ClaudeLog

AUGUST_19 = 1_787_148_300


@pytest.mark.parametrize(
    ("tag", "spellings"),
    {
        "en": ["EN", "en_GB.UTF-8", "English"],
        "zh-Hans": ["zh", "zh_CN", "zh-hans", "zh-Hans-HK", "Simplified Chinese", "简体中文"],
        "zh-Hant": ["zh-Hant", "zh_TW.UTF-8", "zh-hk", "Chinese (Traditional)", "繁體中文"],
        "ko": ["ko", "ko_KR", " Korean ", "한국어"],
    }.items(),
)
def test_a_language_is_found_however_it_is_spelt(tag, spellings):
    assert {find_language(spelling) for spelling in spellings} == {tag}


@pytest.mark.parametrize("typed", ["fr", "", "kok", "../en"])
def test_any_other_is_refused_with_the_choices(typed):
    with pytest.raises(AgentsiteError, match=r"zh-Hant \(Traditional Chinese\)"):
        find_language(typed)


def test_keys_are_found_in_each_way_of_calling():
    source = """t("a") strings.t('b', x=1) tn(\n"one", "c", n) t(name) split("no") t("\\"d\\"")"""
    assert list(keys_in(source)) == ["a", "b", "c", '"d"']


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_key_has_a_translation_with_its_placeholders_and_none_is_left_over(language):
    text = catalogue(language)
    assert text.keys() == used_keys().keys(), "python -m scripts.translations lists them"
    assert not [
        key for key in text if not text[key] or placeholders(text[key]) != placeholders(key)
    ]


def test_dates_and_amounts_follow_the_language():
    def shown(language):
        theme = Theme(Settings(language=language, timezone="UTC"))
        locale = theme.strings.locale
        amounts = formats.compact(315e6, locale), formats.money(4.2, locale)
        return theme.dates.date_time(AUGUST_19), formats.duration(7500, locale), *amounts

    assert shown("en") == ("19 Aug 2026, 14:05", "2h 5m", "315M", "$4.20")
    assert shown("zh-Hans") == ("2026年8月19日 14:05", "2小时 5分钟", "3.2亿", "US$4.20")
    assert shown("ko") == ("2026년 8월 19일 14:05", "2시간 5분", "3.2억", "US$4.20")


def test_a_bundle_holds_only_the_translations_that_it_uses():
    korean = Theme(Settings(language="ko")).assets
    assert catalogue("ko")["Skip idle"] in korean.text("js", "replay")
    assert catalogue("ko")["Skip idle"] not in korean.text("js", "base")
    assert "Object.assign(ThemeData" not in Theme(Settings()).assets.text("js", "replay")


def overridden(folder, language, content):
    (folder / "translations").mkdir()
    (folder / "translations" / f"{language}.json").write_text(content, encoding="utf-8")
    return Theme(Settings(language=language, overrides=str(folder)))


def test_an_override_holds_only_what_it_changes(tmp_path):
    mine = {"text": {"Cost": "요금"}, "formats": {"dollars": "$"}}
    strings = overridden(tmp_path, "ko", json.dumps(mine)).strings
    assert (strings.t("Cost"), strings.tn("{n} file", "{n} files", 1)) == ("요금", "파일 1개")
    assert (strings.locale.dollars, strings.locale.hours) == ("$", "시간")


@pytest.mark.parametrize(
    "content",
    [
        "{",
        '{"text": {"{n} files": "{count} files"}}',
        '{"text": {"{n} files": "{n files"}}',
        '{"text": {"{n} files": "{n:%Y} files"}}',
        '{"formats": {"date": "{hour}"}}',
    ],
)
def test_a_faulty_catalogue_is_named(tmp_path, content):
    with pytest.raises(AgentsiteError, match=r"en\.json: "):
        overridden(tmp_path, "en", content)


def test_the_option_and_the_setting_reach_a_rebuilt_site_and_an_export(home):
    ClaudeLog("one").prompt("Hello").shell("ls", "").reply("Hi").write(home)
    home.configure('language = "zh_TW"')
    home.run("build", "-o", home.site)
    [page] = (home.site / "sessions").glob("*.html")
    assert '<html lang="zh-Hant">' in page.read_text(encoding="utf-8")
    home.run("build", "-o", home.site, "--language", "ko")
    home.run("export", "-o", home.work / "one.html", "--language", "ko")
    for path in (page, home.work / "one.html"):
        html = path.read_text(encoding="utf-8")
        assert '<html lang="ko"' in html and catalogue("ko")["no output"] in html
