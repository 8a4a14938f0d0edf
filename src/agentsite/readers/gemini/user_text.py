"""Tells what the user typed from what Gemini CLI or Qwen Code added to it."""

import re

from agentsite.model import Attachment, Event, Prompt, Step
from agentsite.readers.gemini.parts import Parts

_TAGGED = re.compile(r"\s*<([\w:-]+)>(.*)</\1>\s*", re.S)
_CONTEXT_LABELS = {
    "session_context": "environment",
    "hook_context": "hook",
    "qwen:user-prompt-submit-context": "hook",
    "system_note": "note",
    "system-reminder": "reminder",
    "task-notification": "task",
}
_INJECTED = ("System: ", "Here is the user's editor context", "Here is a summary of changes in the")
_SHELL = "I ran the following shell command:\n```sh\n"
_SHELL_RESULT = "\n```\n\nThis produced the following result:\n```\n"
_FILES, _FILES_END = "--- Content from referenced files ---", "--- End of content ---"
_FILE_NAME = re.compile(r"\nContent from @?([^\n]+):\n")


def user_steps(parts: Parts, typed: str, at: float | None, human: bool) -> list[Step]:
    """`typed` is the prompt as the interface showed it, where the log says."""
    texts, files = _without_files(parts.texts)
    events: list[Step] = []
    plain = []
    for block in texts:
        if event := _event(block):
            event.at = at
            events.append(event)
        else:
            plain.append(block)
    sent = "\n".join(plain).strip("\n").rstrip()
    if typed and sent and sent.strip() != typed.strip():
        events.append(Event("context", "expanded prompt", sent, at=at))
    attachments = parts.attachments + files
    if not (typed or sent or attachments):
        return events
    return [Prompt(typed or sent, attachments, human=human, at=at), *events]


def _event(block: str) -> Event | None:
    if block.startswith(_SHELL):
        command, _, output = block.removeprefix(_SHELL).partition(_SHELL_RESULT)
        return Event("shell", command, output.removesuffix("\n```"))
    if block.startswith(_INJECTED):
        return Event("context", "note", block)
    if tagged := _TAGGED.fullmatch(block):
        if tagged[1] == "state_snapshot":
            return Event("compaction", "", tagged[2].strip())
        if tagged[1] in _CONTEXT_LABELS:
            return Event("context", _CONTEXT_LABELS[tagged[1]], tagged[2].strip())
    return None


def _without_files(texts: list[str]) -> tuple[list[str], list[Attachment]]:
    """Files named with `@` follow the prompt, in parts of their own."""
    start = next((at for at, block in enumerate(texts) if block.strip() == _FILES), len(texts))
    rest, files = texts[:start], []
    inside = True
    for block in texts[start + 1 :]:
        if not inside:
            rest.append(block)
        elif block.strip() == _FILES_END:
            inside = False
        elif named := _FILE_NAME.fullmatch(block):
            files.append(Attachment("text/plain", name=named[1]))
        elif files and not files[-1].text:
            files[-1].text = block
        else:
            files.append(Attachment("text/plain", text=block))
    return rest, files
