"""Keeps history that a fork copied, or that a tree holds on several branches, in one place."""

from collections.abc import Callable, Hashable, Iterator, Mapping

from agentsite.model.steps import SessionKey
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Family, Record

Take = Callable[[Record], None]


class Owners:
    """Gives each record to the first session that holds it. So read a source before its forks."""

    def __init__(self, family: Family) -> None:
        self._needed = len(family.captures) > 1
        self._places: dict[Hashable, tuple[SessionKey, int]] = {}

    def own_records(
        self,
        draft: Draft,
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
