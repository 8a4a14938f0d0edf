"""Tells what a `user` record really is. Most are not prompts."""

import re
from collections.abc import Iterator

from agentsite.model import Event
from agentsite.readers.common.values import tag_text

COMPACTION_SUMMARY = "This session is being continued from a previous conversation"

_OPENING_TAG = re.compile(r"\s*<([a-z_-]+)[ >]")
_CONTEXT_LABELS = {
    "system-reminder": "System reminder",
    "ide_opened_file": "File open in the editor",
    "ide_selection": "Selection in the editor",
    "ide_diagnostics": "Diagnostics from the editor",
    "local-command-caveat": "Caveat",
    "tick": "Tick",
    "goal": "Goal",
}
_HOOK_TAGS = frozenset({"session-start-hook", "post-tool-use-hook", "user-prompt-submit-hook"})
_BOOKKEEPING = (
    "task-id",
    "tool-use-id",
    "task-type",
    "output-file",
    "status",
    "summary",
    "usage",
    "note",
)
_BARE_TAG = re.compile(r"</?(?:task-notification|event|diagnostics|failures|recovery|worktree\w*)>")
_COMMAND_END = re.compile(r"</(?:(?:local-)?command-[a-z]+|bash-[a-z]+|user-memory-input)>")
_TEAMMATE = re.compile(r"<teammate-message\b([^>\n]{0,1000}+)>")
_TEAMMATE_ID = re.compile(r'teammate_id="([^"]*)"')
_NOTIFICATION_FIELD = re.compile(r"<(task-id|tool-use-id|status|summary)>([^\n]{0,500}?)</\1>")


class Output(Event, tag="output"):
    """What a command printed. It joins the command's own step, if that came just before."""


def classify(text: str) -> Iterator[Event | str]:
    """The events that `text` stands for, and as plain strings whatever the user typed.

    Wrappers count only at the start, because people quote them in real prompts.
    """
    position = 0
    while opening := _OPENING_TAG.match(text, position):
        tag = opening[1]
        if tag in _CONTEXT_LABELS or tag in _HOOK_TAGS:
            end = text.find(f"</{tag}>", opening.end())
            if end < 0:
                break
            inside = text[text.find(">", opening.start()) + 1 : end].strip()
            position = end + len(tag) + 3
            if tag in _HOOK_TAGS:
                yield Event("hook", tag.removesuffix("-hook"), inside)
            elif tag != "local-command-caveat":
                yield Event("context", _CONTEXT_LABELS[tag], inside)
        elif f"</{tag}>" in (rest := text[position:]) and (events := _whole_message(tag, rest)):
            yield from events
            position = _end_of_wrappers(tag, text)
            break
        else:
            break
    rest = text[position:].strip("\n") if position else text
    if rest.startswith("[Request interrupted by user"):
        yield Event("interruption")
        rest = rest.partition("]")[2].strip()
    elif rest.startswith("Stop hook feedback:"):
        yield Event("hook", "Stop", rest.partition(":")[2].strip())
        return
    if rest and not rest.isspace():
        yield rest


def _end_of_wrappers(tag: str, text: str) -> int:
    """Where typed text may go on after a command or its output. The other events take it all."""
    if tag in ("task-notification", "teammate-message"):
        return len(text)
    *_, last = _COMMAND_END.finditer(text)
    return len(text) if text[last.end() :].lstrip().startswith("<") else last.end()


def _whole_message(tag: str, text: str) -> list[Event]:
    match tag:
        case "command-name" | "command-message" | "command-args":
            name = tag_text(text, "command-name") or tag_text(text, "command-message")
            typed = f"/{name.strip().removeprefix('/')} {tag_text(text, 'command-args')}"
            return [Event("command", typed.strip(), _streams(text, "local-command"))]
        case "local-command-stdout" | "local-command-stderr":
            printed = _streams(text, "local-command").removeprefix("(no content)")
            return [Output("command", text=printed, failed=tag.endswith("stderr"))]
        case "bash-input":
            return [Event("shell", tag_text(text, tag), _streams(text, "bash"))]
        case "bash-stdout" | "bash-stderr":
            return [Output("shell", text=_streams(text, "bash"))]
        case "user-memory-input":
            return [Event("command", f"# {tag_text(text, tag).strip()}")]
        case "task-notification":
            return [_notification(part) for part in text.split("<task-notification>")[1:]]
        case "teammate-message":
            _, *pieces = _TEAMMATE.split(text)
            return [_teammate(*pair) for pair in zip(pieces[::2], pieces[1::2], strict=True)]
    return []


def _streams(text: str, prefix: str) -> str:
    printed = (tag_text(text, f"{prefix}-{stream}") for stream in ("stdout", "stderr"))
    return "\n".join(filter(None, printed))


def notification_fields(text: str) -> dict[str, str]:
    return dict(reversed(_NOTIFICATION_FIELD.findall(text.partition("<result>")[0][:20_000])))


def _notification(text: str) -> Event:
    fields = notification_fields(text)
    summary = fields.get("summary") or tag_text(text, "summary") or fields.get("status", "")
    before, _, rest = text.partition("<result>")
    result, _, after = rest.rpartition("</result>") if "</result>" in rest else (rest, "", "")
    said = [_without_tags(before), result.strip("\n"), _without_tags(after)]
    failed = fields.get("status") == "failed"
    return Event("notification", summary, "\n\n".join(filter(None, said)), failed)


def _without_tags(markup: str) -> str:
    for name in _BOOKKEEPING:
        before, opened, rest = markup.partition(f"<{name}>")
        markup = before + rest.partition(f"</{name}>")[2] if opened else markup
    return "\n".join(filter(str.strip, _BARE_TAG.sub("\n", markup).split("\n")))


def _teammate(attributes: str, body: str) -> Event:
    sender = _TEAMMATE_ID.search(attributes)
    message = body.replace("</teammate-message>", "").strip()
    return Event("agent_message", sender[1] if sender else "", message)
