"""Log text stays text in a Markdown export, as a second parser sees it."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from agentsite.publish.markdown_text import fenced, inline, quoted

PARSERS = [MarkdownIt("commonmark"), MarkdownIt("commonmark").enable("table")]
PIECES = [
    *("`", "```", "~~~", "\n", "\n\n", "\r", "\t", "    ", " ", "\\", "|", "|-|-|"),
    *("# ", "> ", "- ", "*", "é", "\x1b"),
    *("<img src=//x.test>", "<script>", "<!--", "![a](https://x.test/a.png)", "![b]", "!", "<"),
    *("[b]: https://x.test/b.png", "[c](javascript:alert(1))", "<https://x.test>"),
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize("write", [fenced, quoted, lambda text: f"**Tool** {inline(text)}"])
@settings(max_examples=300)
@given(texts)
@example("|a|b|\n|-|-|\n|`|<img src=//x.test>`|")
@example("```\nnever closed")
def test_nothing_is_live_and_nothing_reaches_past_its_block(write, text):
    for parser in PARSERS:
        html = parser.render(f"{write(text)}\n\n# After\n\n![b]\n")
        assert html.endswith("<h1>After</h1>\n<p>![b]</p>\n")
        assert not re.search(r'<img|<script|<!--|href="javascript', html)
    assert "\x1b" not in write(text)


def test_a_message_keeps_its_formatting_and_its_code():
    message = "**Use** `List<int>`, not <b>.\n\n```html\n<img src=a> ![x](y)\n```"
    assert PARSERS[0].render(quoted(message)) == (
        "<blockquote>\n<p><strong>Use</strong> <code>List&lt;int&gt;</code>, not &lt;b&gt;.</p>\n"
        '<pre><code class="language-html">&lt;img src=a&gt; ![x](y)\n</code></pre>\n</blockquote>\n'
    )


def test_a_fence_holds_its_text_exactly():
    [token] = PARSERS[0].parse(fenced("a\n````\n  b"))
    assert token.content == "a\n````\n  b\n"
