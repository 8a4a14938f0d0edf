"""Takes out of a shared session what tells of absent ones, and what was not asked for."""

import re
from collections import Counter
from collections.abc import Container, Sequence, Set

from agentsite.model import Attachment, Event, Prompt, Session, Step, ToolCall
from agentsite.publish.contents import Contents

LEFT_OUT = "[Left out of this copy]"

# A shorter id or title could be part of anything.
_DISTINCTIVE = 7
_INSTRUCTION_FILE = r"(?:AGENTS|CLAUDE|GEMINI|QWEN|MEMORY|copilot-instructions)(?:\.\w+)?\.md"
_INSTRUCTIONS_LABEL = re.compile(
    rf"(?i:\binstructions\b|^system\b(?! reminder)|^memory$)|{_INSTRUCTION_FILE}"
)
_QUOTED_INSTRUCTIONS = re.compile(rf"Contents of [^\n]{{0,500}}?{_INSTRUCTION_FILE}")


def detach(
    family: Sequence[Session], absent: Set[str], absent_ids: Set[str], renamed: Container[str]
) -> None:
    """Remove every pointer to an `absent` session, and what repeats its content.

    A pointer to a session that the archive never had stays: another machine may have that one.
    """

    # What else in a parent's steps is about an absent subagent.
    signs = {each for each in absent_ids if len(each) >= _DISTINCTIVE}

    def mentions_one(*texts: str) -> bool:
        return any(sign in text for sign in signs for text in texts)

    def follows_one_up(call: ToolCall) -> bool:
        """It waits for the subagent, or sends it more work."""
        may = call.kind in ("subagent", "other") and not call.subagents
        return may and mentions_one(call.target, str(call.arguments))

    def forget_subagents(steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Event) and step.kind in ("notification", "agent_message"):
                if mentions_one(step.label, step.text):
                    step.label, step.text = "", LEFT_OUT
            elif isinstance(step, ToolCall) and not absent.isdisjoint(step.subagents):
                title = step.description
                signs.add(title if len(title) >= _DISTINCTIVE else f'"{title}"')
                step.subagents = [key for key in step.subagents if key not in absent]
                _empty(step)
            elif isinstance(step, ToolCall) and follows_one_up(step):
                _empty(step)

    for session in family:
        # These serve only on the user's own machine, and may name another session's log.
        session.source, session.resume, session.archived = "", [], False
        for problem in session.problems:
            problem.file = "log"
        if session.parent in absent:
            session.parent = session.parent_id = None
        if session.forked_from in absent:
            session.forked_from = session.forked_at = None
            session.name = session.name if session.key in renamed else None
            omit_summaries(session)
        if absent:
            session.steps.rewrite(forget_subagents)


def _empty(call: ToolCall) -> None:
    """It holds a subagent's title, instruction or answer."""
    call.target = call.description = call.text = call.note = ""
    call.arguments, call.attachments, call.output = {}, [], LEFT_OUT


def omit_summaries(session: Session) -> None:
    """For a session whose earlier history is absent: its summaries retell that."""

    def omit(steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Event) and step.kind in ("compaction", "recap") and step.text:
                step.text = LEFT_OUT

    session.steps.rewrite(omit)


def withhold(family: Sequence[Session], contents: Contents) -> Counter[str]:
    """Leave out what `contents` does not ask for, and count it: "attachment", "instructions"."""
    counts: Counter[str] = Counter()

    def without_bytes(attachment: Attachment) -> Attachment:
        if not attachment.data:
            return attachment
        counts["attachment"] += 1
        return Attachment(attachment.media_type, b"", attachment.name, attachment.text, True)

    def leave_out(steps: list[Step]) -> None:
        for before, step in zip([None, *steps], steps, strict=False):
            # What a slash command expands to is the request itself.
            is_request = isinstance(before, Event) and before.kind == "command"
            if isinstance(step, Prompt | ToolCall) and step.attachments and not contents.images:
                step.attachments = list(map(without_bytes, step.attachments))
            if not contents.instructions and _omit_instructions(step, is_request):
                counts["instructions"] += 1

    for session in family:
        session.steps.rewrite(leave_out)
    return counts


def _omit_instructions(step: Step, is_request: bool) -> bool:
    if isinstance(step, ToolCall) and _QUOTED_INSTRUCTIONS.search(step.note):
        step.note = LEFT_OUT
        return True
    if not (isinstance(step, Event) and step.kind == "context") or step.text in ("", LEFT_OUT):
        return False
    is_named = not is_request and _INSTRUCTIONS_LABEL.search(step.label)
    if is_named or _QUOTED_INSTRUCTIONS.search(step.text):
        step.text = LEFT_OUT
        return True
    return False
