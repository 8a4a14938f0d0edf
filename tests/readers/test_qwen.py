import json

from agentsite.model import Event
from tests.support.fixtures import lay_out, tokens
from tests.support.sessions import read_sessions


def record(uuid, parent, kind, text="", **more):
    envelope = {"uuid": uuid, "parentUuid": parent, "sessionId": "one", "type": kind}
    return envelope | ({"message": {"parts": [{"text": text}]}} if text else {}) | more


def system(uuid, parent, subtype, **payload):
    return record(uuid, parent, "system", subtype=subtype, systemPayload=payload)


def read(tmp_path, *records):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    (session,) = read_sessions(tmp_path / "a.jsonl")
    return session


def test_telemetry_adds_only_the_requests_that_gave_no_reply(tmp_path):
    def response(prompt):
        counts = {"input_token_count": prompt, "total_token_count": prompt + 9}
        return {"event.name": "qwen-code.api_response", "model": "m"} | counts

    usage = {"promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 109}
    session = read(
        tmp_path,
        record("1", None, "user", "Hello"),
        system("2", "1", "ui_telemetry", uiEvent=response(100)),
        record("3", "2", "assistant", "Hi", usageMetadata=usage),
        system("4", "3", "ui_telemetry", uiEvent=response(30)),
    )
    assert tokens(session) == (130, 18, 0, 0)
    assert [(each.model, each.context) for each in session.requests] == [("m", 100), ("m", None)]


def test_a_rewind_abandons_its_branch_but_a_late_title_does_not(tmp_path):
    session = read(
        tmp_path,
        record("1", None, "user", "one"),
        record("2", "1", "user", "two"),
        system("3", "1", "rewind"),
        record("4", "3", "user", "three"),
        system("5", None, "custom_title", customTitle="Named"),
    )
    assert [step.abandoned for step in session.steps] == [False, True, False]
    assert session.name == "Named"


def test_commands_and_notifications_are_not_prompts(tmp_path):
    shown = [{"text": "Cleared"}]
    session = read(
        tmp_path,
        system("1", None, "slash_command", phase="invocation", rawCommand="/x"),
        system(
            "2", "1", "slash_command", phase="result", rawCommand="/x", outputHistoryItems=shown
        ),
        record("3", "2", "user", "Built", subtype="notification"),
    )
    assert list(session.steps) == [
        Event("command", "/x", "Cleared"),
        Event("notification", "notification", "Built"),
    ]


def test_a_fork_whose_source_is_gone_keeps_the_history(tmp_path):
    folder = lay_out("qwen", tmp_path)
    whole = tokens(*read_sessions(folder))
    for log in folder.rglob("chats/*.jsonl"):
        if "forkedFrom" not in log.read_text():
            log.unlink()
    sessions = read_sessions(folder)
    assert (len(sessions), tokens(*sessions)) == (2, whole)


def test_the_first_releases_wrote_geminis_documents(tmp_path):
    (document,) = lay_out("gemini", tmp_path).rglob("session-*.json")
    document.write_text(document.read_text().replace('"type": "gemini"', '"type": "qwen"'))
    (session,) = read_sessions(document)
    assert (session.agent, session.resume[0], tokens(session)) == (
        "qwen",
        "qwen",
        (600, 25, 300, 0),
    )
