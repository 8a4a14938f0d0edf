"""Finds the branches of a log that the user rewound."""

from collections.abc import Iterator


class Tree:
    """The records of one log. Each hangs under an earlier one, so no walk can loop."""

    def __init__(self) -> None:
        self._nodes: dict[str, int] = {}
        self._parents: list[int] = []
        # The nearest message at or above each record. Hooks and notices in between are no fork.
        self._messages: list[int] = []
        self._first_steps: list[int] = []
        self._prompts_under: dict[int, list[int]] = {}

    def add(self, uuid: str, parent_uuid: str, is_message: bool, first_step: int) -> None:
        node = len(self._parents)
        parent = self._nodes.get(parent_uuid, node - 1)
        self._nodes[uuid] = node
        self._parents.append(parent)
        self._messages.append(node if is_message or parent < 0 else self._messages[parent])
        self._first_steps.append(first_step)

    def mark_prompt(self, uuid: str) -> None:
        node = self._nodes.get(uuid, 0)
        if node:
            self._prompts_under.setdefault(self._messages[self._parents[node]], []).append(node)

    def abandoned_steps(self, step_count: int) -> Iterator[int]:
        """Where prompts compete, the one whose branch was used last wins."""
        forks = [prompts for prompts in self._prompts_under.values() if len(prompts) > 1]
        if not forks:
            return
        latest = [node if message == node else 0 for node, message in enumerate(self._messages)]
        for node in range(len(latest) - 1, 0, -1):
            parent = self._parents[node]
            latest[parent] = max(latest[parent], latest[node])
        lost = set()
        for prompts in forks:
            lost.update(sorted(prompts, key=latest.__getitem__)[:-1])
        bounds = [*self._first_steps, step_count]
        for node, parent in enumerate(self._parents):
            if node in lost or parent in lost:
                lost.add(node)
                yield from range(bounds[node], bounds[node + 1])
