import json

from agentsite.readers import all_readers
from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.sessions import read_sessions


def event(name, kind, parent=None, **data):
    return {"id": name, "parentId": parent, "type": kind, "timestamp": 1790000000, "data": data}


def turn(name, parent=None):
    return [
        event(name, "user.message", parent, content=name),
        event(f"{name}!", "assistant.message", name, content="Done", model="m", outputTokens=10),
    ]


def shutdown(name, requests):
    usage = {"inputTokens": 100 * requests, "outputTokens": 10 * requests}
    metrics = {"m": {"requests": {"count": requests}, "usage": usage}}
    return event(name, "session.shutdown", modelMetrics=metrics)


def write(folder, session_id, *events):
    path = folder / session_id / "events.jsonl"
    path.parent.mkdir(exist_ok=True)
    start = event("start", "session.start", sessionId=session_id)
    path.write_text("".join(json.dumps(each) + "\n" for each in (start, *events)))
    return path


def test_the_real_client_is_read_as_it_was_driven(tmp_path):
    """Seven requests, each of 600 fresh, 400 cached and 20 output tokens, over two runs."""
    (log,) = lay_out("copilot", tmp_path).rglob("events.jsonl")
    main, subagent = read_sessions(log)
    assert (tokens(main), tokens(subagent)) == ((3600, 120, 2400, 0), (600, 20, 400, 0))
    statuses = [step.status for step in main.steps if hasattr(step, "status")]
    assert statuses == ["ok", "failed", "ok", "ok", "ok", "declined"]


def test_totals_may_run_on_after_a_resume_or_start_again(tmp_path):
    opening = [*turn("a"), shutdown("x", 1), *turn("b"), *turn("c")]
    for total in (3, 2):
        (session,) = read_sessions(write(tmp_path, "one", *opening, shutdown("y", total)))
        assert tokens(session) == (300, 30, 0, 0)


def test_a_fork_counts_only_what_it_added(tmp_path):
    shared = [*turn("a"), shutdown("x", 1)]
    write(tmp_path, "source", *shared, *turn("b"), shutdown("y", 2))
    note = event("f", "session.info", infoType="fork", message="Forked from source as fork.")
    write(tmp_path, "fork", *shared, note, *turn("c"), shutdown("z", 2))
    source, fork = read_sessions(tmp_path)
    assert (fork.forked_from, fork.forked_at) == (source.key, 2)
    assert (tokens(source), tokens(fork)) == ((200, 20, 0, 0), (100, 10, 0, 0))


def test_what_a_rewind_cut_from_the_log_stays_as_abandoned(tmp_path):
    archive = Rewrites(tmp_path)
    archive.read(write(tmp_path, "one", *turn("a"), *turn("b", "a!")))
    rewind = event("r", "session.info", "a!", infoType="rewind", message="Rewound")
    (session,) = archive.read(write(tmp_path, "one", *turn("a"), rewind, *turn("c", "r")))
    assert [step.text for step in session.steps if step.abandoned] == ["b", "Done"]


def test_titles_in_each_yaml_style(tmp_path):
    log = write(tmp_path, "one", *turn("a"))
    for written in (
        "name: It's: here",
        "name: 'It''s: here'",
        'summary: "It\'s: here"',
        "name: |-\n  It's: here",
    ):
        (log.parent / "workspace.yaml").write_text(f"id: one\n{written}\n")
        assert read_sessions(log)[0].name == "It's: here"


def test_its_own_variable_moves_the_folder(tmp_path):
    roots = all_readers()["copilot"].roots(tmp_path, {"COPILOT_HOME": str(tmp_path / "else")})
    assert roots == [tmp_path / "else" / "session-state"]


def test_input_that_was_never_logged_is_unknown_and_not_zero(home):
    write(home.work, "crashed", *turn("a"))
    write(home.work, "ended", *turn("b"), shutdown("end", 1))
    inputs = {row["id"]: row["tokens"]["input"] for row in home.sessions(".")}
    assert inputs == {"crashed": None, "ended": 100}
