import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentsite.curation import (
    Curation,
    Hide,
    Pin,
    Rename,
    Star,
    is_curation_file,
    parse_curation,
    read_curation,
    write_curation,
)
from agentsite.errors import AgentsiteError

SAMPLE = Path(__file__).parent / "fixtures" / "curation" / "version-1.json"

keys, times = st.sampled_from("ab"), st.integers(0, 3)
edit_lists = st.lists(
    st.builds(Star, keys, times, st.booleans())
    | st.builds(Hide, keys, times, st.booleans())
    | st.builds(Rename, keys, times, st.text(max_size=2))
    | st.builds(Pin, keys, times, st.integers(0, 1), st.booleans())
)


def test_the_version_1_sample_opens():
    curation = read_curation(SAMPLE)
    assert curation.hidden() == {"codex-00000000000000aa"}
    assert curation.titles() == {"claude-0123456789abcdef": "Café checkout"}
    assert Pin("claude-0123456789abcdef", 1790000020, 12, True) in curation.edits


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "edits.json"
    path.write_text(SAMPLE.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert is_curation_file(path)
    assert read_curation(path) == read_curation(SAMPLE)


def test_a_log_that_mentions_the_format_is_not_a_curation_file(tmp_path):
    (tmp_path / "log.jsonl").write_text('{"type": "user", "text": "agentsite-curation"}\n')
    assert not is_curation_file(tmp_path / "log.jsonl")


def test_the_latest_edit_wins_so_an_old_file_does_not_hide_again():
    restored = Curation().merged([Hide("a", 2, False), Rename("a", 2, "")])
    merged = restored.merged([Hide("a", 1, True), Rename("a", 1, "Old"), Hide("b", 1, True)])
    assert (merged.hidden(), merged.titles()) == ({"b"}, {})
    assert merged.without({"b"}) == restored


@settings(derandomize=True, max_examples=60, deadline=None)
@given(edit_lists, edit_lists)
def test_files_merge_in_any_order_and_any_number_of_times(ours, theirs):
    merged = Curation().merged(ours).merged(theirs)
    assert merged == Curation().merged(theirs).merged(ours) == merged.merged(ours)


def test_what_is_written_reads_back(tmp_path):
    path = tmp_path / "curation.json"
    assert read_curation(path) == Curation()
    write_curation(path, read_curation(SAMPLE))
    assert read_curation(path) == read_curation(SAMPLE)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "version 2 .* Upgrade agentsite"),
        (b"agentsite-curation", b"other", "not a curation file"),
        (b"]", b"", "not a valid curation file"),
        (b'"starred"', b'"stared"', r"stared.*edits\[0\]"),
        (b"codex-00000000000000aa", b"../up", r"edits\[3\].session"),
        (b'"step": 12', b'"step": -1', r"edits\[2\].step"),
        (b"Caf", b"\xff", "not a valid curation file"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(old, new, message):
    with pytest.raises(AgentsiteError, match=f"^edits.json .*{message}"):
        parse_curation(SAMPLE.read_bytes().replace(old, new), "edits.json")


def test_sorted_keys_are_read_and_times_in_milliseconds_are_refused(tmp_path):
    edits = [
        {"field": "starred", "session": f"s{n}", "at": 1.8e9, "value": True} for n in range(40)
    ]
    text = json.dumps(
        {"format": "agentsite-curation", "version": 1, "edits": edits}, sort_keys=True
    )
    (path := tmp_path / "sorted.json").write_text(text)
    assert is_curation_file(path)
    assert len(read_curation(path).edits) == 40
    with pytest.raises(AgentsiteError, match=r"edits\[0\].at"):
        parse_curation(text.replace("1800000000.0", "1800000000000").encode(), "file")
