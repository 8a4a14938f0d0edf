"""Claude Code's forks, copies and subagents."""

import json

import pytest

from tests.support.logs import ClaudeLog, session_id
from tests.support.sessions import outline, read_sessions


@pytest.fixture
def read(tmp_path):
    def read(*logs):
        for log in logs:
            log.write(tmp_path)
        return {session.id: session for session in read_sessions(tmp_path)}

    return read


def sdk_fork(source, name):
    fork = source.fork(name)
    renamed = {record["uuid"]: session_id(name + record["uuid"]) for record in fork.records}
    for record in fork.records:
        record["forkedFrom"] = {"sessionId": source.id, "messageUuid": record["uuid"]}
        record["uuid"], record["parentUuid"] = (
            renamed[record["uuid"]],
            renamed.get(record["parentUuid"]),
        )
    fork.leaf = fork.records[-1]["uuid"]
    return fork


def replay(source, name):
    """Old releases resumed into a new file, and kept the old session id on the copies."""
    fork = source.fork(name)
    fork.records = list(source.records)
    return fork


@pytest.mark.parametrize("name", ["a", "b", "c"])
@pytest.mark.parametrize(
    "copy", [ClaudeLog.fork, sdk_fork, replay, lambda log, name: log.fork(name, sessionKind="bg")]
)
def test_copied_history_belongs_to_its_source(read, copy, name):
    source = ClaudeLog("source").turn("Shared")
    fork = copy(source, name)
    source.turn("Source goes on")
    fork.now = source.now
    sessions = read(source, fork.turn("Fork goes on"))
    original, forked = sessions[source.id], sessions[fork.id]
    assert outline(forked) == ["prompt Fork goes on", "reply Done."]
    assert (forked.forked_from, forked.forked_at) == (original.key, 2)
    assert (len(original.steps), len(original.requests), len(forked.requests)) == (4, 2, 1)


def test_a_fork_of_a_fork(read):
    first = ClaudeLog("first").turn("One")
    second = sdk_fork(first, "second").turn("Two")
    third = sdk_fork(second, "third").turn("Three")
    sessions = read(first, second.turn("Later"), third)
    assert [len(sessions[log.id].requests) for log in (first, second, third)] == [1, 2, 1]
    assert sessions[third.id].forked_from == sessions[second.id].key


def test_a_copy_that_starts_at_a_compaction_is_found(read):
    source = ClaudeLog("source").turn("Early").turn("Kept")
    fork = source.fork("fork")
    del fork.records[:2]
    assert outline(read(source, fork.turn("New"))[fork.id]) == ["prompt New", "reply Done."]


def test_forks_of_a_missing_source_keep_its_history_once(read):
    source = ClaudeLog("source").turn("Shared")
    sessions = read(sdk_fork(source, "a").turn("A"), sdk_fork(source, "b").turn("B"))
    assert sorted(len(session.requests) for session in sessions.values()) == [1, 2]
    assert sum(outline(session).count("prompt Shared") for session in sessions.values()) == 1


def test_a_side_question_does_not_count_its_parents_messages_again(read):
    parent = ClaudeLog().turn("Go")
    aside = parent.subagent("aside")
    aside.add("assistant", message=parent.records[1]["message"], requestId="req_other")
    child = read(parent, aside.turn("By the way"))["agent-aside"]
    assert (outline(child), len(child.requests)) == (["prompt By the way", "reply Done."], 1)


def by_meta(parent, child, home):
    meta = child.write(home).with_suffix(".meta.json")
    meta.write_text(json.dumps({"toolUseId": parent.last_call}))
    parent.result("Found")


LINKS = {
    "meta": by_meta,
    "details": lambda parent, child, home: parent.result("Found", toolUseResult={"agentId": "a1"}),
    "text": lambda parent, child, home: parent.result("Found\nagentId: a1 (for resuming)"),
    "progress": lambda parent, child, home: parent.add(
        "progress",
        data={"type": "agent_progress", "agentId": "a1"},
        parentToolUseID=parent.last_call,
    ),
    "notification": lambda parent, child, home: parent.prompt(
        f"<task-notification><task-id>a1</task-id><tool-use-id>{parent.last_call}</tool-use-id>"
        "</task-notification>"
    ),
}


