"""The events in `system` and `attachment` records."""

from typing import Any

from agentsite.model import Event
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import integer, items, readable, table, text

_RECAP_HINT = "(disable recaps in /config)"
_HOOK_TEXT = ("content", "blockingError", "message", "stderr")


def system_event(record: Record) -> Event | None:
    content = readable(record.get("content"))
    match record.get("subtype"):
        case "compact_boundary":
            return Event("compaction", text(table(record.get("compactMetadata")).get("trigger")))
        case "away_summary":
            return Event("recap", text=content.removesuffix(_RECAP_HINT).strip())
        case "api_error":
            attempt = integer(record.get("retryAttempt"))
            detail = content or readable(record.get("error") or record.get("cause"))
            return Event("api_error", f"Retry {attempt}" if attempt else "", detail, failed=True)
        case "stop_hook_summary":
            said = [*items(record.get("hookErrors")), record.get("stopReason")]
            detail = "\n".join(filter(None, map(readable, said)))
            failed = bool(record.get("hookErrors"))
            return Event("hook", "Stop", detail, failed) if detail else None
        case "turn_duration" | "init" | "status":
            return None
    if not content:
        return None
    # Before there were subtypes, a hook's progress and outcome were lines of text.
    if "toolUseID" in record:
        return None if content.startswith("Running ") else Event("hook", text=content)
    return Event("notice", text=content, failed=record.get("level") == "error")


def attachment_event(attachment: dict[str, Any]) -> Event | None:
    """Most attachments are bookkeeping for the model, and make no event."""
    kind = text(attachment.get("type"))
    if kind.startswith("hook_"):
        return _hook(kind, attachment)
    name = text(attachment.get("filename"))
    match kind:
        case "file":
            content = attachment.get("content")
            body = text(content) or text(table(table(content).get("file")).get("content"))
            return Event("context", f"Attached {name}", body)
        case "selected_lines_in_ide":
            return Event("context", f"Selected in {name}", text(attachment.get("content")))
        case "edited_text_file":
            return Event("context", f"Changed outside: {name}", text(attachment.get("snippet")))
        case "goal_status" if not attachment.get("sentinel"):
            said = (text(attachment.get(name)) for name in ("condition", "reason"))
            label = "Goal met" if attachment.get("met") else "Goal not met"
            return Event("notice", label, "\n\n".join(filter(None, said)))
    return None


def _hook(kind: str, attachment: dict[str, Any]) -> Event | None:
    said = [
        readable(part).strip()
        for name in _HOOK_TEXT
        for part in items(attachment.get(name)) or [attachment.get(name)]
    ]
    printed = text(attachment.get("stdout")).strip()
    # JSON on standard output instructs the harness, which logs its effect in a record of its own.
    if not printed.startswith("{"):
        said.append(printed)
    detail = "\n".join(dict.fromkeys(filter(None, said)))
    failed = "error" in kind
    if not detail and not failed:
        return None
    name = text(attachment.get("hookName")) or text(attachment.get("hookEvent"))
    return Event("hook", name, detail, failed)
