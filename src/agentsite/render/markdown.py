"""Markdown from a log as safe HTML that loses no words.

pulldown-cmark parses; every tag is written here, so nothing in a log can become markup. Unlike in
a document, what looks like Markdown in a log often is not: raw HTML, link definitions, `__init__`
and `~5` are all shown as they were typed.
"""

import re
from html import escape
from typing import Any

import pyromark
from markupsafe import Markup

from agentsite.render.highlight import highlight

DIAGRAM = '<pre tabindex=0 data-lang="mermaid">'
# Quotes, lists and emphasis that are nested deeper are not set off further.
MAX_DEPTH = 24
# They hide, or reorder their neighbours. js/session/spans.js marks the same characters.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f"
    "\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e01ef]"
)

_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS
_WITH_TABLES = _OPTIONS | pyromark.Options.ENABLE_TABLES
# A NUL after these keeps the parser from seeing raw HTML or a link definition. It is removed again.
_DEFUSED = re.compile(r"<(?=[A-Za-z/!?])(?!(?:https?://|mailto:)[^\s<>]*>)|\](?=:)")
_WEB_ADDRESS = re.compile(r"(?:https?://|mailto:)[^\s\0]+\Z", re.IGNORECASE)
_BARE_ADDRESS = re.compile(
    r"""(https?://(?:[^\W_]|\[)[^\s<>"'`\u2000-\u206f\u3000-\u303f\uff00-\uffef]*)"""
)
_ITEM_NUMBER = re.compile(rb"[\s>]*(\d{1,9})")
_ITEM_MARKER = re.compile(rb" {0,3}(?:[-*+]|\d{1,9}[.)]) {1,4}")
_MAX_INDENT = 40
_MAX_MARKS = 200
_NESTING = ("BlockQuote", "List", "Item", "Strong", "Emphasis", "Strikethrough")
_HEADINGS = {"H1": "h3", "H2": "h3", "H3": "h4"}
_ALIGNMENTS = {"Right": " class=right", "Center": " class=center"}


def render_markdown(text: str, *, root: str | None = None) -> Markup:
    """Line breaks are kept, as in the terminal. Links to files are shown relative to `root`."""
    # After indented code, the parser skips a line that starts with a lone carriage return.
    source = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    if "<" in source or "]:" in source:
        source = _DEFUSED.sub("\\g<0>\0", source)
    return Markup(_Html(source, root).write())


def is_web_address(address: str) -> bool:
    return bool(_WEB_ADDRESS.match(address))


def _pads_tables(source: str) -> bool:
    """Short rows are padded to their table's width, so 3 kB could make 250,000 cells."""
    if source.count("|") < 10:
        return False
    cells = 0
    for block in source.split("\n\n"):
        lines = block.split("\n")
        cells += len(lines) * max(min(line.count("|"), line.count("-")) for line in lines)
    return cells > len(source)


def _marked(code_html: str) -> str:
    """The character stays, so that copied code is as it was written."""
    if code_html.isascii():
        return code_html
    return INVISIBLE.sub(
        lambda match: f"<bdi data-code=U+{ord(match[0]):04X}>{match[0]}</bdi>",
        code_html,
        _MAX_MARKS,
    )


def _anchor(address: str) -> str:
    return f'<a href="{escape(address)}" rel=noreferrer>'


def _link_addresses(text: str) -> str:
    pieces = _BARE_ADDRESS.split(text)
    for place, piece in enumerate(pieces):
        pieces[place] = escape(piece, quote=False)
        if place % 2:
            address = piece.rstrip(".,;:!?*_]}" if "(" in piece else ".,;:!?*_]})")
            rest = piece[len(address) :]
            pieces[place] = f"{_anchor(address)}{escape(address)}</a>{escape(rest)}"
    return "".join(pieces)


