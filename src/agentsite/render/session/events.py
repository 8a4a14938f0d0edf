"""Rows for what happened around the conversation: commands, hooks, compactions and the like."""

import re

from agentsite.analysis.text import plain_text, shorten, without_escapes
from agentsite.model import Event
from agentsite.render.session.previews import NOTE_LENGTH
from agentsite.render.session.rows import Row
from agentsite.render.session.text import made_visible
from agentsite.render.strings import Strings

# Written by a model, for people or for another model.
MARKDOWN_EVENTS = frozenset({"notification", "agent_message", "recap", "compaction"})
TYPED_EVENTS = frozenset({"command", "shell"})
_TYPED_LENGTH = 600
VERBS = {
    "command": "Command",
    "shell": "You ran",
    "notification": "Notification",
    "agent_message": "Message from",
    "hook": "Hook",
    "recap": "Recap",
    "compaction": "Context compacted",
    "api_error": "API error",
    "interruption": "Interrupted",
    "mode": "Mode",
    "context": "Context",
    "notice": "Notice",
}
_TAG = re.compile(r"</?[\w-]+>")


def event_row(index: int, event: Event, strings: Strings) -> Row:
    """It opens unless its line says everything."""
    # The theme has a component named "notice".
    sort = "remark" if event.kind == "notice" else event.kind
    row = Row("line", index, f"event {sort}", strings.t(VERBS.get(event.kind, VERBS["notice"])))
    label, text = event.label.strip(), without_escapes(event.text[:4000]).strip()
    if event.kind in TYPED_EVENTS:
        row.classes = f"typed {event.kind}"
        row.target = shown_label = shorten(made_visible(label[:4000]), _TYPED_LENGTH)
        row.note = shown_text = shorten(text, NOTE_LENGTH)
    else:
        row.title = shown_label = shorten(label, NOTE_LENGTH)
        shown_text = ""
        if event.kind in ("recap", "agent_message", "api_error"):
            row.note = shown_text = plain_text(text, 400)
        elif not label:
            row.title = shown_text = shorten(text, NOTE_LENGTH)
        elif event.kind in ("notice", "interruption", "mode") or event.failed:
            row.note = shown_text = shorten(text, NOTE_LENGTH)
        elif event.kind in ("context", "hook"):
            row.target = shown_text = shorten(_TAG.sub(" ", text[:400]), 70)
    row.opens = (shown_label, shown_text) != (label, text) or len(event.text) > 4000
    if event.kind == "api_error":
        row.classes += " failed"
        row.folds_as = "error"
    elif event.failed:
        row.classes += " failed"
        row.result = strings.t("failed")
    elif event.kind in ("context", "hook"):
        row.folds_as = "context"
    return row
