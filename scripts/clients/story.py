"""What the user asks and the model answers. Every client plays the parts that it has tools for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

OLD_LINE, NEW_LINE = "print(totl)", "print(total)"
APP = f"total = sum([1, 2, 3])\n{OLD_LINE}\n"
COMMAND = "python3 app.py"
NOTES = "The total is printed.\n"
ERRAND = "Count the lines of app.py."
REPORT = "It has two lines."


@dataclass(frozen=True)
class Move:
    """One answer of the model: some words, or the use of one of a client's `tools`."""

    text: str = ""
    thought: str = ""
    tool: str = ""
    # The move is left out for a client that lacks this tool, or else its own.
    needs: str = ""


@dataclass(frozen=True)
class Turn:
    # How the client is started: "new", "resume" or "fork".
    start: str
    prompt: str
    moves: tuple[Move, ...]


TURNS = (
    Turn(
        "new",
        "Why does app.py crash?",
        (
            Move("I will run it first.", thought="The traceback will tell.", tool="shell"),
            Move(tool="read"),
            Move(tool="failing edit"),
            Move(tool="edit"),
            Move(tool="shell"),
            Move("A name was misspelt. It prints 6 now."),
        ),
    ),
    Turn(
        "resume",
        "Write a note about it.",
        (
            Move(tool="subagent"),
            Move(REPORT, tool="report", needs="subagent"),
            Move(tool="write"),
            Move("The note is in NOTES.md."),
        ),
    ),
    Turn("fork", "Would a test be better?", (Move("Yes, a test would have caught it."),)),
)


@dataclass(frozen=True)
class Answer:
    """What the server sends. `prompt` includes `cached`, and `output` includes `reasoning`."""

    number: int
    text: str
    thought: str = ""
    call: tuple[str, Any] | None = None
    # The move's tool, if the client has it.
    tool: str = ""

    @property
    def prompt(self) -> int:
        return 1000 * self.number

    @property
    def cached(self) -> int:
        return 400 * (self.number - 1)

    @property
    def output(self) -> int:
        return 50 + self.number

    @property
    def reasoning(self) -> int:
        return 10 if self.thought else 0


def answers(turns: Iterable[Turn], tools: Mapping[str, Any]) -> Iterator[list[Answer]]:
    """Those of each turn, for a client with these tools."""
    numbers = count(1)
    # A client without tool calls asks again only after a failure, so gives no closing words.
    calls_tools = any(name for name, _ in tools.values())
    for turn in turns:
        given = []
        for move in turn.moves:
            needed = move.needs or move.tool
            if needed in tools if needed else calls_tools:
                name, content = tools.get(move.tool, ("", ""))
                text, call = (move.text, (name, content)) if name else (move.text + content, None)
                tool = move.tool if content else ""
                given.append(Answer(next(numbers), text, move.thought, call, tool))
        yield given
