"""What holds for every reader, checked on its fixtures.

Damage is tried on a seeded sample. With PYTEST_EXHAUSTIVE=1, every byte and field is tried.
"""

import os
import pickle
import random
import shutil
import sqlite3
from functools import cache
from pathlib import Path

import msgspec
import pytest

from agentsite.archive.discovery import discover_paths
from agentsite.config import Settings
from agentsite.errors import DamagedStreamError
from agentsite.model import Prompt, Request, Step
from agentsite.readers import all_readers
from agentsite.readers.common.folders import files_under
from agentsite.readers.common.reader import UnsupportedLogError
from agentsite.readers.common.sample import Sample
from agentsite.readers.common.values import timestamp
from tests.support import damage
from tests.support.fixtures import as_data, lay_out, read_directly, snapshot, snapshot_file
from tests.support.sessions import read_sessions

SAMPLED_CUTS = 60
SAMPLED_CHANGES = 200

# Portable sessions are agentsite's own, and are tested with the exports that write them.
AGENTS = {name: reader for name, reader in all_readers().items() if name != "portable"}

pytestmark = pytest.mark.parametrize("reader", AGENTS.values(), ids=list(AGENTS))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return cache(lambda agent: lay_out(agent, tmp_path_factory.mktemp(agent)))


@pytest.fixture
def folder(reader, folders):
    return folders(reader.id)


def files_in(folder):
    return list(files_under(folder, pytest.fail))


def sources_in(folder):
    return [found.source for found in discover_paths([folder], Settings(), None).found]


def test_sessions_match_the_snapshot(reader, folder):
    made = snapshot(folder)
    assert f'"agent": "{reader.id}"' in made
    assert made == snapshot_file(reader.id).read_text(encoding="utf-8")


def test_no_other_reader_claims_a_file(reader, folder):
    claimed = 0
    for file in files_in(folder):
        sample = Sample(file)
        claims = [other.id for other in all_readers().values() if other.sniff(sample)]
        assert claims in ([], [reader.id]), file
        claimed += len(claims)
    assert claimed


def test_a_home_gives_the_same_logs_by_default_as_by_path(reader, folder):
    home = folder / "home"
    by_path = {source.path for source in sources_in(home)} if home.exists() else set()
    for other in all_readers().values():
        roots = [str(root) for root in other.roots(home, {})]
        files = [f for root in roots for f in ([root] if os.path.isfile(root) else files_in(root))]
        logs = list(filter(other.is_log, dict.fromkeys(files)))
        by_default = {source.path for source in other.gather(logs)} if logs else set()
        assert by_default == (by_path if other is reader else set()), other.id


def test_ids_do_not_depend_on_where_or_when_the_logs_were_copied(reader, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "elsewhere", copy_function=shutil.copyfile)
    here, there = read_sessions(folder), read_sessions(copy)
    assert len({session.key for session in here}) == len(here)
    assert {(s.key, s.id, s.parent) for s in here} == {(s.key, s.id, s.parent) for s in there}


def test_a_second_copy_of_the_logs_doubles_nothing(reader, folder, tmp_path):
    def sizes(*paths):
        return {s.key: (len(s.steps), len(s.requests)) for s in read_sessions(*paths)}

    assert sizes(folder, shutil.copytree(folder, tmp_path / "copy")) == sizes(folder)


def test_captures_can_be_sent_to_a_worker(reader, folder):
    for source in sources_in(folder):
        for capture in captures_of(reader, source):
            for name, stream in pickle.loads(pickle.dumps(capture)).streams.items():
                with stream.open() as sent, capture.streams[name].open() as kept:
                    assert sent.read() == kept.read()


def captures_of(reader, source):
    try:
        return list(reader.capture(source))
    except UnsupportedLogError:
        return []


def spoiled_readings(reader, folder, spoilers, sample_size):
    """For each kind of damage: its description, the sessions before it and those after."""
    cases = [
        (source.path, Path(file), *spoiler)
        for source in sources_in(folder)
        for file in source.files()
        if os.path.isfile(file) and captures_of(reader, source)
        for spoiler in spoilers(Path(file))
    ]
    if not os.environ.get("PYTEST_EXHAUSTIVE"):
        cases = random.Random(8).sample(cases, min(sample_size, len(cases)))
    whole = cache(lambda log: read_directly(reader, [log]))
    for log, file, description, spoil in cases:
        before, original = whole(log), file.read_bytes()
        spoil()
        try:
            after = read_directly(reader, [log])
        except (DamagedStreamError, UnsupportedLogError, sqlite3.DatabaseError):
            after = []  # a build reports these, with the log's name
        except Exception as error:
            raise AssertionError(description) from error
        finally:
            file.write_bytes(original)
        for session in after:
            assert_well_typed(session, description)
        yield description, before, after


def assert_well_typed(session, description):
    data = as_data(session)
    try:
        msgspec.convert(data.get("steps", []), list[Step])
        msgspec.convert(data.get("requests", []), list[Request])
        for name in ("id", "name", "cwd", "branch", "agent_version", "role", "parent_id"):
            msgspec.convert(getattr(session, name), str | None)
        msgspec.convert(session.resume, list[str])
        msgspec.convert(session.context_window, int | None)
    except msgspec.ValidationError as error:
        raise AssertionError(description) from error
    assert all(0 <= number < 2**53 for number in token_counts([session])), description
    for part in data.get("steps", []) + data.get("requests", []):
        times = filter(None, (part.get("at"), part.get("ended_at")))
        assert all(timestamp(time) == time for time in times), description


def token_counts(sessions):
    return [
        number
        for session in sessions
        for request in session.requests
        for number in (request.input, request.output, request.cache_read, request.cache_write)
    ]


def prompts(sessions):
    return [step.text for session in sessions for step in session.steps if type(step) is Prompt]


def test_a_log_cut_at_any_byte_invents_nothing(reader, folder):
    for description, before, after in spoiled_readings(reader, folder, damage.cuts, SAMPLED_CUTS):
        assert len(prompts(after)) <= len(prompts(before)), description
        assert sum(token_counts(after)) <= sum(token_counts(before)), description


def test_a_wrong_type_in_any_field_gives_a_sound_model(reader, folder):
    readings = list(spoiled_readings(reader, folder, damage.wrong_types, SAMPLED_CHANGES))
    unharmed = [prompts(after) == prompts(before) for _, before, after in readings]
    assert sum(unharmed) >= len(unharmed) / 2
