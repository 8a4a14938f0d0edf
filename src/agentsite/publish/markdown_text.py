"""Log text inside a Markdown file, where it cannot leave its place, run, or fetch anything."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from agentsite.analysis.text import without_escapes

# Renderers differ over tables, and so over what is code. Text must be harmless to both kinds.
_PARSERS = (pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES), pyromark.Markdown())
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PUNCTUATION = re.compile(r"[\\`*\[\]#|~$&!]|(?<![^\W_])_|_(?![^\W_])")
# A tag, an image, or a link definition, which would reach into other messages.
_LIVE = re.compile(rb"(?s)\\.|<(?=[A-Za-z/!?])(?!https?://[^\s<>`]*>)|!\[|\]:")
_DEFUSED = {b"<": b"&lt;", b"![": rb"\![", b"]:": rb"]\:"}
_OTHER_SCHEME = re.compile(r"(?i)(?!https?:|mailto:)[\x00-\x20]*[a-z][a-z0-9+\s-]+:")


def visible(text: str) -> str:
    """Without colour codes, and without what a terminal would act on."""
    return _CONTROLS.sub("\ufffd", re.sub(r"\r+\n?", "\n", without_escapes(text)))


def inline(text: str) -> str:
    """On one line, with no markup."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(visible(text).split())).replace("<", "&lt;")


def fenced(text: str, language: str = "") -> str:
    text = visible(text).strip("\n")
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def quoted(markdown: str) -> str:
    """A message with its formatting. Whatever it leaves open ends with the quotation."""
    lines = visible(markdown).strip("\n").split("\n")
    source = "\n".join(f"> {line}" if line else ">" for line in lines).encode()
    if _LIVE.search(source):
        source = _defused(source)
    text = source.decode()
    is_live = any(_is_live(event) for parser in _PARSERS for event in parser.events(text))
    return fenced(markdown, "markdown") if is_live else text


def _defused(source: bytes) -> bytes:
    def defuse(match: re.Match[bytes]) -> bytes:
        return _DEFUSED.get(match[0], match[0])

    # With every tag disarmed in place, the parser finds the code that it will find afterwards.
    disarmed = _LIVE.sub(lambda m: m[0] if m[0] not in _DEFUSED else m[0][:-1] + b"%", source)
    pieces, done = [], 0
    for start, end in _code_spans(disarmed.decode()):
        pieces += [_LIVE.sub(defuse, source[done:start]), source[start:end]]
        done = end
    return b"".join([*pieces, _LIVE.sub(defuse, source[done:])])


def _code_spans(text: str) -> Iterator[tuple[int, int]]:
    for event, span in _PARSERS[0].events_with_range(text):
        if "Code" in _parts(event) or "CodeBlock" in _parts(_parts(event).get("Start")):
            yield span["start"], span["end"]


def _is_live(event: Any) -> bool:
    opened = _parts(_parts(event).get("Start"))
    if "Html" in _parts(event) or "InlineHtml" in _parts(event) or "Image" in opened:
        return True
    return "Link" in opened and bool(_OTHER_SCHEME.match(opened["Link"]["dest_url"]))


def _parts(event: Any) -> dict[str, Any]:
    """An event or tag without details is a plain string."""
    return event if isinstance(event, dict) else {}
