import json

from tests.support.fixtures import Rewrites, lay_out
from tests.support.sessions import read_sessions


def write(path, *patches):
    path.write_text("".join(json.dumps(patch) + "\n" for patch in patches))
    return path


def request(said):
    return {"requestId": said, "message": {"text": said}, "response": []}


def initial(*requests):
    return {"kind": 0, "v": {"creationDate": 1, "sessionId": "one", "requests": requests}}


def test_a_log_started_afresh_doubles_nothing_and_keeps_what_was_undone(tmp_path):
    archive, path = Rewrites(tmp_path), tmp_path / "chat.jsonl"
    archive.read(
        write(path, initial(request("a")), {"kind": 2, "k": ["requests"], "v": [request("b")]})
    )
    (session,) = archive.read(write(path, initial(request("a"), request("c"))))
    assert [(s.text, s.abandoned) for s in session.steps] == [
        ("a", False),
        ("b", True),
        ("c", False),
    ]


def test_a_patch_that_does_not_fit_is_reported_and_the_rest_applied(tmp_path):
    archive, path = Rewrites(tmp_path), tmp_path / "chat.jsonl"
    misfit = {"kind": 1, "k": ["requests", 5, "result"], "v": {}}
    title = {"kind": 1, "k": ["customTitle"], "v": "Kept"}
    (session,) = archive.read(write(path, initial(request("a")), misfit, title))
    assert session.name == "Kept"
    assert "line 2" in archive.problems[0].message


def test_an_exported_chat_is_not_a_second_session(tmp_path):
    (stored,) = lay_out("vscode", tmp_path).rglob("chatSessions/*.json")
    chat = json.loads(stored.read_bytes())
    exported = tmp_path / "chat.json"
    exported.write_text(
        json.dumps({name: chat[name] for name in ("responderUsername", "requests")})
    )
    assert len(read_sessions(exported)) == 1
    assert [session.id for session in read_sessions(exported, stored)] == [stored.stem]
