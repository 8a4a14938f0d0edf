import json

from agentsite.model import Event, Prompt, ToolCall
from agentsite.readers import all_readers
from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.sessions import read_sessions

HEADER = {"sessionId": "one", "projectHash": "0", "startTime": "2026-06-01T09:00:00Z"}


def user(own_id, *texts, **more):
    return {"id": own_id, "type": "user", "content": [{"text": text} for text in texts]} | more


def model(own_id, text, **more):
    counts = {"input": 100, "cached": 40, "output": 5, "thoughts": 2}
    return {"id": own_id, "type": "gemini", "content": text, "model": "m", "tokens": counts} | more


def replayed(own_id, text):
    return {"id": own_id, "type": "gemini", "content": [{"text": text}]}


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read(tmp_path, *records):
    (session,) = read_sessions(write(tmp_path / "chat.jsonl", HEADER, *records))
    return session


def one_call(tmp_path, name, args, response, **more):
    result = [{"functionResponse": {"id": "c", "response": response}}]
    call = {"id": "c", "name": name, "args": args, "status": "success", "result": result} | more
    (step,) = read(tmp_path, model("a", "", toolCalls=[call])).steps
    return step


def test_history_logged_anew_on_compaction_is_shown_once(tmp_path):
    session = read(
        tmp_path,
        *(user("1", "go on"), model("2", "Done.")),
        user("3", "<state_snapshot>So far</state_snapshot>"),
        replayed("4", "Got it. Thanks for the additional context!"),
        *(user("5", "go on"), replayed("6", "Done."), {"$patch": {"removeIds": ["1", "2"]}}),
        *(user("7", "go on"), model("8", "Done.")),
    )
    assert [step.text for step in session.steps] == ["go on", "Done.", "So far", "go on", "Done."]
    assert not any(step.abandoned for step in session.steps)
    assert tokens(session) == (120, 14, 80, 0)


def test_a_prompt_typed_again_counts_even_without_an_answer(tmp_path):
    session = read(tmp_path, user("1", "go"), user("2", "go"), {"$set": HEADER}, user("3", "go"))
    assert [step.text for step in session.steps] == ["go"] * 3


def test_a_rewound_turn_is_kept_and_billed(tmp_path):
    first = [user("1", "one"), model("2", "A")]
    session = read(
        tmp_path,
        *(*first, user("3", "two"), model("4", "B"), {"$rewindTo": "3"}),
        *({"$set": {"messages": first}}, user("5", "three")),
    )
    assert [step.text for step in session.steps if step.abandoned] == ["two", "B"]
    assert (len(session.steps), len(session.requests)) == (5, 2)


def test_what_the_client_adds_to_a_prompt_is_set_apart(tmp_path):
    files = ["\n--- Content from referenced files ---", "\nContent from @a.txt:\n", "cone 6"]
    ran = "I ran the following shell command:\n```sh\nls\n```\n\n"
    ran += "This produced the following result:\n```\na.txt\n```"
    session = read(
        tmp_path, user("1", ran), user("2", "read @a.txt", *files, "\n--- End of content ---")
    )
    shell, prompt = session.steps
    assert shell == Event("shell", "ls", "a.txt")
    assert isinstance(prompt, Prompt)
    assert prompt.text == "read @a.txt"
    assert [(each.name, each.text) for each in prompt.attachments] == [("a.txt", "cone 6")]


def test_a_commands_own_error_lines_stay_in_its_output(tmp_path):
    said = "Output: built\nError: no disk\nExit Code: 3\nProcess Group PGID: 9"
    call = one_call(tmp_path, "run_shell_command", {"command": "make"}, {"output": said})
    assert (call.output, call.exit_code, call.status) == ("built\nError: no disk", 3, "failed")


def test_answers_are_joined_to_their_questions(tmp_path):
    asked = {"questions": [{"question": "Which?", "options": [{"label": "Red"}]}]}
    call = one_call(tmp_path, "ask_user", asked, {"output": '{"answers":{"0":"Red"}}'})
    assert [(each.text, each.answer) for each in call.questions] == [("Which?", "Red")]


def test_a_start_without_a_conversation_is_no_session(tmp_path):
    log = write(tmp_path / "a.jsonl", HEADER, user("1", "<session_context>x</session_context>"))
    assert read_sessions(log) == []


def test_an_old_document_and_the_log_that_took_over_are_one_session(tmp_path):
    (document,) = lay_out("gemini", tmp_path).rglob("session-*.json")
    archive = Rewrites(tmp_path)
    (before,) = archive.read(document)
    assert before.cwd == "/work/kiln"
    statuses = [step.status for step in before.steps if isinstance(step, ToolCall)]
    assert statuses == ["ok", "failed", "declined"]
    header = json.loads(document.read_bytes())
    messages = header.pop("messages")
    write(document.with_suffix(".jsonl"), header, *messages, user("new", "Go on"))
    (after,) = archive.read(document.parent)
    assert list(after.steps) == [*before.steps, Prompt("Go on")]
    assert tokens(after) == tokens(before) == (600, 25, 300, 0)


def test_the_override_replaces_the_home_folder(tmp_path):
    roots = all_readers()["gemini"].roots(tmp_path, {"GEMINI_CLI_HOME": str(tmp_path / "x")})
    assert roots == [tmp_path / "x" / ".gemini" / "tmp"]
