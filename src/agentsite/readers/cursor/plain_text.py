"""Turns Cursor's older text transcripts into the records of its newer ones."""

import io
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import parsed

_MARKER = re.compile(r"\[(Thinking|Tool call|Tool result)\] ?(.*)")
_ARGUMENT = re.compile(r"^ {2}([A-Za-z_-][\w-]*)(?:: |:$|=)", re.M)


def text_records(stream: Stream) -> Iterator[Record]:
    """One record for each prompt, passage, thought, call and result."""
    role, marker, title = "user", "", ""
    lines: list[str] = []
    with io.TextIOWrapper(stream.open(), "utf-8-sig", "replace") as file:  # type: ignore[type-var]
        for line in file:
            is_role = line.rstrip() in ("user:", "assistant:")
            found = _MARKER.match(line) if role == "assistant" else None
            # The body of a marked block is indented.
            if is_role or found or (marker and line[:1] not in " \t\n"):
                yield _record(role, marker, title, "".join(lines))
                role = line.rstrip()[:-1] if is_role else role
                marker, title = found.groups() if found else ("", "")
                lines = []
            if not is_role and not found:
                lines.append(line)
    yield _record(role, marker, title, "".join(lines))


def _record(role: str, marker: str, title: str, body: str) -> Record:
    block: Record = {"type": "text", "text": body}
    if marker == "Thinking":
        block = {"type": "thinking", "thinking": f"{title}\n{textwrap.dedent(body)}"}
    elif marker == "Tool call":
        block = {"type": "tool_use", "name": title.strip(), "input": _arguments(body)}
    elif marker:
        result = textwrap.dedent(body).strip("\n")
        block = {"type": "tool_result", "name": title.strip(), "content": result}
    return {"role": role, "message": {"content": [block]}}


def _arguments(body: str) -> Any:
    before, *pieces = _ARGUMENT.split(body)
    if before.strip() or not pieces:
        return parsed(textwrap.dedent(body).strip())
    return {name: value.strip("\n") for name, value in zip(pieces[::2], pieces[1::2], strict=True)}