class _Html:
    """Turns one document's events into HTML."""

    def __init__(self, source: str, root: str | None) -> None:
        self._source = source
        self._bytes = source.encode()
        self._root = root
        self._out: list[str] = []
        # What closes each open element.
        self._closers: list[str] = []
        # The number that each open list's next item would get, or None for bullets.
        self._numbers: list[int | None] = []
        # Each open link's address, title and place in the output.
        self._links: list[tuple[str, str, int]] = []
        self._block_start = 0
        self._fence: str | None = None
        self._code: list[str] = []
        self._alignments: tuple[str, ...] = ()
        self._cell_tag = "td"
        self._column = 0
        self._cell_end = 0

    def write(self) -> str:
        out = self._out
        options = _OPTIONS if _pads_tables(self._source) else _WITH_TABLES
        events: Any = pyromark.events_with_range(self._source, options=options, merge_text=True)
        for event, span in events:
            if isinstance(event, str):
                out.append("<hr>" if event == "Rule" else self._line_break(span["end"]))
                continue
            ((name, value),) = event.items()
            if name == "Start":
                self._start(value, span["start"])
            elif name == "End":
                self._end(value, span["end"])
            elif name == "Code":
                code = escape(value.replace("\0", ""), quote=False)
                out.append(f"<code>{_marked(code)}</code>")
            elif name == "TaskListMarker":
                if out[-1] == "<li>":
                    out[-1] = "<li class=task>"
                out.append("☑ " if value else "☐ ")
            elif self._fence is not None:
                self._code.append(value)
            elif "://" in value and not self._links:
                out.append(_link_addresses(value))
            else:
                out.append(escape(value, quote=False))
        return "".join(out).replace("\0", "")

    def _start(self, tag: Any, start: int) -> None:
        detail: Any
        name, detail = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
        match name:
            case "Paragraph":
                self._block_start = start
                opener, closer = "<p>", "</p>"
            case "Item":
                self._block_start = start
                opener, closer = self._item(start), "</li>"
            case "Strong" | "Emphasis" | "Strikethrough":
                opener, closer = self._emphasis(name, start)
            case "Heading":
                level = _HEADINGS.get(detail["level"], "h5")
                opener, closer = f"<{level}>", f"</{level}>"
            case "List":
                self._numbers.append(None if detail is None else 1)
                opener, closer = ("<ul>", "</ul>") if detail is None else ("<ol>", "</ol>")
            case "BlockQuote":
                opener, closer = "<blockquote>", "</blockquote>"
            case "CodeBlock":
                self._fence = "" if detail == "Indented" else detail["Fenced"]
                opener = closer = ""
            case "Link" | "Image":
                address = detail["dest_url"].replace("\0", "")
                if detail["link_type"] == "Email":
                    address = f"mailto:{address}"
                self._links.append((address, detail["title"], len(self._out)))
                opener = closer = ""
            case _:
                opener, closer = self._table_part(name, detail)
        if len(self._closers) > MAX_DEPTH and name in _NESTING:
            opener, closer = " ", " "
        self._out.append(opener)
        self._closers.append(closer)

    def _end(self, tag: Any, end: int) -> None:
        name = tag if isinstance(tag, str) else next(iter(tag))
        if name == "TableCell":
            self._cell_end = end
        elif name == "TableRow":
            self._keep_surplus_cells(end)
        elif name == "List":
            self._numbers.pop()
        elif name == "CodeBlock":
            self._finish_code()
        elif name in ("Link", "Image"):
            self._finish_link()
        self._out.append(self._closers.pop())

    def _line_break(self, next_line: int) -> str:
        """Pasted code and YAML keep the indentation that Markdown would drop."""
        if self._bytes[next_line : next_line + 1] != b" ":
            return "<br>"
        start = self._block_start
        column = len(self._bytes[max(start - _MAX_INDENT, 0) : start].rpartition(b"\n")[2])
        marker = _ITEM_MARKER.match(self._bytes, start)
        line = self._bytes[next_line : next_line + _MAX_INDENT]
        indent = len(line) - len(line.lstrip(b" ")) - column - (len(marker[0]) if marker else 0)
        return "<br>" + "\u2002" * indent

    def _item(self, start: int) -> str:
        """An item keeps its own number: "1. yes, 3. no" answers questions 1 and 3."""
        expected = self._numbers[-1]
        if expected is None or not (match := _ITEM_NUMBER.match(self._bytes, start)):
            return "<li>"
        number = int(match[1])
        self._numbers[-1] = number + 1
        return "<li>" if number == expected else f"<li value={number}>"

    def _emphasis(self, name: str, start: int) -> tuple[str, str]:
        marker = self._bytes[start : start + 2]
        if name == "Strikethrough":
            return ("<del>", "</del>") if marker == b"~~" else ("~", "~")
        if name == "Strong":
            return ("__", "__") if marker == b"__" else ("<b>", "</b>")
        return "<em>", "</em>"

    def _table_part(self, name: str, detail: Any) -> tuple[str, str]:
        if name == "Table":
            self._alignments = detail
            return "<div class=wide tabindex=0><table>", "</table></div>"
        if name == "TableCell":
            alignment = _ALIGNMENTS.get(self._alignments[self._column], "")
            self._column += 1
            return f"<{self._cell_tag}{alignment}>", ""
        if name in ("TableHead", "TableRow"):
            self._cell_tag = "th" if name == "TableHead" else "td"
            self._column = 0
            return "<tr>", "</tr>"
        return "", ""

    def _keep_surplus_cells(self, row_end: int) -> None:
        surplus = self._bytes[self._cell_end : row_end].decode().rstrip().removesuffix("|")
        if surplus.strip("| \t"):
            self._out.append(" " + escape(surplus, quote=False))

    def _finish_code(self) -> None:
        code = "".join(self._code).replace("\0", "")
        info = (self._fence or "").replace("\0", "")
        label = f' data-lang="{escape(info)}"' if info else ""
        html = _marked(highlight(code, info.partition(" ")[0]))
        self._out.append(f"<pre tabindex=0{label}><code>{html}</code></pre>")
        self._fence, self._code = None, []

    def _finish_link(self) -> None:
        address, title, place = self._links.pop()
        out = self._out
        label = "" if self._links else "".join(out[place:])
        if is_web_address(address) and not self._links:
            out[place] = _anchor(address)
            out.append("</a>" if label.strip() else f"{escape(address)}</a>")
        elif address:
            if self._root:
                address = address.removeprefix(f"{self._root}/")
            path = escape(address, quote=False)
            if label.removeprefix("<code>").removesuffix("</code>") in path and not self._links:
                out[place:] = [f"<code>{path}</code>"]
            else:
                out.append(f" (<code>{path}</code>)")
        if title:
            out.append(f" ({escape(title, quote=False)})")
