"""Stand-ins for the build: an index kept in memory, and a site made from sessions."""

from types import SimpleNamespace

import xxhash

from agentsite.analysis.measure import Analyst
from agentsite.config import Settings
from agentsite.render.session.renderer import SessionRenderer
from agentsite.render.site import SiteInfo, render_site
from agentsite.render.theme import Theme
from agentsite.search.document import index_text
from agentsite.search.full_text import text_blocks
from agentsite.search.shards import update_index
from agentsite.search.state import Document

BUILT_AT = 1_800_000_000


class MemoryIndex:
    def __init__(self):
        self.state = None
        self.groups = {}
        self.written = []

    def update(self, texts, damaged=()):
        """`texts` holds each session's index text, least recently active first."""
        documents = [
            Document(key, xxhash.xxh3_64_intdigest(text), len(text), recency)
            for recency, (key, text) in enumerate(texts.items())
        ]
        self.written = []
        self.state = update_index(
            documents, self.state, self._writer_for, texts.get, lambda group: group not in damaged
        )
        self.groups = {group: self.groups[group] for group in self.state.groups}

    def _writer_for(self, group):
        self.written.append(group)
        files = self.groups[group] = {}
        return SimpleNamespace(write=files.__setitem__)

    @property
    def files(self):
        return {path: data for files in self.groups.values() for path, data in files.items()}


def write_files(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def index_files(families):
    index, sessions = MemoryIndex(), [session for family in families for session in family]
    index.update({each.key: index_text(text_blocks(each), bool(each.parent)) for each in sessions})
    return index.files


def write_site(folder, families):
    settings = Settings(timezone="UTC")
    theme, analyst = Theme(settings), Analyst(settings, BUILT_AT)
    files, summaries = {}, []
    writer = SimpleNamespace(write=files.__setitem__)
    for family in families:
        summaries += analyst.summarise(family)
        SessionRenderer(theme, analyst).render(family, summaries[-len(family) :], writer)
    render_site(theme, summaries, writer, SiteInfo(BUILT_AT))
    return write_files(folder, files | index_files(families))
