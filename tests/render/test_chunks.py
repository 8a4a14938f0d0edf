import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentsite.output.chunks import read_chunk, write_bytes_chunk, write_chunk
from tests.support.summaries import Files


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text()), st.binary())
def test_any_data_comes_back_and_none_of_it_is_script(texts, data):
    site = Files()
    write_chunk(site, "texts", texts)
    write_bytes_chunk(site, "index/a.pf", data, level=0)
    assert json.loads(read_chunk(site["chunks/texts.js"])) == texts
    assert read_chunk(site["chunks/index/a.pf.js"]) == data
    for script in site.values():
        assert script.isascii() and script.count(b'"') == 4 and b"<" not in script


@pytest.mark.parametrize("name", ["", "../up", "a/../b", "/root", 'a"b', "a\\b", "a\n"])
def test_a_name_cannot_leave_the_folder_or_the_string(name):
    with pytest.raises(ValueError, match="not a chunk name"):
        write_chunk(Files(), name, 1)
