import json
from pathlib import Path

from tests.support.fixtures import Rewrites, lay_out
from tests.support.sessions import outline


def test_an_encrypted_conversation_is_reported_unless_it_has_a_transcript(tmp_path):
    archive = Rewrites(tmp_path)
    archive.read(lay_out("antigravity", tmp_path) / "home")
    reasons = {Path(path).name[-4:]: reason for path, reason in archive.unsupported.items()}
    assert reasons == {"3.pb": "Antigravity encrypts this conversation"}
    assert not archive.problems


def test_a_reminder_is_shown_once_and_without_its_tag(tmp_path):
    reminder = "This is an <EPHEMERAL_MESSAGE>.\n<EPHEMERAL_MESSAGE>Be brief.</EPHEMERAL_MESSAGE>"
    steps = [("EPHEMERAL_MESSAGE", reminder), ("PLANNER_RESPONSE", "Yes.")] * 2
    (log := tmp_path / "transcript.jsonl").write_text(
        "".join(
            json.dumps({"step_index": n, "source": "SYSTEM", "type": kind, "content": said}) + "\n"
            for n, (kind, said) in enumerate(steps)
        )
    )
    (session,) = Rewrites(tmp_path).read(log)
    assert outline(session) == ["context Ephemeral message Be brief.", "reply Yes.", "reply Yes."]
