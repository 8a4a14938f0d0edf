import json
import tempfile
import zipfile

import pytest

from agentsite.readers.common import exports
from tests.support.fixtures import Rewrites, lay_out
from tests.support.sessions import read_sessions


def chatgpt_chat(*texts, title="Old"):
    nodes = {
        said: {
            "id": said,
            "parent": texts[place - 1] if place else None,
            "message": {"author": {"role": "user"}, "content": {"parts": [said]}},
        }
        for place, said in enumerate(texts)
    }
    times = {"create_time": 1790000000, "update_time": 1790000000 + len(texts)}
    return {"id": "one", "title": title, "mapping": nodes, "current_node": texts[-1], **times}


def claude_chat(*texts, title="Old"):
    messages = [{"uuid": str(n), "sender": "human", "text": said} for n, said in enumerate(texts)]
    updated = 1790000000 + len(texts)
    return {"uuid": "one", "name": title, "updated_at": updated, "chat_messages": messages}


def zipped(path, *chats, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("export/conversations.json", json.dumps(chats))
    return path


@pytest.mark.parametrize("chat", [chatgpt_chat, claude_chat])
@pytest.mark.parametrize("order", [1, -1])
def test_the_newer_export_wins_in_either_order_and_nothing_doubles(tmp_path, chat, order):
    older = zipped(tmp_path / "a.zip", chat("First"))
    newer = zipped(tmp_path / "b.zip", chat("First", "Second", title="New"))
    archive = Rewrites(tmp_path)
    for path in [older, newer][::order]:
        (session,) = archive.read(path)
    assert session.name == "New"
    assert [(s.text, s.abandoned) for s in session.steps] == [("First", False), ("Second", False)]


def test_a_conversation_blanked_in_a_later_export_keeps_its_text(tmp_path):
    archive = Rewrites(tmp_path)
    archive.read(zipped(tmp_path / "a.zip", claude_chat("First")))
    (session,) = archive.read(zipped(tmp_path / "b.zip", claude_chat("", title="")))
    assert (session.name, session.steps[0].text) == ("Old", "First")


def test_an_imported_zip_outlives_its_file_with_its_images(home, tmp_path):
    export = lay_out("chatgpt", tmp_path / "in") / "files" / "export.zip"
    assert "2 new" in home.run("import", export).stdout
    assert "2 already there" in home.run("import", export).stdout
    export.unlink()
    home.run("build", "--strict")
    assert len(list(home.site.glob("sessions/chatgpt-*.html"))) == 2
    assert len(list(home.site.glob("media/*.png"))) == 1


def test_reading_leaves_no_temporary_file(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert read_sessions(zipped(tmp_path / "a.zip", claude_chat("First")))
    assert not list(scratch.iterdir())


def test_a_cut_list_gives_its_whole_conversations_and_a_problem(tmp_path):
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps([claude_chat("First"), claude_chat("x") | {"uuid": "two"}])[:-9])
    archive = Rewrites(tmp_path)
    assert [session.id for session in archive.read(path)] == ["one"]
    assert "cut short" in archive.problems[0].message


def test_a_zip_that_cannot_be_read_says_why(tmp_path):
    cut = zipped(tmp_path / "cut.zip", claude_chat("First"))
    cut.write_bytes(cut.read_bytes()[:-30])
    odd = zipped(tmp_path / "odd.zip", claude_chat("First"), method=zipfile.ZIP_BZIP2)
    for path, reason in ((cut, "cut short"), (odd, "compression")):
        archive = Rewrites(tmp_path)
        assert not archive.read(path)
        assert reason in archive.problems[0].message


def test_limits(tmp_path, monkeypatch):
    export = lay_out("chatgpt", tmp_path) / "files" / "export.zip"
    monkeypatch.setattr(exports, "ATTACHMENT_LIMIT", 10)
    image, _ = read_sessions(export)[0].steps[1].attachments
    assert (image.name, image.data) == ("tile.png", b"")
    monkeypatch.setattr(exports, "UNPACKED_LIMIT", 10)
    archive = Rewrites(tmp_path)
    assert not archive.read(export)
    assert "unpacked" in archive.unsupported[str(export)]


def test_a_link_beside_an_unpacked_export_is_not_followed(tmp_path):
    folder = lay_out("chatgpt", tmp_path) / "files" / "unpacked"
    (image,) = folder.rglob("*.png")
    try:
        image.symlink_to(image.rename(tmp_path / "private.png"))
    except OSError:
        pytest.skip("no symbolic links here")
    (session,) = read_sessions(folder)
    assert session.steps[1].attachments[0].data == b""


def test_an_attachment_that_cannot_be_unpacked_does_not_cost_the_conversation(tmp_path):
    export = lay_out("chatgpt", tmp_path / "in") / "files" / "export.zip"
    with zipfile.ZipFile(export) as old, zipfile.ZipFile(odd := tmp_path / "odd.zip", "w") as new:
        for name in old.namelist():
            method = zipfile.ZIP_STORED if name.endswith(".json") else zipfile.ZIP_BZIP2
            new.writestr(name, old.read(name), method)
    assert [len(each.steps) for each in read_sessions(odd)] == [
        len(each.steps) for each in read_sessions(export)
    ]
