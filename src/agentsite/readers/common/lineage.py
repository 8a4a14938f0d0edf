"""Which session descends from which, and which owns the history that they share.

A damaged log can close the pointers from child to parent into a loop.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, TypeVar

from agentsite.model.steps import SessionKey
from agentsite.readers.common.reader import Family, Record

if TYPE_CHECKING:
    from agentsite.readers.common.draft import Draft

Key = TypeVar("Key", bound=str)
Take = Callable[[Record], None]

UNCERTAIN_COPY = (
    "This log begins with a copy of another session, whose own log is missing. "
    "The copied steps and tokens cannot be told from its own, and are counted here."
)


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


class Owners:
    """Gives each record to the first session that holds it. So read a source before its forks."""

    def __init__(self, family: Family) -> None:
        self._needed = len(family.captures) > 1
        self._places: dict[Hashable, tuple[SessionKey, int]] = {}

    def own_records(
        self,
        draft: "Draft",
        identify: Callable[[Record], Hashable | None],
        take: Take,
        inherit: Take = lambda record: None,
    ) -> Take:
        """Wrap `take`, so that another session's records go to `inherit` instead."""
        session = draft.session

        def take_own(record: Record) -> None:
            identity = identify(record)
            place = self._places.get(identity) if identity else None
            if place and place[0] != session.key:
                if not session.parent:
                    session.forked_from, session.forked_at = place
                inherit(record)
                return
            take(record)
            if identity:
                self._places[identity] = (session.key, len(draft.steps))

        return take_own if self._needed else take
