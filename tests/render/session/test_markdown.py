import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pygments.lexers import get_all_lexers

from agentsite.render.highlight import LANGUAGES, MAX_CHARACTERS, MAX_LINE, highlight
from agentsite.render.markdown import DIAGRAM, render_markdown
from tests.render.session.markup import checked_text

SYNTAX = [
    *" \t\n*_`~#>|[]()<>\"'&!:\\-=\0\ré\u202e",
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
    kept = checked_text(render_markdown(text))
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


@pytest.mark.parametrize("text", ["> " * 5000 + "deep", "*a " * 5000 + "deep" + " a*" * 5000])
def test_deep_nesting_is_flattened(text):
    html = render_markdown(text)
    assert "deep" in checked_text(html)
    assert html.count("<") < 60


def test_a_table_that_is_mostly_padding_shows_as_typed():
    text = "|a" * 500 + "|\n" + "|-" * 500 + "|" + "\nb" * 500
    assert render_markdown(text) == f"<p>{text}</p>".replace("\n", "<br>")


def test_hidden_characters_in_code_are_marked_and_kept():
    page = soup("`a\u200bb`\n```sh\necho \u202ehi\n```")
    assert [mark["data-code"] for mark in page("bdi")] == ["U+200B", "U+202E"]
    assert page.pre.get_text() == "echo \u202ehi\n"


def test_a_mermaid_fence_is_marked():
    assert DIAGRAM in render_markdown("```mermaid\ngraph TD; a-->b\n```")


@settings(max_examples=60)
@given(documents, st.sampled_from(["python", "html", "console", "diff", "nonesuch"]))
def test_highlighting_keeps_the_code(code, language):
    html = re.sub(r"<span class=\w+>|</span>", "", highlight(code, language))
    assert html == code.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("if x: pass\n" * MAX_CHARACTERS, "python"),
        ("if " * MAX_LINE, "python"),
        ('"",' + "_" * 60, "rita"),
    ],
    ids=["large", "wide", "exponential"],
)
def test_code_that_could_stall_a_lexer_is_not_coloured(code, language):
    assert highlight(code, language) == code


def test_pygments_knows_every_language():
    known = {alias for entry in get_all_lexers(plugins=False) for alias in entry[1]}
    assert known >= LANGUAGES
