"""One session's Markdown."""

from markupsafe import Markup

from agentsite.render.markdown import DIAGRAM, render_markdown

# Longer text is shown as typed, a screenful at a time, since its HTML could freeze a browser.
MAX_MARKDOWN = 200_000


class Prose:
    """Renders Markdown, and notes whether the page needs the diagram library."""

    def __init__(self, root: str | None) -> None:
        self.has_diagram = False
        self._root = root

    def render(self, text: str) -> Markup:
        html = render_markdown(text, root=self._root)
        self.has_diagram = self.has_diagram or DIAGRAM in html
        return html
