import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st

from agentsite.render.highlight import MAX_CHARACTERS, highlight
from agentsite.render.markdown import DIAGRAM, render_markdown

TAGS = set(
    "p br hr b em del code pre span a ul ol li blockquote h3 h4 h5 div table tr th td".split()  # noqa: SIM905
)
ATTRIBUTES = {"class", "href", "rel", "tabindex", "data-lang", "value"}
SYNTAX = [
    *" \t\n*_`~#>|[]()<>\"'&!:\\-=\0\ré",
    *["\n\n", "```", "```python\n", "    ", "- ", "1. ", "- [x] ", "](", "![", "]: ", "**"],
    *["\n|-|-|\n", "<script>", "</p>", "<!--", "-->", "<img src=x onerror=", "&lt;", "<?"],
    *["javascript:", "https://", "mailto:", "data:", "<https://", "@", "."],
]
documents = st.lists(st.sampled_from([*SYNTAX, *[None] * 20]), max_size=40).map(
    lambda pieces: "".join(piece or f"w{place}z" for place, piece in enumerate(pieces))
)


def soup(text, **options):
    return BeautifulSoup(render_markdown(text, **options), "html.parser")


@settings(max_examples=400)
@given(documents)
@example("    w1z\n\rw2z")
def test_any_text_gives_safe_markup_and_keeps_its_words(text):
    page = soup(text)
    kept = page.get_text()
    for tag in page.find_all():
        assert tag.name in TAGS
        assert set(tag.attrs) <= ATTRIBUTES
        kept += tag.get("href", "") + tag.get("data-lang", "")
    assert all(re.match("https?://|mailto:", link["href"]) for link in page("a"))
    assert "\0" not in kept
    assert [word for word in re.findall(r"w\d+z", text) if word not in kept] == []


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "a <b>c</b> <!-- d -->",
        "[note]: remember",
        "edit __init__.py",
        "from ~5 to 6~",
    ],
)
def test_what_only_looks_like_markup_shows_as_typed(text):
    assert soup(text).get_text() == text


def test_markdown_inside_raw_html_is_still_rendered():
    page = soup("<details>\n**bold**\n```python\nif a<b: pass\n\n```\n</details>")
    assert page.b.string == "bold"
    assert page.pre.get_text() == "if a<b: pass\n\n"
    assert page.pre.select_one(".k").string == "if"


def test_only_web_addresses_are_links():
    page = soup(
        "[a](https://a.test) <https://b.test> (https://c.test/x). ![d](https://d.test/d.png) "
        "[e](javascript:alert(1)) [f.py](/repo/src/f.py:3)",
        root="/repo",
    )
    assert [(link["href"], link.string) for link in page("a")] == [
        ("https://a.test", "a"),
        ("https://b.test", "https://b.test"),
        ("https://c.test/x", "https://c.test/x"),
        ("https://d.test/d.png", "d"),
    ]
    assert [code.string for code in page("code")] == ["javascript:alert(1)", "src/f.py:3"]


def test_surplus_cells_join_the_last_column():
    assert "two | three" in soup("|a|b|\n|-|-|\n| one | two | three |").get_text()


def test_items_keep_their_numbers():
    assert [item.get("value") for item in soup("1. yes\n3. no\n4. maybe")("li")] == [
        None,
        "3",
        None,
    ]


def test_line_breaks_are_kept():
    assert render_markdown("a\nb") == "<p>a<br>b</p>"


def test_pasted_indentation_is_kept_but_not_a_list_items_own():
    assert render_markdown("a:\n  b: 1") == "<p>a:<br>\u2002\u2002b: 1</p>"
    assert render_markdown("- a\n  b\n   c") == "<ul><li>a<br>b<br>\u2002c</li></ul>"


def test_deep_nesting_is_flattened():
    html = render_markdown("> " * 5000 + "deep")
    assert "deep" in html
    assert html.count("<blockquote>") == html.count("</blockquote>") < 30


def test_a_table_cannot_blow_up():
    text = "|a" * 500 + "|\n" + "|-" * 500 + "|\n" + "b\n" * 500
    assert soup(text).pre.string == text


def test_a_mermaid_fence_is_marked():
    assert DIAGRAM in render_markdown("```mermaid\ngraph TD; a-->b\n```")


@settings(max_examples=60)
@given(documents, st.sampled_from(["python", "html", "console", "diff", "nonesuch"]))
def test_highlighting_keeps_the_code(code, language):
    html = re.sub(r"<span class=\w+>|</span>", "", highlight(code, language))
    assert html == code.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def test_large_code_is_not_coloured():
    assert "<span" not in highlight("if x: pass\n" * MAX_CHARACTERS, "python")