@pytest.mark.parametrize("link", LINKS)
def test_a_subagent_is_joined_to_its_call(read, tmp_path, link):
    parent = ClaudeLog().prompt("Go").call("Agent", {"prompt": "Look", "subagent_type": "Explore"})
    child = parent.subagent("a1").turn("Other words")
    LINKS[link](parent, child, tmp_path)
    main, subagent = read(parent, child).values()
    assert main.steps[1].subagents == [subagent.key]
    assert (subagent.parent_id, subagent.role, subagent.steps[0].human) == (
        parent.id,
        "Explore",
        False,
    )
    assert subagent.resume == ["claude", "--resume", parent.id]


@pytest.mark.parametrize("layout", ["folder", "flat", "inline"])
def test_every_layout_of_subagent(read, tmp_path, layout):
    parent = ClaudeLog().prompt("Go").call("Task", {"prompt": "Look"})
    child = parent.subagent("a1").turn("Look", "Seen")
    if layout == "inline":
        parent.records += [record | {"agentId": None} for record in child.records]
    elif layout == "flat":
        child.write_to(parent.write(tmp_path).with_name("agent-a1.jsonl"))
    else:
        child.write(tmp_path)
    main, subagent = read(parent.result("Seen")).values()
    assert outline(subagent) == ["prompt Look", "reply Seen"]
    assert (main.steps[1].subagents, len(main.steps), len(main.requests)) == ([subagent.key], 2, 1)


def test_nested_subagents_and_a_loop_among_them(read):
    parent = ClaudeLog().prompt("Go").call("Agent", {}).result("", toolUseResult={"agentId": "z"})
    outer = parent.subagent("z").call("Agent", {}).result("", toolUseResult={"agentId": "a"})
    loops = [
        parent.subagent(own).call("Agent", {}).result("", toolUseResult={"agentId": other})
        for own, other in ("xy", "yx")
    ]
    sessions = read(parent, outer, parent.subagent("a").turn("Inner"), *loops)
    assert sessions["agent-a"].parent_id == "agent-z"
    assert parent.id in {sessions["agent-x"].parent_id, sessions["agent-y"].parent_id}
    assert list(sessions).index("agent-z") < list(sessions).index("agent-a")


def test_one_agent_id_under_two_parents_is_two_subagents(tmp_path):
    for name in "ab":
        ClaudeLog(name).turn("Go").subagent("same").turn(name).write(tmp_path)
    assert sorted(outline(each)[0] for each in read_sessions(tmp_path)) == ["prompt a", "prompt b"]


def test_a_summary_in_another_file_is_the_title(read):
    titled = ClaudeLog("titled").turn("Go")
    holder = ClaudeLog("holder").raw({"type": "summary", "summary": "Old", "leafUuid": titled.leaf})
    assert {key: each.name for key, each in read(titled, holder).items()} == {titled.id: "Old"}


def test_renamed_copies_are_told_apart_by_content(tmp_path):
    for name in "ab":
        ClaudeLog(name).turn(name).write_to(tmp_path / name / "session.jsonl")
    ClaudeLog("a").turn("a").write_to(tmp_path / "copy (1).JSONL")
    assert {each.id: len(each.steps) for each in read_sessions(tmp_path)} == {
        session_id("a"): 2,
        session_id("b"): 2,
    }


def test_a_log_named_alone_brings_its_own_subagents(tmp_path):
    parent = ClaudeLog().turn("Go")
    path = parent.write(tmp_path)
    parent.subagent("nested").turn("Look").write(tmp_path)
    parent.subagent("flat").turn("Look").write_to(path.with_name("agent-flat.jsonl"))
    ClaudeLog("other").subagent("theirs").turn("Look").write_to(
        path.with_name("agent-theirs.jsonl")
    )
    assert {each.id for each in read_sessions(path)} == {parent.id, "agent-nested", "agent-flat"}
