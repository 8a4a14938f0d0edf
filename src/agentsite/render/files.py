"""The Files view: which sessions touched a file, and at which steps."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.catalog import LEVEL
from agentsite.render.theme import Theme


def render_files(theme: Theme, summaries: Sequence[Summary], writer: Writer) -> None:
    write_chunk(writer, "files", {s.key: s.files for s in summaries if s.files}, LEVEL)
    theme.write_page(writer, "browser/files", "files.html")
