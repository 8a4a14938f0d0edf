import json

from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import change_json
from tests.support.sessions import outline


def test_a_trajectory_brings_the_files_of_its_run(tmp_path):
    run = lay_out("atif", tmp_path) / "files" / "run"
    sessions = Rewrites(tmp_path).read(run / "trajectory.json")
    assert (len(sessions), tokens(*sessions)) == (4, (1400, 84, 1600, 0))


def test_a_trajectory_cannot_choose_a_file_to_read(tmp_path):
    run = lay_out("atif", tmp_path) / "files" / "run"
    (run / "trajectory.cont-1.json").rename(tmp_path / "other.json")
    pointer = {"continued_trajectory_ref": "../../other.json"}
    change_json(run / "trajectory.json", lambda old: old | pointer)
    assert len(Rewrites(tmp_path).read(run)) == 3


def test_a_converted_log_keeps_its_failures_and_only_the_users_prompts(tmp_path):
    original = {"raw_tool_result": {"content": "No such file", "is_error": True}}
    calls = [
        {"tool_call_id": "a", "function_name": "Read", "arguments": {"file_path": "x"}},
        {"tool_call_id": "b", "function_name": "exec_command", "arguments": {"cmd": "make"}},
    ]
    results = [
        {"source_call_id": "a", "content": "…", "extra": {"tool_result_metadata": original}},
        {"source_call_id": "b", "content": "Wall time: 1\nProcess exited with code 2\nOutput:\n"},
    ]
    steps = [
        {"source": "user", "message": "<environment_context>"},
        {"source": "user", "message": "Build"},
        {"source": "agent", "tool_calls": calls, "observation": {"results": results}},
    ]
    (log := tmp_path / "t.json").write_text(
        json.dumps({"schema_version": "ATIF-v1.7", "steps": steps})
    )
    (session,) = Rewrites(tmp_path).read(log)
    assert outline(session)[1:] == ["prompt Build", "read x failed", "shell make failed"]
    assert (session.steps[0].kind, session.steps[2].output) == ("context", "No such file")
