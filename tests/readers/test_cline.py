import json
import random

from agentsite.readers.cline.markup import parameters, pieces
from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.rewriting import by_id, change_json, said

TASK = "1780000000000"


def task_folder(agent, tmp_path):
    home = lay_out(agent, tmp_path) / "home"
    return home, sorted(home.rglob("ui_messages.json"))[0].parent


def test_a_restored_checkpoint_is_abandoned_and_billed_once(tmp_path):
    home, task = task_folder("cline", tmp_path)
    archive = Rewrites(tmp_path)
    before = tokens(by_id(archive.read(home), TASK))
    deleted = {"tokensIn": 18, "tokensOut": 2, "cacheReads": 1090, "cacheWrites": 30}
    rows = [
        {"ts": 1780000060000, "say": "deleted_api_reqs", "text": json.dumps(deleted)},
        {
            "ts": 1780000070000,
            "say": "api_req_started",
            "text": '{"tokensIn": 7, "tokensOut": 1}',
            "conversationHistoryIndex": 7,
        },
    ]
    messages = [
        {"role": "user", "content": "<feedback>And the figs?</feedback>"},
        {"role": "assistant", "content": "In April."},
    ]
    change_json(task / "ui_messages.json", lambda old: old[:-2] + rows)
    change_json(task / "api_conversation_history.json", lambda old: old[:-2] + messages)
    session = by_id(archive.read(home), TASK)
    assert said(session)[-4:] == ["~And the plums?", "~Plums are", "And the figs?", "In April."]
    assert tokens(session) == (before[0] + 7, before[1] + 1, *before[2:])


def test_the_panel_alone_gives_the_conversation_and_its_tokens(tmp_path):
    home, task = task_folder("cline", tmp_path)
    (task / "api_conversation_history.json").unlink()
    session = by_id(Rewrites(tmp_path).read(home), TASK)
    assert said(session) == [
        "Prune in March",
        "I will change the month.",
        "Pruning is in March.",
        "And the plums?",
    ]
    assert tokens(session) == (70, 157, 4040, 1120)


def test_roo_code_keeps_what_it_condensed_away(tmp_path):
    _, task = task_folder("roo", tmp_path)
    (session,) = Rewrites(tmp_path).read(task)
    assert said(session) == [
        "Map the rows",
        "There are two rows.",
        "Now the hedges",
        "The hedges are mapped.",
    ]


def test_a_written_file_may_hold_the_tags_of_tools():
    content = "<content>x</content>\n<read_file><path>other</path></read_file>"
    reply = f"<write_to_file><path>a</path><content>\n{content}\n</content></write_to_file>"
    ((name, inside),) = [piece for piece in pieces(reply) if piece[0]]
    assert (name, parameters(inside)) == ("write_to_file", {"path": "a", "content": content})


def test_splitting_a_reply_loses_nothing():
    chance = random.Random(8)
    parts = ["<read_file>", "</read_file>", "<thinking>", "</thinking>", "<path>", "é", "<", "\n"]
    for _ in range(500):
        reply = "".join(chance.choices(parts, k=chance.randrange(12)))
        joined = (
            f"<{name}>{inside}</{name}>" if name else inside for name, inside in pieces(reply)
        )
        assert "".join(joined) == reply


def test_a_native_call_may_be_answered_in_plain_text(tmp_path):
    calls = [
        {"type": "tool_use", "id": "a", "name": "list_files", "input": {"path": "src"}},
        {"type": "tool_use", "id": "b", "name": "write_to_file", "input": {"absolutePath": "/x"}},
    ]
    messages = [
        {"role": "assistant", "content": calls},
        {"role": "user", "content": "[write_to_file for '/x'] Result:\nSaved."},
    ]
    (log := tmp_path / "api_conversation_history.json").write_text(json.dumps(messages))
    (session,) = Rewrites(tmp_path).read(log)
    found = [(call.target, call.status, call.output) for call in session.steps]
    assert found == [("src", "pending", ""), ("/x", "ok", "Saved.")]


def test_the_panel_alone_gives_the_results_that_the_next_request_sent(tmp_path):
    sent = (
        "[read_file for 'a.txt'] Result:\n1 | pear\n\n"
        "[execute_command for 'make'] Result:\nCommand failed with exit code 2.\n\n"
        "<environment_details>\nNoon\n</environment_details>"
    )
    rows = [
        {"say": "task", "text": "Build it"},
        {"say": "api_req_started", "text": "{}"},
        {"say": "tool", "text": '{"tool": "readFile", "path": "a.txt"}'},
        {"ask": "command", "text": "make"},
        {"say": "api_req_started", "text": json.dumps({"request": sent})},
    ]
    (log := tmp_path / "ui_messages.json").write_text(json.dumps(rows))
    (session,) = Rewrites(tmp_path).read(log)
    _, read, ran = session.steps
    assert (read.status, read.output, read.first_line) == ("ok", "pear", 1)
    assert (ran.status, ran.exit_code, "Noon" in ran.output) == ("failed", 2, False)
