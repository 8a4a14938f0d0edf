"""What templates/session/steps.html shows of each step. Everything is worked out beforehand."""

from collections.abc import Sequence
from typing import Literal

from markupsafe import Markup
from msgspec import Struct

from agentsite.analysis.summary import Summary
from agentsite.render.session.media import Media

Form = Literal[
    "line",  # a call, a thought or an event: one line that may open
    "prompt",
    "reply",
    "group",  # opens a fold around the rows up to the next "end"
    "end",
    "fork",  # where other sessions branch off
]


class Row(Struct, gc=False):
    form: Form
    # Of its step, or -1 if it stands for none.
    index: int
    # The first is the sort of step, which filters and layouts go by.
    classes: str = ""
    verb: str = ""
    # In words, and then in code. The folder gives way first when the line is too short.
    title: str = ""
    folder: str = ""
    target: str = ""
    result: str = ""
    added: int = 0
    removed: int = 0
    # A duration or a time of day.
    time: str = ""
    # A second line that shows without opening: an error, a conclusion, the user's reason.
    note: str = ""
    # US dollars for the requests that began with this step.
    cost: float | None = None
    html: Markup | None = None
    # Whether a body is drawn from the text chunks on opening.
    opens: bool = False
    # A message's button for what the page does not hold.
    more: str = ""
    media: Sequence[Media] = ()
    sessions: Sequence[Summary] = ()

    abandoned: bool = False
    # Neighbours of one sort fold together. "aside" folds with whatever surrounds it.
    folds_as: str = ""

    @property
    def nodes(self) -> int:
        """About how many DOM nodes it becomes."""
        return 11 + (self.html.count("<") if self.html else 0)

    @property
    def characters(self) -> int:
        return 160 + len(self.title) + len(self.target) + len(self.note) + len(self.html or "")
