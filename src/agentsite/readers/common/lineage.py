"""Follows pointers from child to parent, which a damaged log can close into a loop."""

from collections.abc import Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=str)


def depths(parents: Mapping[Key, Key | None]) -> dict[Key, int]:
    """How many known ancestors each has. In a loop, the last one reached has none."""
    depth: dict[Key, int] = {}
    for start in parents:
        path: dict[Key, None] = {}
        node: Key | None = start
        while node is not None and node in parents and node not in depth and node not in path:
            path[node] = None
            node = parents[node]
        above = -1 if node is None else depth.get(node, -1)
        for steps, member in enumerate(reversed(path), 1):
            depth[member] = above + steps
    return depth


def would_loop(parents: Mapping[str, str | None], child: str, parent: str) -> bool:
    node: str | None = parent
    for _ in range(len(parents) + 1):
        if node is None or node == child:
            return node == child
        node = parents.get(node)
    return True
