"""The Pinned page, and the curation that every page starts from."""

from collections.abc import Sequence

from msgspec.structs import replace

from agentsite.analysis.summary import Summary
from agentsite.curation import Curation, Rename
from agentsite.output.chunks import write_chunk
from agentsite.output.writer import Writer
from agentsite.render.theme import Theme


def render_pinned(
    theme: Theme, summaries: Sequence[Summary], writer: Writer, curation: Curation
) -> None:
    titles: dict[str, str] = {summary.key: summary.title for summary in summaries}
    # The site says nothing of sessions that it lacks, and takes new titles only as redacted.
    edits = [
        replace(edit, value=titles[edit.session])
        if isinstance(edit, Rename) and edit.value
        else edit
        for edit in curation.edits
        if edit.session in titles
    ]
    write_chunk(writer, "curation", edits)
    theme.write_page(writer, "browser/pinned", "pinned.html")
