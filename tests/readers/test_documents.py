"""JSON documents of any size, read one entry at a time."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.errors import DamagedStreamError
from agentsite.readers.common import scanner
from agentsite.readers.common.documents import document_lines, fields_of
from agentsite.readers.common.reader import BytesStream
from agentsite.readers.common.scanner import Scanner, decoded, leading_fields

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**60), 2**60) | st.text(max_size=30),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=8,
)


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, so that every value crosses the end of the window."""

    def read(self, size=-1):
        return super().read(3)


@given(st.lists(values, max_size=4), st.booleans(), st.sampled_from([None, 2]))
def test_the_scanner_finds_each_entry_wherever_a_read_ends(entries, escaped, indent):
    data = json.dumps(entries, ensure_ascii=escaped, indent=indent).encode()
    assert [decoded(raw) for _, raw in Scanner(Trickle(data)).entries()] == entries


@given(st.lists(values, max_size=3), st.data())
def test_a_cut_document_keeps_its_whole_entries_and_says_so(contents, data):
    entries = [{"id": number, "content": content} for number, content in enumerate(contents)]
    whole = json.dumps({"title": "é", "entries": entries}, ensure_ascii=False).encode()
    cut = whole[: data.draw(st.integers(0, len(whole) - 1))]
    parts = []
    with pytest.raises(DamagedStreamError):
        parts.extend(map(json.loads, document_lines(BytesStream(cut), "entries", "id")))
    complete = [each for each in entries if json.dumps(each, ensure_ascii=False).encode() in cut]
    assert [part["item"] for part in parts if "item" in part] == complete


def test_a_byte_order_mark_and_half_an_emoji_cost_nothing_else():
    document = BytesStream(b'\xef\xbb\xbf{"title": "cut \\ud83d",\n "entries": [], "n": 1}')
    lines = BytesStream(b"".join(document_lines(document, "entries", "id")))
    assert fields_of(lines) == {"title": "cut \ufffd", "n": 1}


def test_an_entry_over_the_limit_is_reported(monkeypatch):
    monkeypatch.setattr(scanner, "LINE_LIMIT", 100)
    with pytest.raises(DamagedStreamError, match="over the limit"):
        list(Scanner(Trickle(json.dumps(["x" * 500]).encode())).entries())


def test_leading_fields_ignore_nested_names_and_survive_a_cut():
    assert leading_fields(b'[{"a": {"mapping": 1}, "b": "lo') == {"a": {"mapping": 1}, "b": None}
    assert leading_fields(b"[" * 100_000) == leading_fields(b"not json") == {}
