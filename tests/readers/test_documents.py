import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.errors import DamagedStreamError
from agentsite.readers.common import scanner
from agentsite.readers.common.branches import tree_order
from agentsite.readers.common.documents import document_lines, fields_of
from agentsite.readers.common.folders import app_folders, path_of_uri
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


@given(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([*"abcdefg", None])))
def test_a_tree_gives_every_node_once_even_with_loops(parents):
    assert sorted(node for node, _ in tree_order(parents, "c")) == sorted(parents)


def test_a_branch_that_was_left_comes_before_the_live_one():
    parents = {"root": None, "live": "root", "left": "root", "under": "left"}
    order = [("root", False), ("left", True), ("under", True), ("live", False)]
    assert list(tree_order(parents, "live")) == order


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///home/a%20b/c", "/home/a b/c"),
        ("file:///c%3A/Users/me", "c:/Users/me"),
        ("vscode-remote://ssh-remote%2Bbox/srv/app", "/srv/app"),
        ({"path": "/c:/Users/me", "scheme": "file"}, "c:/Users/me"),
        (7, ""),
    ],
)
def test_paths_of_uris(uri, path):
    assert path_of_uri(uri) == path


@pytest.mark.parametrize(
    ("system", "base"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "AppData/Roaming")],
)
def test_a_desktop_program_is_looked_for_where_its_system_keeps_it(system, base, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.platform", system)
        assert app_folders(tmp_path, {}, "Code") == [tmp_path / base / "Code"]
