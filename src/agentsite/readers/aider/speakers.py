"""Splits a chat into what the user typed, what the model said and what Aider printed.

Aider marks its own lines with `#### ` or `> `, as a model may too. But it also ends them with two
spaces, and puts an empty line before and after a reply. Where an editor has removed those spaces,
code fences are the only guide.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

Speaker = Literal["user", "model", "aider"]


def blocks(lines: Iterable[str]) -> Iterator[tuple[Speaker, str]]:
    """Each of Aider's messages is a block of its own."""
    speaker: Speaker | None = None
    held: list[str] = []
    has_spaces: bool | None = None
    fenced = unfinished = False
    previous = ""
    for line in lines:
        # Most lines are a reply's, where only one after an empty line can be a mark.
        if has_spaces and speaker == "model" and (previous or not line):
            held.append(previous := line)
            continue
        mark = _mark(line)
        if has_spaces is None and mark:
            has_spaces = line.endswith("  ")
        is_own = line.startswith("> Tokens: ") or (
            line.endswith("  ") if has_spaces else not fenced
        )
        if speaker == "model" or (speaker and not previous):
            mark = mark if is_own and not previous else None
        mark = None if unfinished else mark
        starts_reply = (
            not (mark or previous or unfinished) and line and speaker not in ("model", None)
        )
        if starts_reply or (mark and not (mark == speaker == "user" and previous)):
            if speaker:
                yield speaker, "\n".join(held).strip("\n")
            speaker, held, fenced = mark or "model", [], False
        if speaker == "model":
            held.append(line)
            fenced ^= line.lstrip().startswith("```")
        elif speaker or line:
            speaker = speaker or "aider"
            held.append((line[5 if mark == "user" else 2 :] if mark else line).rstrip())
        # A message of several lines has a mark on its first, and the spaces on its last.
        continues = unfinished or mark == "aider"
        unfinished = bool(has_spaces and continues and not line.endswith("  "))
        previous = line
    if speaker:
        yield speaker, "\n".join(held).strip("\n")


def _mark(line: str) -> Speaker | None:
    if line.startswith("#### ") or line == "####":
        return "user"
    return "aider" if line.startswith("> ") or line == ">" else None
