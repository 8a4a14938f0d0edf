"""Prompts, replies and reasoning, nearly all of which Codex logs twice."""

from collections import deque
from typing import Any, Literal

from agentsite.model import Event, Prompt, Reply, Thinking
from agentsite.readers.codex import user_text
from agentsite.readers.codex.content import split_content
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import items, table, text

LoggedAs = Literal["item", "event"]
_PLAN_TAGS = ("<proposed_plan>", "</proposed_plan>")


class Messages:
    """A response item is what the model saw or wrote; an event is what the interface was told.

    Whichever comes first makes the step, and the other joins it.
    """

    def __init__(self, draft: Draft) -> None:
        self.human = True
        self.first_prompt: str | None = None
        # The steps at which the user's turns begin.
        self.turns: list[int] = []
        self.in_turn = False
        # The prompts of a review are written by Codex, and belong to the reviewer's own thread.
        self.reviewing = False
        self._draft = draft
        self._single: deque[tuple[LoggedAs, int]] = deque(maxlen=16)
        self._injected: deque[str] = deque(maxlen=4)
        self._instructions: set[int] = set()
        self._may_repeat = False
        self._repeats: set[LoggedAs] = set()

    def new_turn(self) -> None:
        self.in_turn = False
        self._single.clear()

    def user_item(self, item: Record, at: float | None) -> None:
        passed = table(item.get("internal_chat_message_metadata_passthrough"))
        texts, attachments = split_content(item.get("content"))
        all_typed = (kinds := items(passed.get("content_item_kinds"))) and all(
            kind == "user.text" for kind in kinds
        )
        typed = []
        for block in texts:
            parts = list(user_text.classify(block))
            for part in [block] if all_typed and str not in map(type, parts) else parts:
                if isinstance(part, str):
                    typed.append(part)
                else:
                    self._add_event(part, block, at)
        if typed or attachments:
            self._prompt(Prompt("\n\n".join(typed), attachments, at=at), "item")

    def developer_item(self, item: Record, at: float | None) -> None:
        """Instructions are sent again after each compaction, and shown the first time."""
        for block in split_content(item.get("content"))[0]:
            event = user_text.developer_event(block)
            if event and event.kind == "interruption":
                self.interrupted(at)
            elif event and hash(block) not in self._instructions:
                self._instructions.add(hash(block))
                self._draft.event(event.kind, at, event.label, event.text, event.failed)

    def user_event(self, content: Any, at: float | None) -> None:
        texts, attachments = split_content(content)
        parts = [part for block in texts for part in user_text.classify(block)]
        typed = [part for part in parts if isinstance(part, str)]
        if not typed:
            # It looked injected, but the event shows that a person typed it.
            typed = [said for said in texts if said in self._injected]
        if typed and self.reviewing:
            last = self._draft.last()
            if isinstance(last, Event) and last.kind == "command":
                last.text = "\n\n".join(typed)
        elif typed:
            self._prompt(Prompt("\n\n".join(typed), attachments, at=at), "event")

    def model_text(self, step: Reply | Thinking, logged_as: LoggedAs) -> int | None:
        """Add the step and return its index, unless it is empty or its twin is there."""
        for tag in _PLAN_TAGS:
            step.text = step.text.replace(tag, "")
        step.text = step.text.strip()
        if not step.text or self._join_twin(step, logged_as):
            return None
        # A summary of reasoning is sometimes sent again as it grows.
        if isinstance(last := self._draft.last(), Thinking) and last.text == step.text:
            return None
        return self._append(step, logged_as)

    def interrupted(self, at: float | None) -> None:
        last = self._draft.last()
        if not (isinstance(last, Event) and last.kind == "interruption"):
            self._draft.event("interruption", at)
        self._may_repeat = len(self.turns) == 1

    def agent_message(self, item: Record, at: float | None) -> None:
        said = "\n".join(split_content(item.get("content"))[0])
        if said.startswith("Message Type:"):
            said = said.partition("\nPayload:")[2].strip() or said
        self._draft.event("agent_message", at, text(item.get("author")), said)

    def _add_event(self, event: Event, block: str, at: float | None) -> None:
        if event.kind == "interruption":
            self.interrupted(at)
            return
        event.at = at
        self._draft.steps.append(event)
        if event.kind == "context" and not block.lstrip().startswith(user_text.ALWAYS_INJECTED):
            self._injected.append(block)

    def _prompt(self, prompt: Prompt, logged_as: LoggedAs) -> None:
        if self._join_twin(prompt, logged_as):
            return
        # After an interruption, Codex may write the first prompt again.
        if self._may_repeat and prompt.text == self.first_prompt and logged_as not in self._repeats:
            self._repeats.add(logged_as)
            return
        self._may_repeat = False
        prompt.human, prompt.queued = self.human, self.in_turn
        self.first_prompt = prompt.text if self.first_prompt is None else self.first_prompt
        self.turns.append(self._append(prompt, logged_as))

    def _append(self, step: Prompt | Reply | Thinking, logged_as: LoggedAs) -> int:
        self._single.append((logged_as, index := self._draft.steps.append(step)))
        return index

    def _join_twin(self, step: Prompt | Reply | Thinking, logged_as: LoggedAs) -> bool:
        for candidate in reversed(self._single):
            other_logged_as, index = candidate
            twin = self._draft.steps.edit(index)
            if other_logged_as == logged_as or type(twin) is not type(step):
                continue
            assert not isinstance(twin, Event)
            said, known = step.text.strip(), twin.text.strip()
            if said in known or known in said:
                self._single.remove(candidate)
                twin.text = max(twin.text, step.text, key=len)
                if isinstance(twin, Prompt) and isinstance(step, Prompt) and logged_as == "item":
                    twin.attachments = step.attachments or twin.attachments
                return True
        return False
