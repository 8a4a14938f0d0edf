"""Turns the ways that tools describe a change to a file into unified hunks."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from agentsite.model import FileEdit, ToolCall
from agentsite.readers.common.values import text

# difflib's time grows with the square of this. Longer changes show as one removal and one addition.
_COMPARED_LINES = 2000
_PAIRS_PER_LINE = 10
_PATCH_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.*)$", re.M)
_PATCH_MARKER = re.compile(r"^\*\*\* (?:End Patch|End of File)[^\n]*\n?", re.M)


def lines_of(content: str) -> list[str]:
    return content.removesuffix("\n").split("\n") if content else []


def whole_file_diff(content: str, sign: str = "+") -> str:
    """The hunk that adds, or removes, all of a file."""
    lines = lines_of(content)
    span = f"-0,0 +1,{len(lines)}" if sign == "+" else f"-1,{len(lines)} +0,0"
    return f"@@ {span} @@\n{sign}" + f"\n{sign}".join(lines) if lines else ""


def replacement_diff(old: str, new: str) -> str:
    """The hunk that turns one passage into another, at an unknown place in its file."""
    before, after = lines_of(old), lines_of(new)
    changes: Iterable[tuple[str, int, int, int, int]] = [("replace", 0, len(before), 0, len(after))]
    if len(before) + len(after) <= _COMPARED_LINES:
        matcher = difflib.SequenceMatcher(_repeated(before, after).__contains__, before, after)
        changes = matcher.get_opcodes()
    hunk = ["@@"]
    for change, old_start, old_end, new_start, new_end in changes:
        if change == "equal":
            hunk += [" " + line for line in before[old_start:old_end]]
        else:
            hunk += ["-" + line for line in before[old_start:old_end]]
            hunk += ["+" + line for line in after[new_start:new_end]]
    return "\n".join(hunk)


def _repeated(before: list[str], after: list[str]) -> set[str]:
    """The lines that would make difflib's time grow with the cube of the number of lines."""
    most_pairs = _PAIRS_PER_LINE * (len(before) + len(after))
    if len(before) * len(after) <= most_pairs:
        return set()
    earlier, later = Counter(before), Counter(after)
    pairs = {line: times * later[line] for line, times in earlier.items()}
    too_many = sum(pairs.values()) > most_pairs
    return {line for line, count in pairs.items() if too_many and count > 1}


def patch_edits(patch: str) -> list[FileEdit]:
    """The edits in an `apply_patch` envelope."""
    edits: list[FileEdit] = []
    _, *pieces = _PATCH_HEADER.split(patch)
    for action, path, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        body = _PATCH_MARKER.sub("", body).strip("\n")
        if action == "Add File":
            content = "".join(line.removeprefix("+") + "\n" for line in lines_of(body))
            edits.append(FileEdit(path.strip(), "create", whole_file_diff(content)))
            continue
        if action == "Move to" and edits:
            edits[-1].moved_to = path.strip()
        else:
            edits.append(FileEdit(path.strip(), "delete" if action == "Delete File" else "update"))
        edits[-1].diff = body if not body or body.startswith("@@") else f"@@\n{body}"
    return edits


def hunks_of(unified_diff: str) -> str:
    """One file's diff without the header lines before its first hunk."""
    _, found, hunks = f"\n{unified_diff}".partition("\n@@")
    return f"@@{hunks}".rstrip("\n") if found else ""


def set_edits(call: ToolCall, edits: list[FileEdit]) -> None:
    """Make the call one that changes these files, if there are any."""
    if edits:
        call.edits, call.target = edits, edits[0].path
        call.kind = "write" if all(edit.action == "create" for edit in edits) else "edit"


def use_diff(call: ToolCall, unified_diff: Any) -> None:
    """Prefer the numbered diff that the tool reported to the one made from its arguments."""
    if len(call.edits) == 1 and (hunks := hunks_of(text(unified_diff))):
        call.edits[0].diff = hunks
