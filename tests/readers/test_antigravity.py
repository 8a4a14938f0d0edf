from pathlib import Path

from tests.support.fixtures import Rewrites, lay_out


def test_an_encrypted_conversation_is_reported_unless_it_has_a_transcript(tmp_path):
    archive = Rewrites(tmp_path)
    archive.read(lay_out("antigravity", tmp_path) / "home")
    reasons = {Path(path).name[-4:]: reason for path, reason in archive.unsupported.items()}
    assert reasons == {"3.pb": "Antigravity encrypts this conversation"}
    assert not archive.problems
