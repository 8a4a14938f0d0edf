import json
import shutil

import pytest

from tests.support.fixtures import lay_out, tokens
from tests.support.sessions import read_sessions

WHOLE = (4500, 120, 2500, 0)


@pytest.fixture
def main_folder(tmp_path):
    return next(lay_out("grok", tmp_path).rglob("subagents")).parent


def test_a_subagent_is_counted_once_with_or_without_its_log(main_folder):
    assert tokens(*read_sessions(main_folder.parent)) == WHOLE
    assert tokens(*read_sessions(main_folder)) == WHOLE


def test_a_fork_counts_only_what_it_added(main_folder):
    fork = shutil.copytree(
        main_folder, main_folder.with_name("fork"), ignore=lambda *_: ["subagents"]
    )
    summary = {
        "info": {"id": "fork"},
        "parent_session_id": main_folder.name,
        "session_kind": "fork",
    }
    (fork / "summary.json").write_text(json.dumps(summary))
    update = {"sessionUpdate": "user_message_chunk", "content": {"type": "text", "text": "More"}}
    with (fork / "updates.jsonl").open("a") as log:
        log.write(json.dumps({"params": {"update": update}}) + "\n")
    sessions = {session.id: session for session in read_sessions(main_folder.parent)}
    source = sessions[main_folder.name]
    assert [step.text for step in sessions["fork"].steps] == ["More"]
    assert (sessions["fork"].forked_from, sessions["fork"].forked_at) == (
        source.key,
        len(source.steps),
    )
    assert tokens(*sessions.values()) == WHOLE
