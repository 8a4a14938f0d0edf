"""Builds in this process, for tests that build many times, and ways to compare sites."""

from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.build.site import build_site
from agentsite.config import Settings


class InProcess:
    """The environment must already be that of `home`."""

    def __init__(self, home):
        self.home = home
        self.settings = Settings()

    def summaries(self):
        with open_library(Scope(self.settings, jobs=1), Reporter()) as library:
            return library.measure()

    def build(self, folder=None):
        return build_site(Scope(self.settings, jobs=1), folder or self.home.site, Reporter())


def site_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in files}
    return {name: path.read_bytes() for name, path in named.items() if ".agentsite" not in name}


def session_files(folder):
    """The files that depend neither on the time of the build nor on how the index is sharded."""
    own = ("sessions/", "media/", "chunks/claude-", "chunks/codex-", "chunks/catalog")
    return {name: data for name, data in site_files(folder).items() if name.startswith(own)}
