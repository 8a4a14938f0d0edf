import json
import re
import sqlite3
from contextlib import closing

import pytest

from agentsite.zstd import open_frames
from tests.support.fixtures import Rewrites, lay_out
from tests.support.sessions import read_sessions

CHAT = "00000000-0000-4000-8000-000000000044"


@pytest.fixture
def database(tmp_path):
    return next(lay_out("cursor", tmp_path).rglob("state.vscdb"))


def transcript(folder, name, said):
    path = folder / "agent-transcripts" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"role": "user", "message": {"content": said}}) + "\n")
    return path


def test_no_token_or_key_reaches_the_archive(database, tmp_path):
    Rewrites(tmp_path).read(database)
    stored = b""
    for path in tmp_path.rglob("*.zst"):
        with open_frames(str(path)) as file:
            stored += file.read()
    assert b"Lower the cone" in stored
    assert b"keptprivate" not in stored


def test_a_message_changed_in_the_write_ahead_log_is_seen(database, tmp_path):
    archive = Rewrites(tmp_path)
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        archive.read(database)
        bubble = json.dumps({"bubbleId": "b6", "type": 2, "text": "Now it passes."})
        writer.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", (f"bubbleId:{CHAT}:b6", bubble))
        writer.commit()
        (session,) = [each for each in archive.read(database) if each.id == CHAT]
    replies = [step.text for step in session.steps if type(step).__name__ == "Reply"]
    assert replies == ["Now it passes."]


def test_a_chat_in_both_forms_is_read_once_from_the_database(database, tmp_path):
    copy = transcript(tmp_path / "project", CHAT, "Lower the cone")
    sessions = [each for each in read_sessions(copy, database) if each.id == CHAT]
    assert [(each.name, each.project) for each in sessions] == [("Lower the cone", "kiln")]


def test_an_older_chat_gets_its_folder_from_the_workspace_that_lists_it(database):
    workspace = database.parent.parent / "workspaceStorage" / "a1"
    workspace.mkdir(parents=True)
    (workspace / "workspace.json").write_text('{"folder": "file:///srv/pottery"}')
    listing = json.dumps({"allComposers": [{"composerId": CHAT.replace("44", "45")}]})
    with closing(sqlite3.connect(workspace / "state.vscdb")) as writer, writer:
        writer.execute("CREATE TABLE ItemTable (key, value)")
        writer.execute("INSERT INTO ItemTable VALUES ('composer.composerData', ?)", (listing,))
    assert {session.project for session in read_sessions(database)} == {"kiln", "pottery"}


@pytest.mark.parametrize(
    ("folder", "said", "cwd"),
    [
        ("srv-my-app", "See /srv/my-app-2/x and /srv/my_app/x", "/srv/my_app"),
        ("c-work-my-app", "See C:\\work\\my-app\\x", "C:\\work\\my-app"),
        ("srv-my-app", "See /home/.cursor/projects/srv-my-app/x", None),
    ],
)
def test_a_lossy_folder_name_is_resolved_by_a_path_in_the_log(tmp_path, folder, said, cwd):
    assert read_sessions(transcript(tmp_path / folder, "one", said))[0].cwd == cwd


def test_a_lossy_folder_name_is_resolved_on_disk(tmp_path):
    (work := tmp_path / "my.app-v2").mkdir()
    name = re.sub(r"[^A-Za-z0-9]+", "-", str(work)).strip("-")
    assert read_sessions(transcript(tmp_path / name, "one", "Hello"))[0].project == "my.app-v2"
