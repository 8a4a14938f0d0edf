"""Tells what the user typed from what Codex injected, under the user's role or its own."""

import re
from collections.abc import Iterator

from agentsite.model import Event
from agentsite.readers.codex.calls import command_line
from agentsite.readers.common.values import parsed, readable, table, tag_text

# Some releases sent the interface an event for these too, as if they had been typed.
ALWAYS_INJECTED = ("<environment_context>", "<user_instructions>", "<user_action>", "# AGENTS.md")

_LABELS = {
    "INSTRUCTIONS": "Instructions",
    "skill": "Skill",
    "user_action": "Review results",
    "environment_context": "Environment",
    "user_instructions": "Instructions",
}
# New wrappers keep arriving, and nearly all have an underscore in their names.
_WRAPPER = re.compile(r"\s*<(INSTRUCTIONS|skill|[a-z]+(?:_[a-z]+)+)(?: [^<>\n]*)?>")
_AGENTS_FILE = re.compile(r"\s*# AGENTS\.md[^\n<]*+\s*+(?=<INSTRUCTIONS>)")
_IMAGE_FRAME = re.compile(r"<image\b[^>]*>|</image>")
_IDE_REQUEST = "## My request for Codex:"
# Codex's own manual for the model, which runs to 20 kB and is much the same in every session.
_STOCK_TEXT = re.compile(
    r"\s*(?:<(?:\w+[ _](?:instructions|mode)|app-context|model_switch|personality_spec|tools)>"
    r"|You are (?:`/root|an agent in a team of agents)|Capabilities from the `)"
)
_APPROVAL = "Approved command prefix saved"
_EXIT_CODE = re.compile(r"Exit code: (-?\d+)")


def classify(block: str) -> Iterator[Event | str]:
    """The events that a block stands for, and as a plain string whatever the user typed."""
    if _IMAGE_FRAME.fullmatch(block):
        return
    position = 0
    while True:
        heading = _AGENTS_FILE.match(block, position)
        opening = _WRAPPER.match(block, heading.end() if heading else position)
        end = block.find(f"</{opening[1]}>", opening.end()) if opening else -1
        if not opening or end < 0:
            break
        event = _wrapped(opening[1], block[opening.end() : end].strip("\n"))
        if heading:
            event.label = heading[0].strip("# \n")
        yield event
        position = end + len(opening[1]) + 3
    rest = block[position:].strip("\n") if position else block
    context, marker, request = rest.partition(_IDE_REQUEST)
    if marker and context.lstrip().startswith("#"):
        yield Event("context", "Context from the editor", context.strip())
        rest = request.strip()
    elif rest.startswith("# AGENTS.md instructions"):
        yield Event("context", "AGENTS.md", rest)
        return
    if rest and not rest.isspace():
        yield rest


def developer_event(block: str) -> Event | None:
    """What a hook, a memory or the user's settings told the model, or a rule the user saved."""
    if not block.strip() or _STOCK_TEXT.match(block):
        return None
    if block.startswith(_APPROVAL):
        rules = block.removeprefix(_APPROVAL).strip(":\n").split("\n")
        commands = (command_line(parsed(rule.removeprefix("- "))) for rule in rules)
        return Event("notice", _APPROVAL, "\n".join(commands))
    match list(classify(block)):
        case [Event() as event]:
            return event
    return Event("context", "Instructions", block.strip())


def _wrapped(tag: str, inside: str) -> Event:
    match tag:
        case "turn_aborted":
            return Event("interruption")
        case "user_shell_command":
            result = tag_text(inside, "result")
            exited = _EXIT_CODE.match(result)
            printed = result.partition("Output:")[2].strip("\n") if exited else result
            failed = exited is not None and exited[1] != "0"
            return Event("shell", tag_text(inside, "command"), printed, failed)
        case "subagent_notification":
            status = table(parsed(inside)).get("status", inside)
            state, said = next(iter(table(status).items()), ("ended", status))
            return Event("notification", f"Subagent {state}", readable(said), state == "errored")
        case "hook_prompt":
            return Event("hook", text=inside)
    return Event("context", _LABELS.get(tag) or tag.replace("_", " ").capitalize(), inside)
