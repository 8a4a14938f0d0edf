"""Cuts a transcript into segments. The first two are in the page, and the rest are chunks."""

from markupsafe import Markup

from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.session.groups import grouped
from agentsite.render.session.rows import Row
from agentsite.render.theme import Theme

IN_PAGE = 2
# The nodes and characters that a segment may hold. The browser lays out only those near the screen,
# so the first is small. Together, two leave room for the rest within 5,000 nodes and 300 kB.
_FIRST_LIMITS = 1_000, 40_000
_LIMITS = 2_800, 140_000


class Segments:
    def __init__(self, key: str, theme: Theme, writer: Writer) -> None:
        self.in_page: list[Markup] = []
        # The first step of each.
        self.starts = [0]
        self._key = key
        self._theme = theme
        self._writer = writer
        self._rows: list[Row] = []
        self._nodes = self._characters = 0

    def add(self, row: Row) -> None:
        nodes, characters = row.nodes, row.characters
        is_first = len(self.starts) == 1
        # The small limit is no reason to cut a run in two.
        in_run = (row.folds_as or row.abandoned) and self._nodes < 1.2 * _FIRST_LIMITS[0]
        max_nodes, max_characters = _FIRST_LIMITS if is_first and not in_run else _LIMITS
        full = self._nodes + nodes > max_nodes or self._characters + characters > max_characters
        if full and self._rows and row.index >= 0:
            self.flush()
            self.starts.append(row.index)
        self._rows.append(row)
        self._nodes += nodes
        self._characters += characters

    def flush(self) -> None:
        with self._theme.reporting_template_errors():
            rows = grouped(self._rows, self._theme.strings)
            html = self._theme.macros("session/steps.html").steps(rows)
        if len(self.in_page) < IN_PAGE:
            self.in_page.append(html)
        else:
            write_chunk(self._writer, f"{self._key}-h{len(self.starts) - 1}", {"html": str(html)})
        self._rows = []
        self._nodes = self._characters = 0
