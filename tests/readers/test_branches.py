"""The order in which a tree of messages is shown."""

from hypothesis import given
from hypothesis import strategies as st

from agentsite.readers.common.branches import tree_order


@given(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([*"abcdefg", None])))
def test_a_tree_gives_every_node_once_even_with_loops(parents):
    assert sorted(node for node, _ in tree_order(parents, "c")) == sorted(parents)


def test_a_branch_that_was_left_comes_before_the_live_one():
    parents = {"root": None, "live": "root", "left": "root", "under": "left"}
    order = [("root", False), ("left", True), ("under", True), ("live", False)]
    assert list(tree_order(parents, "live")) == order
