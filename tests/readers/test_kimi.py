import json
import shutil

import pytest

from agentsite.model import Prompt, ToolCall
from tests.support.fixtures import lay_out, tokens
from tests.support.sessions import read_sessions


@pytest.fixture
def kimi_home(tmp_path):
    return lay_out("kimi", tmp_path) / "home"


def append(log, *records):
    with log.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def prompts(session):
    return [(step.text, step.abandoned) for step in session.steps if type(step) is Prompt]


@pytest.mark.parametrize(("folder", "requests"), [(".kimi", 8), (".kimi-code", 7)])
def test_the_real_clients_are_read_as_they_were_driven(kimi_home, folder, requests):
    """Each request was of 600 fresh, 400 cached and 20 output tokens."""
    main, subagent = read_sessions(kimi_home / folder)
    assert tokens(main, subagent) == (600 * requests, 20 * requests, 400 * requests, 0)
    assert prompts(main) == [("Fire the glaze at cone 6", False), ("Now remove the notes", False)]
    assert main.project == "kiln"


def test_a_subagent_without_its_own_log_is_read_from_its_parents(kimi_home):
    _, from_own_log = read_sessions(kimi_home / ".kimi")
    shutil.rmtree(next(kimi_home.rglob("subagents")))
    _, inline = read_sessions(kimi_home / ".kimi")
    assert (inline.key, tokens(inline)) == (from_own_log.key, tokens(from_own_log))
    assert prompts(inline) == prompts(from_own_log)


def test_a_fork_repeats_neither_history_nor_subagents(kimi_home):
    before = read_sessions(kimi_home / ".kimi")
    source = next(kimi_home.rglob("subagents")).parent
    fork = shutil.copytree(source, source.with_name("0" * 36), ignore=lambda *_: ["subagents"])
    (fork / "state.json").write_text('{"custom_title": "Fork: Glaze"}')
    begin = {"type": "TurnBegin", "payload": {"user_input": "Try cone 7"}}
    append(fork / "wire.jsonl", {"timestamp": 1800000000, "message": begin})
    after = read_sessions(kimi_home / ".kimi")
    (forked,) = [session for session in after if session.forked_from]
    assert prompts(forked) == [("Try cone 7", False)]
    assert (len(after), tokens(*after)) == (3, tokens(*before))


def test_undo_declines_and_stored_images(kimi_home):
    log = next(kimi_home.rglob("main/wire.jsonl"))
    (log.parent / "blobs").mkdir()
    (log.parent / "blobs" / "ab12").write_bytes(b"picture")
    urls = ("blobref:image/png;ab12", "blobref:image/png;../../../state.json")
    images = [{"type": "image_url", "imageUrl": {"url": url}} for url in urls]
    call = {"type": "tool.call", "toolCallId": "x", "name": "Bash", "args": {"command": "rm *"}}
    answer = {"decision": "rejected", "feedback": "Too much"}
    append(
        log,
        {"type": "context.undo", "count": 1},
        {"type": "turn.prompt", "input": [{"type": "text", "text": "Look"}, *images]},
        {"type": "context.append_loop_event", "event": call},
        {"type": "permission.record_approval_result", "toolCallId": "x", "result": answer},
    )
    main, _ = read_sessions(kimi_home / ".kimi-code")
    assert [abandoned for _, abandoned in prompts(main)] == [False, True, False]
    *_, prompt, declined = main.steps
    assert [image.data for image in prompt.attachments] == [b"picture", b""]
    assert type(declined) is ToolCall
    assert (declined.status, declined.feedback) == ("declined", "Too much")
