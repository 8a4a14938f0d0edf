"""The search page. It is the same for every archive: its script reads the index."""

from agentsite.output.writer import Writer
from agentsite.render.theme import Theme


def render_search_page(theme: Theme, writer: Writer) -> None:
    theme.write_page(writer, "search", "search.html")
