"""Finds the steps that a user left behind, in a log whose records each name their parent."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import text


class Branches:
    """A record whose parent is lost hangs under the one before it, so no walk can loop."""

    def __init__(self, id_name: str, parent_name: str) -> None:
        self._id_name, self._parent_name = id_name, parent_name
        self._nodes: dict[str, int] = {}
        self._parents: list[int] = []
        self._first_steps: list[int] = []
        self._leaf = -1

    def add(self, record: Record, first_step: int, may_be_leaf: bool = True) -> None:
        node, own_id = len(self._parents), text(record.get(self._id_name))
        parent_id = record.get(self._parent_name, "")
        # A record may come in pieces that share its id.
        parent = self._nodes.get(own_id, self._nodes.get(text(parent_id), node - 1))
        self._parents.append(-1 if parent_id is None and own_id not in self._nodes else parent)
        self._first_steps.append(first_step)
        if own_id:
            self._nodes[own_id] = node
        if may_be_leaf:
            self._leaf = node

    def abandoned_steps(self) -> Iterator[int]:
        """Those of the records before the last leaf that do not lead to it."""
        live, node = set(), self._leaf
        while node >= 0:
            live.add(node)
            node = self._parents[node]
        for node, (first, stop) in enumerate(pairwise(self._first_steps[: self._leaf + 1])):
            if node not in live:
                yield from range(first, stop)


def tree_order(parents: Mapping[str, str | None], leaf: str | None) -> Iterator[tuple[str, bool]]:
    """Every node, and whether it is off the way to `leaf`. A branch that was left comes first.

    Siblings keep the order of `parents`. Without a known leaf, its last node is taken.
    """
    live: set[str] = set()
    node = leaf if leaf in parents else next(reversed(list(parents)), None)
    while node is not None and node in parents and node not in live:
        live.add(node)
        node = parents[node]
    children: dict[str | None, list[str]] = {}
    for node in sorted(parents, key=live.__contains__):
        children.setdefault(parents[node] if parents[node] in parents else None, []).append(node)
    # Nodes in a loop hang under no root, so every node is a last resort for a start.
    pending = [*children.get(None, ()), *parents][::-1]
    seen: set[str] = set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node, node not in live
            pending += reversed(children.get(node, ()))


def read_tree(
    draft: Draft, parents: Mapping[str, str | None], leaf: str | None, take: Callable[[str], None]
) -> None:
    """Give `take` each node in that order, and mark the steps of those off the way abandoned."""
    for node, abandoned in tree_order(parents, leaf):
        first = len(draft.steps)
        take(node)
        draft.abandon(range(first, len(draft.steps)) if abandoned else ())
