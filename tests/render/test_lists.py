"""The archive-wide pages as they are written, before any script runs."""

import json
import posixpath
import re

from bs4 import BeautifulSoup

from agentsite.curation import Curation, Hide, Rename, Star
from agentsite.output.chunks import read_chunk
from agentsite.render.projects import project_page
from agentsite.resources import shipped
from tests.support.summaries import (
    MARKUP,
    copies,
    key_of,
    lists_of,
    markup_sessions,
    sample_sessions,
    summarise,
    talk,
)


def chunk(site, name):
    return json.loads(read_chunk(site[f"chunks/{name}.js"]))


def soup(html):
    return BeautifulSoup(html, "html.parser")


def texts(page, selector):
    return [element.get_text(" ", strip=True) for element in page.select(selector)]


def test_plain_links_lead_from_the_index_to_every_session_and_to_nothing_missing():
    summaries = summarise(sample_sessions())
    summaries += copies(summaries[0], 1100)
    site = lists_of(summaries)
    found, waiting = set(), ["index.html"]
    while waiting:
        path = waiting.pop()
        if path not in found and path.endswith(".html") and path in site:
            for link in re.findall(r'(?:href|src|action)="([^"#?:]+)["#?]', site[path].decode()):
                waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), link)))
        found.add(path)
    assert found - set(site) == {summary.page for summary in summaries}


def test_the_order_of_summaries_does_not_matter():
    summaries = summarise(sample_sessions())
    assert lists_of(summaries) == lists_of(summaries[::-1])


def test_a_project_adds_up_its_sessions_and_their_subagents():
    summaries = summarise(sample_sessions())
    page = soup(lists_of(summaries)[project_page("shop")])
    cost = sum(summary.cost_usd for summary in summaries if summary.project == "shop")
    sessions, _, spent, files = texts(page, ".tile")
    assert sessions == "Sessions 6 and 1 subagent"
    assert spent.startswith(f"Cost ${cost:.2f}")
    assert files == "Files changed 2 +10 −5"
    assert texts(page, ".ranking li") == [
        *["src /pay.py +8 −4 4", "src /cart.py +2 −1 1"],
        *["pay 1", "main 2"],
        "cart 1",
    ]


def test_an_unpriced_project_is_not_free():
    site = lists_of(summarise(sample_sessions()))
    assert "Cost – 1 model unpriced" in texts(soup(site[project_page(None)]), ".tile")
    assert texts(soup(site["projects/index.html"]), "tbody tr")[-1].endswith("Unpriced")


def test_a_total_says_when_a_subagent_makes_it_too_low():
    family = [talk("Main"), talk("Helper", parent=key_of("Main"), model="nobody-prices-this")]
    site = lists_of(summarise([*family, talk("Alone")]))
    catalog = chunk(site, "catalog")
    low = dict(zip(catalog["title"], catalog["totalCostIsLow"], strict=True))
    assert low == {"Main": True, "Helper": True, "Alone": False}
    assert texts(soup(site["projects/index.html"]), "tbody tr")[0].endswith("$0.03+")


def test_a_project_name_never_chooses_a_file_name():
    names = ["index", "unknown", "../up", "CON", "shop", "Shop"]
    pages = {project_page(name) for name in names}
    assert len(pages) == len(names)
    assert all(re.fullmatch(r"projects/[0-9a-f]{16}\.html", page) for page in pages)


def test_markup_in_any_field_is_text():
    site = lists_of(summarise(markup_sessions()))
    for path in (path for path in site if path.endswith(".html")):
        assert not soup(site[path]).select("img, blink, [onerror]"), path
    assert texts(soup(site[project_page(MARKUP)]), "h1") == [MARKUP]


def test_the_catalogue_has_the_fields_that_scripts_are_checked_against():
    types = (shipped("themes") / "default/js/core/types.d.ts").read_text(encoding="utf-8")
    declared = types.split("interface CatalogSession {")[1].split("}")[0]
    catalog = chunk(lists_of(summarise([talk("One")])), "catalog")
    assert set(catalog) == set(re.findall(r"^  (\w+):", declared, re.MULTILINE))


def test_curation_reaches_the_site_only_for_its_sessions_and_with_their_redacted_titles():
    key = key_of("Masked")
    edits = [Rename(key, 1, "raw secret"), Star(key, 2, True), Hide(key_of("Gone"), 3, True)]
    site = lists_of(summarise([talk("Masked")]), curation=Curation().merged(edits))
    assert chunk(site, "curation") == [
        {"field": "title", "session": key, "at": 1, "value": "Masked"},
        {"field": "starred", "session": key, "at": 2, "value": True},
    ]
