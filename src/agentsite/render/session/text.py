"""Log text made fit to show."""

import re
from collections.abc import Iterator

from agentsite.analysis.text import plain_text, without_escapes
from agentsite.render.markdown import INVISIBLE

# The most characters that one entry of a chunk holds.
PIECE = 1_000_000

_COLOUR = re.compile(r"(\x1b\[[0-9;]{0,64}m)")
_HEADING = re.compile(r"\s*(?:#{1,6} .{1,300}|\*\*[^*\n]{1,300}\*\*)\n")


def only_colours(text: str) -> str:
    """Terminal output with no escape sequences but those that style it."""
    parts = _COLOUR.split(text)
    parts[::2] = map(without_escapes, parts[::2])
    return "".join(parts)


def made_visible(text: str) -> str:
    """Spell out characters that hide, or that reorder their neighbours."""
    if text.isprintable() and text.isascii():
        return text
    return INVISIBLE.sub(lambda match: f"⟨U+{ord(match[0]):04X}⟩", text)


def headline(markdown: str, limit: int) -> str:
    """Its heading if it starts with one, and otherwise its first words."""
    heading = _HEADING.match(markdown)
    return plain_text(heading[0] if heading else markdown, limit)


def is_blank(text: str) -> bool:
    return not text or text.isspace()


def count_lines(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n")) if text else 0


def pieces(text: str) -> Iterator[str]:
    """`text` in order, cut after a line end wherever there is one to cut at."""
    start = 0
    while len(text) - start > PIECE:
        end = text.rfind("\n", start + PIECE // 2, start + PIECE) + 1 or start + PIECE
        yield text[start:end]
        start = end
    yield text[start:]
