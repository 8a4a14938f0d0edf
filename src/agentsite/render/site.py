"""Everything in a site that is not one session's own: assets, notices and archive-wide pages."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.output.writer import Writer
from agentsite.render.catalog import newest_first, write_catalog
from agentsite.render.dashboard.pages import render_dashboard
from agentsite.render.files import render_files
from agentsite.render.pinned import render_pinned
from agentsite.render.projects import render_projects
from agentsite.render.search_page import render_search_page
from agentsite.render.session_list import render_later_pages, render_session_list
from agentsite.render.site_info import SiteInfo
from agentsite.render.theme import Theme

__all__ = ["SiteInfo", "render_site"]


def render_site(theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo) -> None:
    summaries = newest_first(summaries)
    theme.assets.write(writer)
    write_catalog(summaries, writer, theme.calendar, theme.strings)
    render_dashboard(theme, summaries, writer, info)
    render_session_list(theme, summaries, writer, info, "sessions.html")
    render_later_pages(theme, summaries, writer)
    render_projects(theme, summaries, writer, info.guidance)
    render_files(theme, summaries, writer)
    render_search_page(theme, writer)
    render_pinned(theme, summaries, writer, info.curation)
