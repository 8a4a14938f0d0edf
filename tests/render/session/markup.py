"""A strict reading of built HTML: balanced, with nothing that runs or that asks another host."""

import re
from html.parser import HTMLParser

TAGS = """a aside b bdi blockquote br button code dd del details div dl dt em h1 h2 h3 h4 h5 header
hr i img ins li main nav ol p pre q section small span summary table td th tr ul"""
ATTRIBUTE = re.compile(
    r"alt|class|download|href|id|loading|rel|role|src|tabindex|title|value|(aria|data)-[a-z]+"
)
OWN_FILE = r"\.\./media/\w+\.\w+"
LINK = re.compile(
    rf"(?i:https?://|mailto:).+|#s\d+|(\.\./projects/)?[\w-]+\.html(#s\d+)?|{OWN_FILE}"
)
VOID = {"br", "hr", "img"}
CLOSED_BY_PARENT = {"li", "dt", "dd", "td", "th"}


class _Checker(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = []
        self.text = []

    def handle_starttag(self, tag, attrs):
        assert tag in TAGS.split()
        assert tag != "a" or "a" not in self.open
        for name, value in attrs:
            assert ATTRIBUTE.fullmatch(name) or re.fullmatch(r"--height:\d+px", value)
            assert name != "href" or LINK.fullmatch(value)
            assert name != "src" or re.fullmatch(OWN_FILE, value)
            if name in ("href", "data-lang"):
                self.text.append(value)
        if tag not in VOID:
            self.open.append(tag)

    def handle_endtag(self, tag):
        while (last := self.open.pop()) != tag:
            assert last in CLOSED_BY_PARENT

    def handle_data(self, data):
        self.text.append(data)

    def handle_comment(self, data):
        raise AssertionError(data)

    handle_decl = handle_pi = unknown_decl = handle_comment


def checked_text(html):
    """Its text, with its links' addresses and its fences' languages."""
    checker = _Checker()
    checker.feed(html)
    checker.close()
    assert set(checker.open) <= CLOSED_BY_PARENT
    return "".join(checker.text)
