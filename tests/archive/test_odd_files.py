"""Logs and sidecars that are unreadable, oddly named, very many or made to do harm."""

import errno
import json
import os
import sys

import pytest

from agentsite import zstd
from agentsite.readers.common.reader import FileStream
from tests.support.logs import ClaudeLog, CodexLog
from tests.support.site_text import find_text

SAVED = "<persisted-output>\nFull output saved to: /x/big.txt\npreviewword\n</persisted-output>"


def results_folder(home):
    log = ClaudeLog().prompt("Go").shell("ls", SAVED).write(home)
    (folder := log.with_suffix("") / "tool-results").mkdir(parents=True)
    return folder


@pytest.mark.parametrize("code", [errno.EACCES, errno.EIO])
def test_an_unreadable_sidecar_hides_nothing_and_is_tried_again(library, monkeypatch, code):
    (results_folder(library.home) / "big.txt").write_text("wholeword")
    real_open = FileStream.open

    def failing(stream):
        if stream.path.endswith("big.txt"):
            raise OSError(code, os.strerror(code))
        return real_open(stream)

    with monkeypatch.context() as patch:
        patch.setattr(FileStream, "open", failing)
        [problem] = library.build().problems
    assert problem.message == f"big.txt: {os.strerror(code)}"
    assert find_text(library.home.site, ["previewword"])
    assert not library.build().problems
    assert find_text(library.home.site, ["wholeword"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_sidecar_whose_name_is_not_utf8(library):
    (results_folder(library.home) / os.fsdecode(b"\xff.txt")).write_text("x")
    assert [summary.tool_calls for summary in library.summaries()] == [1]


def test_each_sidecar_is_named_at_the_first_try(library, monkeypatch):
    folder = results_folder(library.home)
    for number in range(50):
        (folder / f"{number}.txt").write_text("x")
    tried, lexists = [], os.path.lexists
    monkeypatch.setattr(os.path, "lexists", lambda path: tried.append(path) or lexists(path))
    library.summaries()
    assert sum(str(path).endswith(".zst") for path in tried) == 51


def test_a_thread_renamed_to_the_start_of_its_name(library):
    log = CodexLog().turn("Go")
    log.write(library.home)
    for name in ("Fix login bug", "Fix login"):
        entry = json.dumps({"id": log.id, "thread_name": name})
        (library.home / ".codex" / "session_index.jsonl").write_text(entry)
        assert [summary.title for summary in library.summaries()] == [name]


def test_an_id_in_capitals_keeps_its_subagents_and_its_spelling(library):
    log = ClaudeLog()
    log.id = log.id.upper()  # as uuidgen writes it on macOS
    log.turn("Go").write(library.home)
    log.subagent("a1").turn("Look").write(library.home)
    parent, child = library.summaries()
    assert (parent.id, child.parent) == (log.id, parent.key)


def test_a_compression_bomb_is_cut_off_and_named(library, monkeypatch):
    monkeypatch.setattr(zstd, "ALWAYS_EXPANDED", 2**16)
    bomb = CodexLog("bomb").turn("Before")
    path = bomb.write(library.home)
    path.unlink()
    path.with_suffix(".jsonl.zst").write_bytes(zstd.compress(bomb.text().encode() + b" " * 2**26))
    CodexLog().turn("Other").write(library.home)
    report = library.build()
    assert [summary.prompts for summary in report.summaries] == [1, 1]
    assert ["1,000 times" in problem.message for problem in report.problems] == [True]
