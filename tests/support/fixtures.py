"""Each reader's sample logs, and their snapshots.

`tests/fixtures/<reader id>/` holds `home/`, laid out as a home folder, and `files/`, for logs that
are given as paths. `NAME.sql` stands for the database NAME, and a folder `NAME.zip.d` for a zip.
To write snapshots: python -m tests.support.fixtures READER...
"""

import json
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec

from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.config import Settings
from agentsite.model import Spool
from agentsite.readers.common.reader import Family
from tests.support.cli import ROOT
from tests.support.sessions import read_sessions

FIXTURES = ROOT / "tests" / "fixtures"


def lay_out(agent, folder):
    """Copy an agent's fixtures into `folder`, with their databases and zips made."""
    for part in ("home", "files"):
        if (FIXTURES / agent / part).is_dir():
            shutil.copytree(FIXTURES / agent / part, folder / part)
    for script in list(folder.rglob("*.sql")):
        with closing(sqlite3.connect(script.with_suffix(""))) as database:
            database.executescript(script.read_text(encoding="utf-8"))
        script.unlink()
    for content in list(folder.rglob("*.zip.d")):
        shutil.make_archive(str(content).removesuffix(".zip.d"), "zip", content)
        shutil.rmtree(content)
    return folder


def read_directly(reader, paths):
    """The sessions in these logs as one family, without an archive."""
    captures = {}
    for source in reader.gather(paths):
        for capture in reader.capture(source):
            reader.link(capture)
            captures.setdefault(capture.head.key, capture)
    family = Family([captures[key] for key in sorted(captures)], {}, Spool())
    return reader.read(family) if captures else []


class Rewrites:
    """One archive, read again after its logs have changed."""

    def __init__(self, folder):
        self.problems, self.unsupported = [], {}
        self._scratch = folder / "kept"

    def read(self, *paths):
        scope = Scope(Settings(), paths, jobs=1, scratch=self._scratch)
        with open_library(scope, Reporter()) as library:
            self.problems, self.unsupported = (
                library.holdings.problems,
                library.holdings.unsupported,
            )
            folder = library.archive.sessions
            return [s for plan in library.plans for s in plan.read(folder, scope.settings, Spool())]


def tokens(*sessions):
    """Fresh input, output, cache reads and cache writes."""
    requests = [request for session in sessions for request in session.requests]
    names = ("input", "output", "cache_read", "cache_write")
    return tuple(sum(getattr(request, name) for request in requests) for name in names)


def as_data(session):
    """Everything in a session but where its log was."""
    data = msgspec.to_builtins(msgspec.structs.replace(session, steps=list(session.steps)))
    data["problems"] = [problem.message for problem in session.problems]
    return {name: value for name, value in data.items() if value and name != "source"}


def snapshot(folder):
    """One line for each session, step and request, so that a change is easy to see."""
    lines = []
    for session in sorted(read_sessions(folder), key=lambda session: session.key):
        data = as_data(session)
        parts = data.pop("steps", []) + data.pop("requests", [])
        lines.append(json.dumps(data, ensure_ascii=False))
        lines += ["  " + json.dumps(part, ensure_ascii=False) for part in parts]
    # A resume command, or a log that lies in its project, may name the folder.
    inside = re.compile(re.escape(json.dumps(str(folder))[1:-1]) + r'([^"]*)')

    def portable(path):
        return "<fixtures>" + path[1].replace("\\\\", "/")

    return "".join(f"{inside.sub(portable, line)}\n" for line in lines)


def snapshot_file(agent):
    return FIXTURES / agent / "snapshot.txt"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            made = snapshot(lay_out(name, Path(scratch)))
        snapshot_file(name).write_text(made, encoding="utf-8", newline="\n")
