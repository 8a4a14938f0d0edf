import json

from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.sessions import read_sessions


def test_an_edited_thread_keeps_what_it_dropped_and_its_cost(tmp_path):
    (path,) = lay_out("amp", tmp_path).rglob("T-*.json")
    archive = Rewrites(tmp_path)
    (before,) = archive.read(path)
    thread = json.loads(path.read_bytes())
    thread["title"] = "Renamed"
    thread["messages"][-1] = {"messageId": 9, "role": "user", "content": "Cone 7 instead"}
    path.write_text(json.dumps(thread))
    (after,) = archive.read(path)
    *_, dropped, new = after.steps
    assert (dropped.text, dropped.abandoned) == ("It fires at cone 6.", True)
    assert (new.text, new.abandoned) == ("Cone 7 instead", False)
    assert (after.name, tokens(after)) == ("Renamed", tokens(before))


def test_a_fork_counts_only_what_it_added(tmp_path):
    (path,) = lay_out("amp", tmp_path).rglob("T-*.json")
    (alone,) = read_sessions(path)
    thread = json.loads(path.read_bytes())
    thread |= {"id": "T-fork", "created": thread["created"] + 60_000}
    thread["messages"][3:] = [{"messageId": 3, "role": "user", "content": "Cone 7 instead"}]
    path.with_name("T-fork.json").write_text(json.dumps(thread))
    source, fork = read_sessions(path.parent)
    assert [step.text for step in fork.steps] == ["Cone 7 instead"]
    assert (fork.forked_from, tokens(source, fork)) == (source.key, tokens(alone))


def test_a_thread_caught_in_mid_write_loses_nothing(tmp_path):
    (path,) = lay_out("amp", tmp_path).rglob("T-*.json")
    archive = Rewrites(tmp_path)
    (before,) = archive.read(path)
    path.write_bytes(path.read_bytes().replace(b'"v": 9', b'"v": 10')[:1500])
    (after,) = archive.read(path)
    assert (list(after.steps), after.name, after.cwd) == (
        list(before.steps),
        before.name,
        before.cwd,
    )
    assert "cut short" in archive.problems[0].message
