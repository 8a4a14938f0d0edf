"""Everything in a site that is not one session's own: assets, notices and archive-wide pages."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from agentsite.analysis.summary import Summary
from agentsite.curation import Curation, Rename
from agentsite.guidance.model import Guidance
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.catalog import make_catalog, newest_first
from agentsite.render.dashboard_tables import Tables
from agentsite.render.projects import render_projects
from agentsite.render.theme import Theme

# The pages that scripts draw all of, by their kind.
_FRAMES = {
    "dashboard/overview": "index.html",
    "dashboard/cost": "cost.html",
    "dashboard/health": "health.html",
    "dashboard/trends": "trends.html",
    "dashboard/digests": "digests.html",
    "browser/files": "files.html",
    "browser/pinned": "pinned.html",
    "search": "search.html",
}
# The first page's plain links are thrown away by nearly every visitor, so it has few.
_FIRST_PAGE_LINKS = 50
_LINKS_PER_PAGE = 500


class SiteInfo(Struct, frozen=True):
    """What archive-wide pages know about the build, besides its sessions."""

    built_at: float
    # It holds a selection made for other people, so its charts open on all of it.
    shared: bool = False
    curation: Curation = Curation()
    guidance: Guidance = Guidance()


def render_site(theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo) -> None:
    summaries = newest_first(summaries)
    calendar = theme.calendar
    theme.assets.write(writer)
    write_chunk(writer, "catalog", make_catalog(summaries, calendar, theme.strings))
    for name, table in Tables(summaries, calendar, theme.strings):
        write_chunk(writer, f"dashboard/{name}", table)
    files = {s.key: Raw(json.encode(touches)) for s in summaries if (touches := s.files)}
    write_chunk(writer, "files", files)
    _write_curation(summaries, writer, info.curation)
    context = {
        "info": info,
        "today": calendar.day_at(info.built_at).isoformat(),
        "zone": calendar.name,
        "session_count": sum(summary.parent is None for summary in summaries),
    }
    for kind, path in _FRAMES.items():
        theme.write_page(writer, kind, path, **context)
    _write_session_list(theme, summaries, writer, info)
    render_projects(theme, summaries, writer, info.guidance)


def _write_curation(summaries: Sequence[Summary], writer: Writer, curation: Curation) -> None:
    """The site says nothing of sessions that it lacks, and takes new titles only as redacted."""
    titles: dict[str, str] = {summary.key: summary.title for summary in summaries}
    edits = [
        replace(edit, value=titles[edit.session])
        if isinstance(edit, Rename) and edit.value
        else edit
        for edit in curation.edits
        if edit.session in titles
    ]
    write_chunk(writer, "curation", edits)


def _write_session_list(
    theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo
) -> None:
    """Scripts draw it from the catalogue. Without them it is pages of plain links."""
    edges = [0, *range(_FIRST_PAGE_LINKS, len(summaries), _LINKS_PER_PAGE), len(summaries)]
    for number, (start, end) in enumerate(pairwise(edges), 1):
        theme.write_page(
            writer,
            "browser/older_sessions" if start else "browser/sessions",
            f"sessions-{number}.html" if start else "sessions.html",
            sessions=summaries[start:end],
            number=number,
            page_count=len(edges) - 1,
            info=info,
        )
