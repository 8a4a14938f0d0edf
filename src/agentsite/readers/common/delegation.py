"""Joins subagents to the calls that started them, where a subagent's own log does not."""

from collections.abc import Iterable, Mapping

from agentsite.model import Prompt, Session, ToolCall
from agentsite.readers.common.draft import Draft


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
    """A subagent belongs to the call whose instruction it opens with, or else to the latest one."""
    by_key = {draft.session.key: draft for draft in drafts}
    calls: dict[str, list[ToolCall]] = {}
    for child in by_key.values():
        if not child.session.parent or not (parent := by_key.get(child.session.parent)):
            continue
        key = parent.session.key
        if key not in calls:
            calls[key] = [s for s in parent.steps if type(s) is ToolCall and s.kind == "subagent"]
        opening = next((step for step in child.steps if type(step) is Prompt), Prompt(""))
        alike = [call for call in calls[key] if _instructs(call.text.strip(), opening.text)]
        earlier = [call for call in calls[key] if call.at and call.at <= (opening.at or 0)]
        free = [call for call in alike if not call.subagents]
        for call in (free or alike)[:1] or earlier[-1:]:
            parent.adopt(child, call.call_id)
    return [draft.finish() for draft in by_key.values()]


def _instructs(instruction: str, opening: str) -> bool:
    return bool(instruction and opening) and (instruction in opening or opening in instruction)
