"""Every file of the corpus that a real agent wrote is read, or is skipped for the right reason."""

import csv
import re

import pytest

from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.config import Settings, SourceSetting
from agentsite.model import Spool
from tests.conftest import SHARED
from tests.support.cli import Home

A_MESSAGE = re.compile(rb'"(?:type|role)": ?"(?:user|assistant)"')


@pytest.fixture(scope="module")
def real_files(corpus_home):
    """The agent that wrote each."""
    with (SHARED / "corpus" / "SOURCES.tsv").open(encoding="utf-8") as listing:
        rows = [row for row in csv.DictReader(listing, delimiter="\t") if row["kind"] == "real"]
    return {corpus_home / row["path"]: row["agent"] for row in rows}


@pytest.fixture(scope="module")
def reading(corpus_home, tmp_path_factory):
    """The sessions that each file went into, and the problems that were met."""
    scratch = Home(tmp_path_factory.mktemp("reading"))
    # Exports and Aider's histories have no default folder.
    given = tuple(SourceSetting(str(corpus_home / name)) for name in ("exports", "projects"))
    settings = Settings(sources=given, archive=str(scratch.archive))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(corpus_home.path))
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA"):
            patch.delenv(name)
        with open_library(Scope(settings, jobs=1), Reporter()) as library:
            families = [p.read(library.archive.sessions, settings, Spool()) for p in library.plans]
    sessions = {session.key: session for family in families for session in family}
    by_file = {}
    for found in library.discovery.found:
        keys = library.holdings.keys_by_source[found.source.path]
        for file in found.source.files() + found.source.consulted:
            by_file.setdefault(file, []).extend(sessions[key] for key in keys if key in sessions)
    problems = [problem for session in sessions.values() for problem in session.problems]
    return by_file, library.holdings.problems + problems


def test_every_real_file_is_found(real_files, reading):
    assert len(real_files) > 400
    assert [path for path in real_files if str(path) not in reading[0]] == []


def test_each_is_read_by_its_own_agents_reader(real_files, reading):
    for path, agent in real_files.items():
        readers = {session.agent for session in reading[0].get(str(path), ())}
        named = re.sub(r"-(?:code|cli|copilot)$", "", agent)
        assert readers <= {named}, path


def test_a_file_gives_no_session_only_if_it_holds_no_message(real_files, reading):
    skipped = [path for path in real_files if not reading[0].get(str(path))]
    assert [path for path in skipped if A_MESSAGE.search(path.read_bytes())] == []
    assert {real_files[path] for path in skipped} == {"claude-code"}


def test_nothing_is_unreadable(reading):
    assert reading[1] == []
