"""The session list. Scripts draw it from the catalogue; without them it is pages of plain links."""

from collections.abc import Sequence

from agentsite.analysis.summary import Summary
from agentsite.output.writer import Writer
from agentsite.render.site_info import SiteInfo
from agentsite.render.theme import Theme

# The first page's links are thrown away by nearly every visitor, so it has few.
FIRST_PAGE_LINKS = 50
LINKS_PER_PAGE = 500


def render_session_list(
    theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo, path: str
) -> None:
    theme.write_page(
        writer,
        "browser/sessions",
        path,
        sessions=summaries[:FIRST_PAGE_LINKS],
        page_count=1 + len(_later_pages(summaries)),
        info=info,
    )


def render_later_pages(theme: Theme, summaries: Sequence[Summary], writer: Writer) -> None:
    starts = _later_pages(summaries)
    for number, start in enumerate(starts, 2):
        theme.write_page(
            writer,
            "browser/older_sessions",
            f"sessions-{number}.html",
            sessions=summaries[start : start + LINKS_PER_PAGE],
            number=number,
            page_count=1 + len(starts),
        )


def _later_pages(summaries: Sequence[Summary]) -> range:
    return range(FIRST_PAGE_LINKS, len(summaries), LINKS_PER_PAGE)
