"""Joins subagents to the calls that started them, where a subagent's own log does not."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache

from agentsite.model import Prompt, Session, ToolCall
from agentsite.readers.common.draft import Draft

_COMPARED_CALLS = 100


def adopt_instructed(parent: Draft, child: Draft, call_id: str) -> None:
    """Adopt a session whose own log does not say that its prompts came from an agent."""
    if child is parent or child.session.parent not in (None, parent.session.key):
        return
    parent.adopt(child, call_id)
    for index, step in enumerate(child.steps):
        if type(step) is Prompt:
            child.steps.edit(index).human = False  # type: ignore[union-attr]


def finish_with_named_subagents(started: Mapping[Draft, Mapping[str, str]]) -> list[Session]:
    """For parents that name their subagents: each one's id, and that of the call."""
    by_id = {draft.session.id: draft for draft in started}
    for parent, subagents in started.items():
        for child_id, call_id in subagents.items():
            if child_id in by_id:
                adopt_instructed(parent, by_id[child_id], call_id)
    return [draft.finish() for draft in started]


def finish_with_subagents(drafts: Iterable[Draft]) -> list[Session]:
    """For subagents that name their parent, but not the call that started them."""
    by_key = {draft.session.key: draft for draft in drafts}
    calls_of = cache(_SubagentCalls)
    for child in by_key.values():
        if child.session.parent and (parent := by_key.get(child.session.parent)):
            opening = next((step for step in child.steps if type(step) is Prompt), Prompt(""))
            if call_id := calls_of(parent).claim(opening.text.strip(), opening.at):
                parent.adopt(child, call_id)
    return [draft.finish() for draft in by_key.values()]


class _SubagentCalls:
    def __init__(self, parent: Draft) -> None:
        self._calls: list[tuple[str, str]] = []
        self._times: list[float] = []
        self._by_instruction: dict[str, deque[str]] = {}
        self._claimed: set[str] = set()
        latest = 0.0
        for step in parent.steps:
            latest = max(latest, step.at or 0)
            if type(step) is ToolCall and step.kind == "subagent":
                self._calls.append((step.call_id, instruction := step.text.strip()))
                self._times.append(latest)
                self._by_instruction.setdefault(instruction, deque()).append(step.call_id)

    def claim(self, opening: str, at: float | None) -> str:
        """The call whose instruction a subagent opens with, or else the latest before it."""
        if opening and (same := self._by_instruction.get(opening)):
            self._claimed.add(same[0])
            return same.popleft()
        stop = bisect_right(self._times, at) if at else len(self._calls)
        recent = self._calls[max(stop - _COMPARED_CALLS, 0) : stop]
        alike = [
            call_id
            for call_id, instruction in recent
            if instruction and opening and (instruction in opening or opening in instruction)
        ]
        latest = alike[-1] if alike else recent[-1][0] if recent and at else ""
        chosen = next((each for each in alike if each not in self._claimed), latest)
        self._claimed.add(chosen)
        return chosen
