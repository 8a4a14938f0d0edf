"""Short plain text from Markdown and terminal output."""

import re

_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
# Control characters, and those that change the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_LINE_MARKUP = re.compile(r"^[ \t]*(?:```.*|[-*_=|: ]{3,}$|(?:#{1,6}|[-*+>])[ \t]+)", re.MULTILINE)
_INLINE_MARKUP = re.compile(
    r"`([^`\n]+)`|\*\*([^*\n]+)\*\*|!?\[([^\[\]\n]*)\]\([^()\s]*\)|(?<![\w*])\*(\w[^*\n]*)\*(?![\w*])"
)


def without_escapes(text: str) -> str:
    return _ANSI.sub("", text) if "\x1b" in text else text


def utf8_without_escapes(text: str) -> bytes:
    """Encoding comes first: one emoji makes every copy of a huge string four times the size."""
    data = text.encode(errors="replace")
    return re.sub(_ANSI.pattern.encode(), b"", data) if b"\x1b" in data else data


def shorten(text: str, limit: int) -> str:
    """On one line of at most `limit` characters, cut between words where that loses little."""
    text = text.lstrip()
    head = " ".join(without_escapes(text[: limit * 4]).split())
    if not head.isprintable():
        head = _UNPRINTABLE.sub("", head)
    if len(head) <= limit and len(text) <= limit * 4:
        return head
    cut = head.rfind(" ", limit * 3 // 4, limit)
    return head[: cut if cut > 0 else limit - 1].rstrip(" ,;:.") + "…"


def plain_text(markdown: str, limit: int) -> str:
    """The start of some Markdown without its marks. It is still log text, to be escaped."""
    markdown = markdown.lstrip()
    head = _LINE_MARKUP.sub("", markdown[: limit * 3])
    head = _INLINE_MARKUP.sub(_unmarked, head)
    return shorten(head + "…" * (len(markdown) > limit * 3), limit)


def _unmarked(match: re.Match[str]) -> str:
    inner = match[match.lastindex or 0]
    return inner if match.lastindex == 1 else _INLINE_MARKUP.sub(_unmarked, inner).replace("`", "")
