"""What search finds, and in what order."""

import random
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from agentsite.model import Prompt, Reply, ToolCall
from agentsite.search import full_text, plan, volumes, words
from tests.search.indexing import write_site
from tests.search.pages import QUERY, listed, sample_families, search, session, settled
from tests.search.test_words import CASES
from tests.support.browser import file_url, visit


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("search"), sample_families())


@pytest.fixture
def opened(page, site):
    visit(page, file_url(site) + "search.html")
    return page


def test_a_hit_points_at_its_step(page, site, site_url):
    visit(page, site_url(site) + "search.html?q=symbolic")
    hit = page.locator("a[data-result]")
    expect(hit).to_have_count(1)
    expect(hit.locator("mark")).to_have_text("symbolic")
    expect(hit).to_contain_text("Error fatal: pathspec is beyond a symbolic link")
    hit.click()
    expect(page.locator("#s2")).to_contain_text("beyond a symbolic link")


def test_every_kind_of_text_is_found(opened):
    expected = {
        "gondola": [("Deploy", [0])],
        "pondering": [("Deploy", [1])],
        "--dry-run": [("Deploy", [2])],
        "retry_policy.py": [("Deploy", [3])],
        "backoff": [("Deploy", [3])],
        "create_issue": [("Deploy", [4])],
        "labelled": [("Deploy", [4])],
        "chartreuse": [("Deploy", [5])],
        "overloaded": [("Deploy", [6])],
        "zeppelin": [("Zeppelin notes", [None])],
        "zeppelin ballast": [("Zeppelin notes", [0])],
        "=>": [("Deploy", [3])],
        "gondolas": [],
        "gondola ballast": [],
    }
    assert {query: search(opened, query) for query in expected} == expected


def test_the_shared_word_cases(page, tmp_path):
    families = [[session(f"#{n}", [Reply(text=case["text"])])] for n, case in enumerate(CASES)]
    visit(page, file_url(write_site(tmp_path, families)) + "search.html")
    for n, case in enumerate(CASES):
        assert ((f"#{n}", [0]) in search(page, case["query"])) == case["matches"], case["name"]


def test_the_index_has_every_token_and_pair_that_a_match_needs(opened):
    """Random text, and every piece of it as a query."""
    chance = random.Random(1)
    alphabet = "aabZZ01__  .-=éÉe\u0301\u0338ßİıσΣςЖж\u212a中文かが\u3099한ก→\U00020bb7"
    texts = ["".join(chance.choices(alphabet, k=24)) for _ in range(60)]
    split = [words.split(text.encode()) for text in texts]
    asked = opened.evaluate(
        """(cases) => cases.map(([raw, filter]) => {
          const text = raw.normalize();
          const letters = [...text];
          const queries = letters
            .flatMap((_, i) => [1, 2, 3, 5, 9, 20].map((n) => letters.slice(i, i + n).join("")))
            .flatMap((piece) => [piece, `"${piece}"`].map(SearchQuery.parse));
          const terms = queries.flatMap((q) => q.terms).filter((term) => term.pattern.test(text));
          const pairs = [
            ...terms.flatMap((term) => term.pairs),
            ...queries.flatMap((query) => (query.phrase?.test(text) ? query.phrasePairs : [])),
          ];
          const tokens = terms.flatMap((term) => term.tokens);
          return [
            tokens.map(({ text, whole }) => text + (whole ? "0" : "")).join(" "),
            [...new Set(pairs.map((pair) => SearchWords.mayHave(filter, pair)))],
          ];
        })""",
        [[t, words.pair_filter(words.heads(s), 999)] for t, s in zip(texts, split, strict=True)],
    )
    for text, each, (wanted, pairs_found) in zip(texts, split, asked, strict=True):
        indexed = "".join(f" {token.decode()}0" for token in words.tokens(each))
        assert wanted
        assert not {token for token in wanted.split() if f" {token}" not in indexed}, text
        assert pairs_found == [True], text


def test_the_closer_the_words_the_higher_the_session(opened):
    order = [title for title, _ in search(opened, "amber falcon")]
    assert order == ["Phrase", "Near", "Same step", "Spread"]
    expect(opened.get_by_role("status").first).to_contain_text("4 sessions; exact phrases first")
    expect(opened.locator(".search-group").last).to_contain_text("words in different steps")
    assert search(opened, '"amber falcon"') == [("Phrase", [1])]
    opened.get_by_label("Order").select_option("recent")
    assert [title for title, _ in search(opened, "amber falcon")] == order[::-1]


def test_filters_narrow_the_hits(page, site):
    def titles(**state):
        page.goto("about:blank")
        visit(page, f"{file_url(site)}search.html#{urlencode({'q': 'widget'} | state)}")
        return listed(page)

    assert titles() == [("Deploy", [0, 3, 2]), ("Zeppelin notes", [0]), ("Helper", [0])]
    assert titles(kind="prompt") == [("Deploy", [0])]
    assert titles(kind="command") == titles(kind="error") == [("Deploy", [2])]
    assert titles(kind="file") == [("Deploy", [3])]
    assert titles(agent="codex") == titles(project="airship") == [("Zeppelin notes", [0])]
    assert titles(project="(unknown)") == [("Helper", [0])]
    assert titles(**{"from": "2026-03-02", "to": "2026-03-02"}) == [("Zeppelin notes", [0])]
    assert [title for title, _ in titles(to="2026-03-01")] == ["Deploy", "Helper"]
    assert titles(q="overloaded", kind="error") == [("Deploy", [6])]
    assert titles(q="timeout") == [("Deploy", [2])]
    assert titles(q="timeout", kind="error") == []
    assert titles(q="uptime", kind="command") == [("Deploy", [7])]


