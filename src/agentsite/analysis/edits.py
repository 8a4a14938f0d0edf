"""Facts about file edits and paths."""

import posixpath
import re

from agentsite.model import FileEdit, Session, ToolCall

# Where a log keeps no results, a call is taken to have done what it set out to.
TOOK_EFFECT = ("ok", "unrecorded")

_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/")
_WINDOWS = re.compile(r"[A-Za-z]:[/\\]|[~\\]\\")


def line_counts(edit: FileEdit) -> tuple[int, int]:
    """The lines added and removed."""
    diff = edit.diff
    return diff.count("\n+") + diff.startswith("+"), diff.count("\n-") + diff.startswith("-")


def applied_edits(call: ToolCall) -> list[FileEdit]:
    """The edits that count as changes: none of a call that failed, was refused or never ended."""
    return call.edits if call.status in TOOK_EFFECT else []


def relative_path(path: str, session: Session) -> str:
    """A logged path from the session's checkout, with `/`. One outside it stays absolute."""
    root = session.root or session.cwd
    if not root or not path or "://" in path:
        return path
    cwd = session.cwd or root
    windows = _WINDOWS.match(root) is not None
    inside = path
    if windows:
        inside, root, cwd = (text.replace("\\", "/") for text in (path, root, cwd))
    inside = posixpath.normpath(inside if _ABSOLUTE.match(inside) else f"{cwd}/{inside}")
    prefix = root.rstrip("/") + "/"
    head = (inside + "/")[: len(prefix)]
    if head == prefix or (windows and head.lower() == prefix.lower()):
        return inside[len(prefix) :] or "."
    return inside
