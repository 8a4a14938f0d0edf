"""Reads a plan that is written as a Markdown checklist."""

import re

from agentsite.model import Todo
from agentsite.readers.common.tools import todo

_ITEM = re.compile(r"\s*(?:[-*] +)?`?\[([ xX/~-])\]`? +(.*)")
_STATES = {" ": "pending", "x": "completed", "X": "completed"}


def checklist(markdown: str) -> tuple[list[Todo], str]:
    """Its items, and the lines that are none."""
    todos, rest = [], []
    for line in markdown.splitlines():
        if item := _ITEM.match(line):
            todos.append(todo(item[2], _STATES.get(item[1], "in_progress")))
        else:
            rest.append(line)
    return todos, "\n".join(rest).strip()
