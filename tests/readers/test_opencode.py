import json
import sqlite3
from contextlib import closing

import pytest

from agentsite.model import Event, Prompt
from agentsite.readers import all_readers
from agentsite.readers.common.reader import Source
from agentsite.readers.opencode.tools import call_of
from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.sessions import read_sessions

LATER = 4_000_000_000_000


@pytest.fixture
def path(tmp_path):
    return next(lay_out("opencode", tmp_path).rglob("opencode.db"))


@pytest.fixture
def writer(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        yield database


def original(sessions):
    return next(each for each in sessions if not each.parent and not each.forked_from)


def add_prompt(database, session_id, text):
    part = json.dumps({"type": "text", "text": text})
    times = (session_id, LATER, LATER)
    database.execute("""INSERT INTO message VALUES ('new', ?, ?, ?, '{"role":"user"}')""", times)
    database.execute("INSERT INTO part VALUES ('its', 'new', ?, ?, ?, ?)", (*times, part))


def test_rows_in_the_log_are_seen_while_a_writer_holds_its_lock(path, writer, tmp_path):
    archive = Rewrites(tmp_path)
    add_prompt(writer, original(archive.read(path)).id, "Still there?")
    writer.execute("BEGIN IMMEDIATE")
    writer.execute("DELETE FROM part")
    assert list(original(archive.read(path)).steps)[-1].text == "Still there?"
    assert archive.problems == []


def test_a_change_reaches_its_own_session_alone(path, writer):
    def stamps():
        captures = all_readers()["opencode"].capture(Source(str(path)))
        return {(capture.head.id, capture.stamp) for capture in captures}

    before = stamps()
    writer.execute("UPDATE part SET time_updated = time_updated + 1 WHERE rowid = 1")
    assert (len(before), len(stamps() - before)) == (3, 1)


def test_reverted_messages_are_kept_as_abandoned(path, writer, tmp_path):
    archive = Rewrites(tmp_path)
    add_prompt(writer, original(archive.read(path)).id, "Undo me")
    archive.read(path)
    writer.execute("DELETE FROM message WHERE id = 'new'")
    steps = original(archive.read(path)).steps
    assert [step.text for step in steps if step.abandoned] == ["Undo me"]


def test_other_tables_are_not_captured(path, writer):
    writer.executescript(
        "CREATE TABLE credential (value); INSERT INTO credential VALUES ('hunter2')"
    )
    captured = b""
    for capture in all_readers()["opencode"].capture(Source(str(path))):
        for stream in capture.streams.values():
            with stream.open() as file:
                captured += file.read()
    assert b"app.py" in captured
    assert b"hunter2" not in captured


def test_an_export_reads_as_the_database_does_and_adds_nothing(path, tmp_path):
    (export,) = tmp_path.rglob("export.json")
    (exported,) = read_sessions(export)
    both = read_sessions(export, path)
    assert list(exported.steps) == list(original(both).steps)
    assert tokens(*both) == tokens(*read_sessions(path))


def test_a_session_only_in_the_newer_table_is_read(path, writer):
    session_id = original(read_sessions(path)).id
    writer.execute("DELETE FROM message")
    reply = {
        "model": {"id": "m"},
        "content": [{"type": "text", "text": "Hi"}],
        "tokens": {"input": 5, "output": 2, "reasoning": 1},
    }
    for seq, (kind, data) in enumerate([("user", {"text": "Hello"}), ("assistant", reply)]):
        row = (f"m{seq}", session_id, kind, seq, LATER, LATER, json.dumps(data))
        writer.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    (session,) = read_sessions(path)
    assert ([step.text for step in session.steps], tokens(session)) == (
        ["Hello", "Hi"],
        (5, 3, 0, 0),
    )


def test_the_old_store_counts_each_request_of_a_message(tmp_path):
    (session,) = read_sessions(next(lay_out("opencode", tmp_path).rglob("storage")))
    assert (session.name, tokens(session)) == (None, (30, 38, 900, 900))
    assert (session.steps[1].output, session.steps[1].first_line) == ("cone 6\n", 1)


def test_an_id_cannot_lead_out_of_the_store(tmp_path):
    storage = next(lay_out("opencode", tmp_path).rglob("storage"))
    (storage / "part" / "msg_1").rename(storage.parent / "private")
    message = storage / "message" / "ses_kiln" / "msg_1.json"
    message.write_text(message.read_text().replace('"msg_1"', '"../../private"'))
    (session,) = read_sessions(storage)
    assert not any(isinstance(step, Prompt) for step in session.steps)


def test_a_users_command_and_a_compaction_are_events(tmp_path):
    def message(role, *parts, **more):
        return {"info": {"role": role} | more, "parts": parts}

    ran = {"type": "text", "text": "The following tool was executed by the user", "synthetic": True}
    state = {"status": "completed", "input": {"command": "ls"}, "output": "a"}
    messages = [
        message("user", ran),
        message("assistant", {"type": "tool", "tool": "bash", "state": state}),
        message("user", {"type": "compaction", "auto": True}),
        message("assistant", {"type": "text", "text": "So far"}, summary=True),
    ]
    info = {"id": "one", "directory": "/work", "time": {}}
    (tmp_path / "a.json").write_text(json.dumps({"info": info, "messages": messages}))
    (session,) = read_sessions(tmp_path / "a.json")
    assert list(session.steps) == [Event("shell", "ls", "a"), Event("compaction", "auto", "So far")]


@pytest.mark.parametrize(
    ("error", "status", "feedback"),
    [
        (
            "The user rejected permission with the following feedback: Not now",
            "declined",
            "Not now",
        ),
        ("Tool execution aborted", "interrupted", ""),
        ("File not found", "failed", ""),
    ],
)
def test_errors_are_told_apart(error, status, feedback):
    call = call_of({"tool": "read", "state": {"status": "error", "error": error}}, None, None)
    assert (call.status, call.feedback, call.output) == (status, feedback, error)


def test_stray_files_in_the_store_are_not_logs(tmp_path):
    folder = tmp_path / "storage" / "session" / "global"
    names = (folder / ".DS_Store", folder / "ses_a.json", tmp_path / "chosen.sqlite")
    assert [all_readers()["opencode"].is_log(str(name)) for name in names] == [False, True, True]


def test_an_export_with_its_members_in_another_order_keeps_its_id_and_project(tmp_path):
    export = next(lay_out("opencode", tmp_path).rglob("export.json"))
    [before] = read_sessions(export)
    export.write_text(json.dumps(dict(reversed(json.loads(export.read_bytes()).items()))))
    assert [(each.id, each.project) for each in read_sessions(export)] == [(before.id, "demo")]
