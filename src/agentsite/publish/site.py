"""Builds the site for other people, from nothing but the shared sessions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from agentsite.analysis.summary import Summary
from agentsite.build.cache import Cache
from agentsite.config import Settings
from agentsite.output.writer import STATE_FOLDER, FolderWriter
from agentsite.publish.encrypted_site import encrypt_site
from agentsite.publish.scan import scan_folder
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
    texts = Cache(scratch / "index-texts")
    with _filling(plain) as writer:
        summaries = _render(source, _SessionsJob(source.settings, plain, texts), writer)
    scan_folder(plain, source)
    if password is None:
        return plain, summaries
    with _filling(sealed) as writer:
        encrypt_site(plain, writer, password, source.settings)
    shutil.rmtree(plain)
    return sealed, summaries


@contextmanager
def _filling(folder: Path) -> Iterator[FolderWriter]:
    """A writer whose own records do not stay in the folder."""
    (folder / STATE_FOLDER).mkdir(parents=True)
    yield FolderWriter(folder, {})
    shutil.rmtree(folder / STATE_FOLDER)


def _render(source: SharedSource, job: "_SessionsJob", writer: FolderWriter) -> list[Summary]:
    job.texts.prepare()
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
    info = SiteInfo(built_at=source.now, guidance=source.guidance(summaries))
    render_site(job.theme, summaries, writer, info)
    return summaries


@dataclass
class _SessionsJob:
    settings: Settings
    folder: Path
    texts: Cache

    def __reduce__(self) -> tuple[Any, ...]:
        """Each process makes its own theme."""
        return _SessionsJob, tuple(getattr(self, field.name) for field in fields(self))

    def __call__(self, family: SharedFamily) -> list[tuple[Summary, Document]]:
        renderer = SessionRenderer(self.theme, family.analyst)
        renderer.render(family.sessions, family.summaries, FolderWriter(self.folder, {}))
        return [
            (
                summary,
                self.texts.write_text(
                    summary.key,
                    index_text(text_blocks(each), bool(each.parent)),
                    summary.ended_at or 0,
                ),
            )
            for each, summary in zip(family.sessions, family.summaries, strict=True)
        ]

    @cached_property
    def theme(self) -> Theme:
        return Theme(self.settings, indexable=self.settings.publish.indexable)
