"""Builds the site for other people, from nothing but the shared sessions."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentsite.analysis.summary import Summary
from agentsite.build.cache import Cache
from agentsite.config import Settings
from agentsite.publish.scan import scan_folder
from agentsite.publish.scratch import ScratchWriter
from agentsite.publish.source import SharedFamily, SharedSource
from agentsite.render.session import SessionRenderer
from agentsite.render.site import SiteInfo, render_site
from agentsite.render.theme import Theme
from agentsite.search.document import index_text
from agentsite.search.full_text import text_blocks
from agentsite.search.shards import update_index
from agentsite.search.state import Document


def make_site(
    source: SharedSource, scratch: Path, password: str | None
) -> tuple[Path, list[Summary]]:
    """Build, scan and perhaps encrypt it, in a folder inside `scratch`."""
    plain, sealed = scratch / "plain", scratch / "sealed"
    (texts := Cache(scratch / "index-texts")).prepare()
    summaries = _render(source, _SessionsJob(source.settings, ScratchWriter(plain), texts))
    scan_folder(plain, source)
    if password is None:
        return plain, summaries
    from agentsite.publish.encrypted_site import encrypt_site

    encrypt_site(plain, ScratchWriter(sealed), password, source.settings)
    shutil.rmtree(plain)
    return sealed, summaries


def _render(source: SharedSource, job: "_SessionsJob") -> list[Summary]:
    writer = job.writer
    # Workers finish in any order.
    rendered = sorted(
        (pair for family in source.map("Building", job) for pair in family),
        key=lambda pair: pair[0].key,
    )
    summaries = [summary for summary, _ in rendered]
    documents = {document.key: document for _, document in rendered}
    update_index(
        list(documents.values()),
        None,
        lambda group: writer,
        lambda key: job.texts.read_text(documents[key]),
        lambda group: False,
    )
    # The user's stars and pins are private, so there is no curation.
    info = SiteInfo(built_at=source.now, shared=True, guidance=source.guidance(summaries))
    render_site(job.theme, summaries, writer, info)
    return summaries


@dataclass
class _SessionsJob:
    settings: Settings
    writer: ScratchWriter
    texts: Cache

    def __call__(self, family: SharedFamily) -> list[tuple[Summary, Document]]:
        renderer = SessionRenderer(self.theme, family.analyst)
        renderer.render(family.sessions, family.summaries, self.writer)
        texts = (index_text(text_blocks(each), bool(each.parent)) for each in family.sessions)
        return [
            (summary, self.texts.write_text(summary.key, text, summary.ended_at or 0))
            for summary, text in zip(family.summaries, texts, strict=True)
        ]

    @cached_property
    def theme(self) -> Theme:
        return Theme(self.settings, indexable=self.settings.publish.indexable)
