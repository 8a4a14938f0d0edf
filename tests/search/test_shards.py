import json
import sys
import tempfile

import pagefind_bin
import pytest

from agentsite.errors import AgentsiteError
from agentsite.model import Prompt
from agentsite.output.chunks import read_chunk
from agentsite.search import document, plan, volumes
from agentsite.search.document import index_text
from agentsite.search.full_text import text_blocks
from tests.search.indexing import MemoryIndex
from tests.support.sessions import make_session


def text(*words):
    return index_text(text_blocks(make_session([Prompt(text=" ".join(words))])))


def holds(index, word):
    chunks = (data for path, data in index.files.items() if path.startswith("chunks/"))
    return any(word.encode() in read_chunk(data) for data in chunks)


def volume_count(index):
    directory = json.loads(read_chunk(index.files["chunks/search/directory.js"]))
    return sum(directory["volumes"].values())


@pytest.fixture
def texts(monkeypatch):
    """Enough for three old shards and a recent one."""
    size = len(text("worda", "shared"))
    monkeypatch.setattr(plan, "RECENT_BYTES", 2 * size)
    monkeypatch.setattr(plan, "SHARD_BYTES", 4 * size)
    return {f"key{name}": text(f"word{name}", "shared") for name in "abcdefghijklmn"}


@pytest.fixture
def index(texts):
    index = MemoryIndex()
    index.update(texts)
    return index


def test_the_same_sessions_give_the_same_files(index, texts):
    again = MemoryIndex()
    again.update(texts)
    assert again.files == index.files
    assert volume_count(index) == 4
    assert [path for path in index.files if not path.startswith("chunks/")] == [
        "assets/pagefind.js"
    ]


def test_only_the_changed_shard_is_written(index, texts):
    index.update(texts)
    assert index.written == ["directory"]
    index.update(texts | {"keyn": text("grown")})
    (recent,) = (shard for shard in index.state.shards if shard.recent)
    assert index.written == [recent.name, "directory"]
    assert holds(index, "grown")


def test_a_changed_or_removed_session_leaves_no_trace(index, texts):
    assert all(holds(index, trace) for trace in ("worda", "keya", "wordh"))
    del texts["keya"]
    index.update(texts | {"keyh": text("masked")})
    assert not any(holds(index, trace) for trace in ("worda", "keya", "wordh"))
    assert all(holds(index, f"word{name}") for name in "bcdefgijklmn")


@pytest.mark.parametrize("place", [0, 1, -1])
def test_a_damaged_group_is_written_again(index, texts, place):
    before, group = index.files, index.state.groups[place]
    index.groups[group] = {}
    index.update(texts, damaged=[group])
    assert set(index.written) == {group, "directory"}
    assert index.files == before


def test_a_site_may_have_no_text_or_no_sessions(index):
    index.update({"silent": text()})
    assert volume_count(index) == 0
    index.update({})
    assert list(index.files) == ["chunks/search/directory.js"]
    index.update({"back": text("again")})
    assert "assets/pagefind.js" in index.files


def test_one_session_is_spread_over_volumes_that_fit_in_memory(monkeypatch):
    monkeypatch.setattr(volumes, "MEMORY_BUDGET", 2 * volumes.DISTINCT_TOKEN_COST)
    monkeypatch.setattr(document, "SECTION_TOKENS", 2)
    index = MemoryIndex()
    index.update({"huge": text("one", "two", "three", "four", "five")})
    assert volume_count(index) == 3
    assert all(holds(index, word) for word in ("one", "three", "five"))


def test_pagefind_ignores_the_users_settings_and_leaves_no_file(tmp_path, monkeypatch):
    (tmp_path / "pagefind.yml").write_text("not: [valid")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAGEFIND_LOGFILE", str(tmp_path / "log"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    index = MemoryIndex()
    index.update({"key": text("word")})
    assert holds(index, "word")
    assert [path.name for path in tmp_path.iterdir()] == ["pagefind.yml"]


@pytest.mark.parametrize("program", ["no-such-program", sys.executable], ids=["missing", "exits"])
def test_a_pagefind_that_fails_is_reported(monkeypatch, program):
    monkeypatch.setattr(pagefind_bin, "get_executable", lambda: program)
    with pytest.raises(AgentsiteError, match="Pagefind, which builds the search index, failed"):
        MemoryIndex().update({"key": text("word")})
