"""The landmarks of a session: prompts, commits, failures and compactions."""

from typing import Literal

from msgspec import Struct

from agentsite.analysis.text import shorten

Landmark = Literal["prompt", "commit", "failure", "compaction"]


class Entry(Struct, gc=False):
    kind: Landmark
    step: int
    text: str
    # Failures with no other landmark between them share an entry.
    count: int = 1


class Outline:
    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def add(self, kind: Landmark, step: int, text: str) -> None:
        if kind == "failure" and self.entries and self.entries[-1].kind == kind:
            self.entries[-1].count += 1
        else:
            self.entries.append(Entry(kind, step, shorten(text, 80)))

    def steps(self, kind: Landmark) -> list[int]:
        return [entry.step for entry in self.entries if entry.kind == kind]
