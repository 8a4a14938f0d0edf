"""How much of each selected session is shared."""

import re

from msgspec import Struct

from agentsite.errors import AgentsiteError
from agentsite.model import Detail

_RANGE = re.compile(r"(\d{1,9})?\s*(-|–|\.\.|:)?\s*(\d{1,9})?")


class Turns(Struct, frozen=True):
    """Counted from 1, both included. A turn is a prompt and all that follows until the next."""

    first: int = 1
    last: int | None = None

    def __contains__(self, turn: int) -> bool:
        return self.first <= turn <= (self.last or turn)


class Contents(Struct, frozen=True):
    detail: Detail = "full"
    turns: Turns | None = None
    # Images and other binary attachments, which cannot be redacted.
    images: bool = False
    # Instruction files, such as AGENTS.md, that the agent's harness put into the conversation.
    instructions: bool = False


def parse_turns(typed: str) -> Turns:
    match = _RANGE.fullmatch(typed.strip())
    if match and (match[1] or match[3]) and (match[2] or not match[3]):
        first = int(match[1] or 1)
        last = int(match[3]) if match[3] else None if match[2] else first
        if first >= 1 and (last is None or last >= first):
            return Turns(first, last)
    raise AgentsiteError(
        f"{typed!r} is not a range of turns. They count from 1: give 3, 3-5, 3- or -5."
    )
