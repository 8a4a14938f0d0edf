"""Writes the analytics pages. Scripts draw all but their frames."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.dashboard.tables import Tables
from agentsite.render.site_info import SiteInfo
from agentsite.render.theme import Theme

PAGES = {
    "overview": "index.html",
    "cost": "cost.html",
    "health": "health.html",
    "trends": "trends.html",
    "digests": "digests.html",
}
# Every build rewrites these chunks, so they are compressed quickly.
LEVEL = 1


def render_dashboard(
    theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo
) -> None:
    """`summaries` must be in the catalogue's order: the tables name a session by its row there."""
    for name, table in Tables(summaries, theme.calendar, theme.strings).by_name().items():
        write_chunk(writer, f"dashboard/{name}", table, LEVEL)
    sessions = sum(summary.parent is None for summary in summaries)
    for kind, path in PAGES.items():
        theme.write_page(
            writer,
            f"dashboard/{kind}",
            path,
            info=info,
            today=theme.calendar.day_at(info.built_at).isoformat(),
            zone=theme.calendar.name,
            sessions=sessions,
        )
