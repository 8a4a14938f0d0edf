"""Builds the parts of a tool call that mean the same for every agent."""

import difflib
import re
from collections.abc import Iterable
from typing import Any

from agentsite.model import FileEdit, Question, Todo, ToolCall
from agentsite.readers.common.values import items, shallow, table, tables, text

# difflib's time grows with the square of this. Longer changes show as one removal and one addition.
_COMPARED_LINES = 2000
_PATCH_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.*)$", re.M)
_PATCH_MARKER = re.compile(r"^\*\*\* (?:End Patch|End of File)[^\n]*\n?", re.M)
_LINE_NUMBER = re.compile(r" *(\d{1,9})(?:[→\t|]|[.:](?: |$))")


class Arguments:
    """A call's input. What is not taken stays in `rest`, so that nothing is lost."""

    def __init__(self, value: Any) -> None:
        self._left = dict(value) if type(value) is dict else {"input": value} if value else {}

    def text(self, *names: str) -> str:
        """Take the first of these that is text."""
        for name in names:
            if type(self._left.get(name)) is str:
                return text(self._left.pop(name))
        return ""

    def tables(self, name: str) -> list[dict[str, Any]]:
        found = tables(self._left.get(name))
        if found and len(found) == len(self._left[name]):
            del self._left[name]
        return found

    def peek(self, name: str) -> Any:
        return self._left.get(name)

    def drop(self, *names: str) -> None:
        for name in names:
            self._left.pop(name, None)

    def rest(self) -> dict[str, Any]:
        return table(shallow(self._left))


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
        changes = difflib.SequenceMatcher(None, before, after).get_opcodes()
    hunk = ["@@"]
    for change, old_start, old_end, new_start, new_end in changes:
        if change == "equal":
            hunk += [" " + line for line in before[old_start:old_end]]
        else:
            hunk += ["-" + line for line in before[old_start:old_end]]
            hunk += ["+" + line for line in after[new_start:new_end]]
    return "\n".join(hunk)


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


def take_line_numbers(call: ToolCall) -> None:
    """Show a read's output as a file, if its lines are numbered in a row: all, or each tenth."""
    lines = lines_of(call.output) if call.kind == "read" and call.status == "ok" else []
    if not lines or not (first := _LINE_NUMBER.match(lines[0])):
        return
    start = int(first[1])
    for offset, line in enumerate(lines):
        found = _LINE_NUMBER.match(line)
        if found and int(found[1]) == start + offset:
            lines[offset] = line[found.end() :]
        elif not first[0].endswith("→") or (start + offset) % 10 == 0:
            return
    call.output, call.first_line = "\n".join(lines), start


def todo(content: Any, status: Any) -> Todo:
    if status in ("completed", "in_progress"):
        return Todo(text(content), status)
    return Todo(text(content), "pending")


def question(asked: dict[str, Any]) -> Question:
    options = [
        text(option) or ": ".join(filter(None, map(text, _label_and_description(option))))
        for option in items(asked.get("options"))
    ]
    return Question(text(asked.get("question")), options)


def _label_and_description(option: Any) -> tuple[Any, Any]:
    return table(option).get("label"), table(option).get("description")


def tag_text(markup: str, name: str) -> str:
    """What stands between the first `<name>` and the last `</name>`. Tags inside are just text."""
    _, opened, rest = markup.partition(f"<{name}>")
    inside, closed, _ = rest.rpartition(f"</{name}>")
    return (inside if closed else rest).strip("\n") if opened else ""
