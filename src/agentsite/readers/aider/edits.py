"""Finds the edits that a reply proposes, in Aider's edit formats."""

import re

from agentsite.model import FileEdit
from agentsite.readers.common.edits import hunks_of, patch_edits, replacement_diff, whole_file_diff

_SEARCH = re.compile(r"<{5,9} SEARCH>?\s*")
_DIVIDER = re.compile(r"={5,9}\s*")
_REPLACE = re.compile(r">{5,9} REPLACE\s*")
# Aider asks for these fences when a file has backticks in it.
_TAG = "</?(?:source|code|pre|codeblock|sourcecode)>"
_FENCE = re.compile(rf"(?:`{{3,}}|{_TAG})[\w+#-]*\s*")
_TAG_OF_BLOCK = re.compile(rf"^{_TAG}(?=[\w+#-]*\n<{{5,9}} SEARCH)|(?<=> REPLACE\n){_TAG}$", re.M)


def with_markdown_fences(reply: str) -> str:
    """Outside a code block, an edit's markers would be read as headings and quotes."""
    return _TAG_OF_BLOCK.sub("`````", reply) if re.search(_TAG, reply) else reply


def proposed_edits(reply: str) -> dict[str, FileEdit]:
    """By the path as the model wrote it."""
    edits: dict[str, FileEdit] = {}
    lines = reply.split("\n")
    for edit in _replacements(lines) or patch_edits(reply) or _fenced(lines):
        if earlier := edits.get(edit.path):
            earlier.diff += f"\n{edit.diff}"
        else:
            edits[edit.path] = edit
    return edits


def _path(line: str) -> str:
    return line.strip().removesuffix(":").lstrip("# ").strip("`*")


def _replacements(lines: list[str]) -> list[FileEdit]:
    edits = []
    path = ""
    sides: list[list[str]] = []
    for number, line in enumerate(lines):
        if sides and not line.startswith(("=====", ">>>>>")):
            sides[-1].append(line)
        elif not sides and _SEARCH.fullmatch(line):
            # The path stands above the fence or just inside it, or else is the last block's.
            above = [
                each for each in lines[max(number - 2, 0) : number] if not _FENCE.fullmatch(each)
            ]
            if above and above[-1].strip() and not _REPLACE.fullmatch(above[-1]):
                path = _path(above[-1])
            sides = [[]]
        elif len(sides) == 1 and _DIVIDER.fullmatch(line):
            sides.append([])
        elif len(sides) == 2 and _REPLACE.fullmatch(line):
            old, new = ("".join(f"{each}\n" for each in side) for side in sides)
            edits.append(FileEdit(path, "update", replacement_diff(old, new)))
            sides = []
        elif sides:
            sides[-1].append(line)
    return edits


def _fenced(lines: list[str]) -> list[FileEdit]:
    """Unified diffs, and whole files under their paths."""
    edits = []
    opened: int | None = None
    for number, line in enumerate(lines):
        if not _FENCE.fullmatch(line):
            continue
        if opened is None:
            opened = number
            continue
        body = "\n".join(lines[opened + 1 : number])
        if lines[opened].strip() == "```diff":
            _, *files = re.split(r"^--- [^\n]*\n\+\+\+ (?:b/)?([^\n]*)\n", body, flags=re.M)
            for path, hunks in zip(files[::2], files[1::2], strict=True):
                diff = re.sub(r"(?m)^@@ \.\.\. @@$", "@@", hunks_of(hunks))
                edits.append(FileEdit(path.strip(), "update", diff))
        elif opened:
            edits.append(FileEdit(_path(lines[opened - 1]), "create", whole_file_diff(body)))
        opened = None
    return edits
