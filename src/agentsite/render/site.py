"""Everything in a site that is not one session's own: assets, notices and archive-wide pages."""

from collections.abc import Sequence

from msgspec import Struct

from agentsite.analysis.summary import Summary
from agentsite.output.writer import Writer
from agentsite.render.catalog import newest_first, write_catalog
from agentsite.render.theme import Theme


class SiteInfo(Struct, frozen=True):
    built_at: float
    demo: bool = False
    # Where logs were looked for, as shown to the user when there are none.
    looked_in: Sequence[str] = ()


def render_site(theme: Theme, summaries: Sequence[Summary], writer: Writer, info: SiteInfo) -> None:
    theme.assets.write(writer)
    write_catalog(newest_first(summaries), writer)