def test_curation_applies(opened):
    opened.evaluate(
        """async () => {
          const keys = Object.fromEntries((await Catalog.load()).map((s) => [s.title, s.key]));
          Curation.setHidden([keys.Deploy], true);
          Curation.setTitle(keys["Zeppelin notes"], "Dirigible");
        }"""
    )
    assert search(opened, "widget") == [("Dirigible", [0])]
    assert search(opened, "dirigible") == [("Dirigible", [None])]


def test_markup_in_logs_and_queries_stays_text(opened):
    assert search(opened, "<img") == [("<b>Bold</b>", [0])]
    expect(opened.locator("[data-result]")).to_contain_text('<img src=x onerror="alert(1)">')
    assert search(opened, "<i>nowhere</i>") == []
    expect(opened.locator(".search-end h2")).to_have_text("Nothing found for <i>nowhere</i>")
    expect(opened.locator(".search-body :is(img, b, i)")).to_have_count(0)


def test_hits_do_not_depend_on_shards_volumes_or_chunks(page, tmp_path, monkeypatch):
    # So many words share one start that Pagefind spreads them over several chunks.
    def many(n):
        return " ".join(f"item{n}x{i}" for i in range(1500)) + " part" * (n % 2) + " partly a"

    families = [[session(f"S{n}", [Reply(text=many(n))], day=n + 1)] for n in range(18)]
    queries = ["item", "item1", "item17x1499", "part", "partlyzz", '"part"', "partly item3"]

    def answers(folder):
        visit(page, file_url(write_site(folder, families)) + "search.html")
        return [search(page, query) for query in queries]

    monkeypatch.setattr(plan, "RECENT_BYTES", 10**9)
    whole = answers(tmp_path / "whole")
    assert [len(results) for results in whole] == [18, 9, 1, 18, 0, 9, 1]
    monkeypatch.setattr(plan, "RECENT_BYTES", 20_000)
    monkeypatch.setattr(plan, "SHARD_BYTES", 80_000)
    monkeypatch.setattr(volumes, "MEMORY_BUDGET", 4_000_000)
    assert answers(tmp_path / "split") == whole


def test_a_long_session_is_read_only_where_the_word_is(page, tmp_path, monkeypatch):
    monkeypatch.setattr(full_text, "BLOCK_BYTES", 100_000)
    outputs = [f"{'filler ' * 25_000} marker{n}x" for n in range(12)]
    steps = [ToolCall(name="Bash", kind="shell", status="ok", output=text) for text in outputs]
    visit(page, file_url(write_site(tmp_path, [[session("Long", steps)]])) + "search.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    assert search(page, "marker7x") == [("Long", [7])]
    assert 1 <= len([url for url in requests if url.rsplit("-")[-1].startswith("t")]) <= 2
    assert search(page, "marker11x marker2x") == [("Long", [11, 2])]


def test_a_rare_phrase_of_common_words_is_found_and_more_is_on_offer(page, tmp_path):
    families = [[session(f"S{n}", [Prompt(text="be or not to")] * 5, day=2)] for n in range(45)]
    families.append([session("Oldest", [Reply(text="to be or not")])])
    visit(page, file_url(write_site(tmp_path, families)) + "search.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    assert search(page, '"to be or not"') == [("Oldest", [0])]
    assert search(page, '"not be"') == []
    assert len([url for url in requests if url.endswith("-p0.js")]) == 1
    assert search(page, "to be or not")[0] == ("Oldest", [0])

    first = search(page, "not")
    expect(page.locator(".search-status")).to_have_text("20 sessions so far")
    for count in (40, 46):
        page.get_by_role("button", name="Show more sessions").click()
        expect(page.locator(".search-group")).to_have_count(count)
    assert listed(page)[:20] == first
    expect(page.locator(".search-status")).to_have_text("46 sessions")
    page.get_by_role("button", name="4 more steps").first.click()
    assert listed(page)[0][1] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("lost", ["search/*-zxx_*", "search/wasm.js", "*-t0.js"])
def test_a_missing_file_is_reported_and_tried_again(page, page_problems, site, tmp_path, lost):
    shutil.copytree(site, tmp_path / "site")
    for path in (tmp_path / "site" / "chunks").glob(lost):
        path.unlink()
    visit(page, file_url(tmp_path / "site") + "search.html?q=symbolic")
    expect(page.locator(".search-end h2")).to_have_text("Search did not work")
    shutil.copytree(site, tmp_path / "site", dirs_exist_ok=True)
    page.locator(QUERY).fill("symbolic link")
    settled(page)
    assert listed(page) == [("Deploy", [2])]
    page_problems.clear()
