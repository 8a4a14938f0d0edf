"""Cuts a transcript into segments. The first is in the page, and the rest are chunks."""

from markupsafe import Markup

from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.session.groups import grouped
from agentsite.render.session.rows import Row
from agentsite.render.theme import Theme

# These leave room for the rest of the page within 5,000 nodes and 300 kB.
MAX_NODES = 3_800
MAX_CHARACTERS = 180_000


class Segments:
    def __init__(self, key: str, theme: Theme, writer: Writer) -> None:
        self.first_html = Markup()
        # The first step of each.
        self.starts = [0]
        self._key = key
        self._theme = theme
        self._writer = writer
        self._rows: list[Row] = []
        self._nodes = self._characters = 0

    def add(self, row: Row) -> None:
        nodes, characters = row.nodes, row.characters
        full = self._nodes + nodes > MAX_NODES or self._characters + characters > MAX_CHARACTERS
        if full and self._rows and row.form != "fork":
            self.flush()
            self.starts.append(row.index)
        self._rows.append(row)
        self._nodes += nodes
        self._characters += characters

    def flush(self) -> None:
        with self._theme.reporting_template_errors():
            html = self._theme.macros("session/steps.html").steps(grouped(self._rows))
        if number := len(self.starts) - 1:
            write_chunk(self._writer, f"{self._key}-h{number}", {"html": str(html)})
        else:
            self.first_html = html
        self._rows = []
        self._nodes = self._characters = 0
