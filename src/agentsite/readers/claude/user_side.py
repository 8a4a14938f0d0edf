"""The user's side of a transcript: prompts, commands, and what the harness wrote in their place."""

from collections import Counter
from typing import Any

from agentsite.model import Event, Prompt
from agentsite.readers.claude import user_text
from agentsite.readers.claude.model_side import ModelSide
from agentsite.readers.common.anthropic import split_content
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import table, text, timestamp

# Sessions with no other input were started by the harness, or by a usage monitor.
_NOISE = frozenset({"Warmup", "/usage"})


class UserSide:
    def __init__(self, draft: Draft, model: ModelSide, is_subagent: bool) -> None:
        # The first input, which for a subagent is its instruction.
        self.instruction: str | None = None
        self.renamed_to = ""
        self._draft = draft
        self._model = model
        self._is_subagent = is_subagent
        self._first_inputs: set[str] = set()
        # For each queued prompt, how many more times the queue has logged it than attachments have.
        self._dequeued: Counter[str] = Counter()
        self._mode = ""

    def is_noise(self) -> bool:
        return bool(self._first_inputs) and self._first_inputs <= _NOISE

    def message(self, record: Record) -> bool:
        """Take a `user` record, and return whether it was a prompt. Most hold only results."""
        session, at = self._draft.session, timestamp(record.get("timestamp"))
        session.branch = text(record.get("gitBranch")) or session.branch
        session.agent_version = text(record.get("version")) or session.agent_version
        message = record.get("message")
        content = message.get("content") if type(message) is dict else message
        if content and type(content) is list:
            results = 0
            for block in content:
                if type(block) is dict and block.get("type") == "tool_result":
                    self._model.result(block, record, at)
                    results += 1
            if results == len(content):
                return False
        if record.get("isCompactSummary"):
            self._compaction_summary("\n".join(split_content(content)[0]), at)
            return False
        self.set_mode(record.get("permissionMode"), at)
        source, skill_call = record.get("promptSource"), text(record.get("sourceToolUseID"))
        injected = bool(record.get("isMeta")) or source == "system"
        is_prompt = self.say(content, at, injected, source == "queued", skill_call)
        if is_prompt and len(self._first_inputs) == 1 and not self._is_subagent:
            session.automated |= source == "sdk" or _is_headless(record)
        return is_prompt

    def say(
        self,
        content: Any,
        at: float | None,
        injected: bool = False,
        queued: bool = False,
        skill_call: str = "",
    ) -> bool:
        """Add what stands in the user's place, and return whether it was a prompt."""
        texts, attachments = split_content(content)
        typed = []
        for block in texts:
            for part in user_text.classify(block):
                if isinstance(part, str):
                    typed.append(part)
                else:
                    self.add_event(part, at)
            self._note_notification(block)
        said = "\n\n".join(typed)
        if said.startswith(user_text.COMPACTION_SUMMARY):
            self._compaction_summary(said, at)
        elif injected and not attachments:
            if call := self._draft.call(skill_call):
                self._draft.extend(call, "note", said.strip(), "\n\n")
            elif said and not said.startswith("Caveat: The messages below"):
                self._draft.event("context", at, "Instructions", said)
        elif said or attachments:
            human = not (injected or self._is_subagent)
            self._draft.steps.append(Prompt(said, attachments, queued, human, at=at))
            self._note_input(said)
            self._model.cut_short = False
            return True
        return False

    def add_event(self, event: Event, at: float | None) -> None:
        event.at = at
        if isinstance(event, user_text.Output):
            self._add_output(event)
        elif event.kind == "agent_message" and self._is_subagent and self.instruction is None:
            self._note_input(event.text)
            self._draft.steps.append(Prompt(event.text, human=False, at=at))
        else:
            self._draft.steps.append(event)
            if event.kind == "command":
                self._note_input(event.label)
                if event.label.startswith("/rename "):
                    self.renamed_to = event.label.removeprefix("/rename ")

    def queued_command(self, attachment: Record, at: float | None) -> None:
        if table(attachment.get("origin")).get("kind") == "peer":
            said = "\n\n".join(split_content(attachment.get("prompt"))[0])
            self._draft.event("agent_message", at, text=said)
        else:
            self._queued(attachment.get("prompt"), at, -1)

    def queue_operation(self, record: Record, at: float | None) -> None:
        content = record.get("content")
        if record.get("operation") == "remove" and content:
            self._queued(content, at, 1)
        else:
            self._note_notification(text(content))

    def set_mode(self, mode: Any, at: float | None) -> None:
        if text(mode) and mode != self._mode:
            if self._mode or mode != "default":
                self._draft.event("mode", at, mode)
            self._mode = mode

    def _queued(self, content: Any, at: float | None, change: int) -> None:
        """A queued prompt is logged as an attachment, as a queue operation, or as both."""
        said = "\n".join(split_content(content)[0])
        if self._dequeued[said] * change >= 0:
            self.say(content, at, queued=True)
        self._dequeued[said] += change

    def _note_input(self, said: str) -> None:
        if self.instruction is None:
            self.instruction = said
        if len(self._first_inputs) <= len(_NOISE):
            self._first_inputs.add(said.strip()[:100])

    def _note_notification(self, said: str) -> None:
        if "<task-id>" in said[:200]:
            fields = user_text.notification_fields(said)
            self._model.note_spawn(fields.get("task-id"), fields.get("tool-use-id"))

    def _add_output(self, output: Event) -> None:
        steps = self._draft.steps
        # A command such as /compact logs other events before its own output.
        for index in reversed(range(len(steps))[-4:]):
            step = steps.edit(index)
            if not isinstance(step, Event):
                break
            if step.kind == output.kind and not step.text:
                step.text, step.failed = output.text, output.failed
                return
        if output.text:
            self._draft.event("notice", output.at, "Command output", output.text, output.failed)

    def _compaction_summary(self, summary: str, at: float | None) -> None:
        """The boundary and its summary are two records, and one compaction."""
        steps = self._draft.steps
        for index in reversed(range(len(steps))[-9:]):
            step = steps.edit(index)
            if isinstance(step, Event) and step.kind == "compaction" and not step.text:
                step.text = summary
                return
        self._draft.event("compaction", at, text=summary)


def _is_headless(record: Record) -> bool:
    # A session that was sent to the background was still started by a person.
    typed = record.get("promptSource") in ("typed", "queued")
    launched = text(record.get("entrypoint")).startswith("sdk") or record.get("sessionKind") == "bg"
    return launched and not typed
