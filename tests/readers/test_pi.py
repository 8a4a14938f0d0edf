import json

from agentsite.readers import all_readers
from tests.support.fixtures import Rewrites, tokens
from tests.support.sessions import read_sessions

USAGE = {"input": 10, "output": 2, "cacheRead": 5, "cacheWrite": 1, "cost": {"total": 0.5}}


def header(own_id="one", second=0, **more):
    return entry(second, "session", id=own_id, cwd="/work/kiln", **more)


def entry(second, kind, **more):
    return {"type": kind, "timestamp": f"2026-01-01T09:00:{second:02}Z"} | more


def message(second, role, content, **more):
    return entry(second, "message", message={"role": role, "content": content} | more)


def with_ids(entries, prefix):
    ids = [None, *(f"{prefix}{number}" for number in range(len(entries)))]
    return [each | {"id": ids[at + 1], "parentId": ids[at]} for at, each in enumerate(entries)]


def write(path, *entries):
    path.write_text("".join(json.dumps(each) + "\n" for each in entries))
    return path


TURN = [message(1, "user", "Hello"), message(2, "assistant", "Hi", usage=USAGE, model="m")]


def test_a_log_that_pi_migrates_is_not_doubled(tmp_path):
    archive = Rewrites(tmp_path)
    (before,) = archive.read(write(tmp_path / "a.jsonl", header(), *TURN))
    (after,) = archive.read(write(tmp_path / "a.jsonl", header(version=3), *with_ids(TURN, "a")))
    assert (list(after.steps), after.requests) == (list(before.steps), before.requests)


def test_a_fork_is_known_by_content_where_the_ids_differ(tmp_path):
    source = write(tmp_path / "2026Z_one.jsonl", header(), *with_ids(TURN, "a"))
    own = message(9, "user", "Again")
    write(tmp_path / "b.jsonl", header("two", 8, branchedFrom=str(source)), *TURN, own)
    first, fork = read_sessions(tmp_path)
    assert (fork.forked_from, fork.forked_at, fork.requests) == (first.key, 2, [])
    assert [step.text for step in fork.steps] == ["Again"]


def test_every_branch_and_aside_is_billed(tmp_path):
    restart = message(3, "user", "Hello again") | {"id": "b", "parentId": None}
    summary = entry(4, "compaction", id="c", parentId="b", summary="So far", usage=USAGE)
    warming = entry(5, "usage", id="d", parentId="c", usage=USAGE, model="other")
    log = write(tmp_path / "a.jsonl", header(), *with_ids(TURN, "a"), restart, summary, warming)
    (session,) = read_sessions(log)
    assert [step.abandoned for step in session.steps] == [True, True, False, False]
    assert tokens(session) == (30, 6, 15, 3)
    assert [(each.model, each.recorded_cost) for each in session.requests] == [
        (model, 0.5) for model in ("m", "m", "other")
    ]


def test_its_own_form_of_diff_becomes_numbered_hunks(tmp_path):
    call = {"type": "toolCall", "id": "c", "name": "edit", "arguments": {"path": "a"}}
    shown = "    ...\n  7 keep\n+ 8 new\n    ...\n 20 also\n-21 old"
    result = message(2, "toolResult", "Done", toolCallId="c", details={"diff": shown})
    log = write(tmp_path / "a.jsonl", header(), message(1, "assistant", [call]), result)
    (step,) = read_sessions(log)[0].steps
    assert step.edits[0].diff == "@@ -7,1 +7,2 @@\n keep\n+new\n@@ -20,2 +21,1 @@\n also\n-old"


def test_files_and_skills_are_taken_out_of_a_prompt(tmp_path):
    said = '<file name="a.txt">\ncone 6\n</file>\n'
    said += '<skill name="fire" location="x">\nHow\n</skill>\n\nNow'
    log = write(tmp_path / "a.jsonl", header(), message(1, "user", said))
    prompt, skill = read_sessions(log)[0].steps
    assert (prompt.text, prompt.attachments[0].text, skill.text) == (
        "/skill:fire Now",
        "cone 6",
        "How",
    )


def test_a_session_folder_from_its_settings_is_searched(tmp_path):
    write(tmp_path / "settings.json", {"sessionDir": str(tmp_path / "logs")})
    roots = all_readers()["pi"].roots(tmp_path, {"PI_CODING_AGENT_DIR": str(tmp_path)})
    assert roots == [tmp_path / "sessions", tmp_path / "logs"]
