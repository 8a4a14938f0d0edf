"""Codex rollouts, old and new."""

import json
import sqlite3
from contextlib import closing

import pytest

from agentsite import zstd
from agentsite.model import FileEdit
from tests.support.logs import CodexLog
from tests.support.sessions import outline, read_sessions


@pytest.fixture
def read(tmp_path):
    def read(*logs):
        for log in logs:
            log.write(tmp_path)
        sessions = read_sessions(tmp_path)
        assert not any(session.problems for session in sessions)
        return sessions[0] if len(sessions) == 1 else sessions

    return read


def tokens(session):
    return [(each.input, each.cache_read, each.output) for each in session.requests]


def test_what_is_logged_twice_is_shown_once_and_real_repeats_stay(read):
    log = CodexLog().turn("again").prompt("again").event("agent_reasoning", text="Hm")
    log.item("reasoning", summary=[{"text": "Hm"}], encrypted_content="gAAAAA").reply("Done.")
    assert outline(read(log)) == [
        "prompt again", "reply Done.", "prompt again", "thinking Hm", "reply Done.",
    ]  # fmt: skip


def test_paginated_logs_and_logs_of_events_alone(read):
    log = CodexLog().start().user("Item")
    log.event("item_completed", item={"type": "UserMessage", "content": [{"text": "Item"}]})
    log.start().event("user_message", message="Event").event("agent_message", message="Answer")
    assert outline(read(log)) == ["prompt Item", "prompt Event", "reply Answer"]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (["<environment_context>e</environment_context>\nReal"],
         ["context Environment e", "prompt Real"]),
        (["# AGENTS.md for /a\n\n<INSTRUCTIONS>i</INSTRUCTIONS>", "Real"],
         ["context AGENTS.md for /a i", "prompt Real"]),
        (["<new_wrapper>n</new_wrapper>"], ["context New wrapper n"]),
        (["<div>markup</div>"], ["prompt <div>markup</div>"]),
        (["# Open tabs\n## My request for Codex:\nReal"],
         ["context Context from the editor # Open tabs", "prompt Real"]),
        (["<user_shell_command><command>ls</command><result>Exit code: 0\nOutput:\na</result>"
          "</user_shell_command>"], ["shell ls a"]),
        (['<subagent_notification>{"status":{"completed":"ok"}}</subagent_notification>'],
         ["notification Subagent completed ok"]),
    ],
)  # fmt: skip
def test_injected_text(read, blocks, expected):
    assert outline(read(CodexLog().start().user(*blocks))) == expected


def test_developer_messages_show_once_and_without_the_stock_instructions(read):
    texts = [
        "<permissions instructions>\nNo network.\n</permissions instructions>",
        "<collaboration_mode>Default</collaboration_mode>",
        "Deploys are frozen today.",
        'Approved command prefix saved:\n- ["make", "all"]',
    ]
    log = CodexLog().prompt("Go")
    for text in [*texts, *texts, "<turn_aborted>Stopped.</turn_aborted>"]:
        log.item("message", role="developer", content=[{"type": "input_text", "text": text}])
    assert outline(read(log.event("turn_aborted"))) == [
        "prompt Go",
        "context Instructions Deploys are frozen today.",
        "notice Approved command prefix saved make all",
        "interruption",
    ]


def test_an_event_confirms_a_prompt_that_looks_injected(read):
    assert (
        outline(read(CodexLog().prompt("<my_task>x</my_task>")))[-1]
        == "prompt <my_task>x</my_task>"
    )


def test_outcomes_of_calls(read):
    log = CodexLog().prompt("Go").shell("a", "fine").shell("b", "boom", exit_code=2)
    old_output = json.dumps({"output": "old", "metadata": {"exit_code": 1}})
    log.call("shell", {"command": ["bash", "-lc", "c | d"]}).result(old_output)
    log.call("exec_command", {"cmd": "e"}).result("exec command rejected by user")
    log.call("exec_command", {"cmd": "f"})
    log.event(
        "item_completed",
        item={"type": "CommandExecution", "id": log.last_call, "status": "declined"},
    )
    log.result("no").item("web_search_call", action={"type": "search", "query": "g"})
    session = read(log.call("exec_command", {"cmd": "h"}).event("turn_aborted"))
    assert outline(session)[1:] == [
        "shell a ok", "shell b failed", "shell c | d failed", "shell e declined",
        "shell f declined", "web g unrecorded", "shell h interrupted", "interruption",
    ]  # fmt: skip
    assert [(step.output, step.exit_code) for step in list(session.steps)[2:4]] == [
        ("boom", 2),
        ("old", 1),
    ]
    assert session.ending == "interrupted"


def test_a_late_exit_code_belongs_to_the_command(read):
    log = CodexLog().prompt("Go").call("exec_command", {"cmd": "make"})
    log.result("Process running with session ID 7\nOutput:\nstart")
    log.call("write_stdin", {"session_id": 7, "chars": ""})
    _, command, poll = read(log.result("Process exited with code 2\nOutput:\nerror")).steps
    assert (command.status, command.exit_code, command.output) == ("failed", 2, "start\nerror")
    assert (poll.status, poll.polling, poll.target) == ("ok", True, "make")


def test_patches(read):
    patch = (
        "*** Begin Patch\n*** Add File: new.py\n+one\n*** Update File: a.py\n*** Move to: b.py\n"
        "@@ def f\n-x\n+y\n*** Delete File: old.py\n*** End Patch\n"
    )
    log = CodexLog().prompt("Go").call("apply_patch", patch).result("Success.")
    log.call("apply_patch", patch).result("apply_patch verification failed: no such lines")
    _, applied, failed = read(log).steps
    assert applied.edits == [
        FileEdit("new.py", "create", "@@ -0,0 +1,1 @@\n+one"),
        FileEdit("a.py", "update", "@@ def f\n-x\n+y", "b.py"),
        FileEdit("old.py", "delete"),
    ]
    assert (applied.status, failed.status) == ("ok", "failed")


def test_code_mode_scripts(read):
    log = CodexLog().prompt("Go").call("exec", 'await tools.exec_command({cmd: "echo \\"a\\""})')
    log.result([{"text": "Script completed\nWall time 0.1 seconds\nOutput:\n"}, {"text": "a"}])
    log.call("exec", "await tools.apply_patch(patch)")
    changes = {"/a": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-x\n+y\n"}}
    session = read(log.event("patch_apply_end", call_id="exec-1", changes=changes).result("{}"))
    assert outline(session)[1:] == ['shell echo "a" ok', "edit /a ok"]
    assert session.steps[1].output == "a"


def test_token_counts(read):
    log = CodexLog().prompt("Go").tokens(1000, 800, 90).event("token_count", info=None)
    log.raw(log.records[-2]).tokens(0, 0, 0)
    log.event("token_count", info={"total_token_usage": {**log.totals, "input_tokens": 1050}})
    assert tokens(read(log)) == [(200, 800, 90), (50, 0, 0)]


def test_usage_records_win_within_their_own_turn(read):
    log = CodexLog().turn("Old").prompt("New").tokens()
    log.event("thread_settings_applied", thread_settings={"service_tier": "priority"})
    for _ in range(2):
        log.add("token_usage_record", {"response_id": "r", "usage": {"input_tokens": 7}})
    session = read(log.reply("Done"))
    assert tokens(session) == [(60, 40, 10), (7, 0, 0)]
    assert [(each.model, each.fast) for each in session.requests] == [
        ("gpt-5.4", False),
        ("gpt-5.4", True),
    ]


def test_a_fork_by_copy(read):
    parent = CodexLog("parent").turn("Shared")
    fork = CodexLog("fork", forked_from_id=parent.id).copy_history(parent).turn("Own")
    original, forked = read(parent.turn("Later"), fork)
    assert (outline(forked), len(forked.requests)) == (["prompt Own", "reply Done."], 1)
    assert (forked.forked_from, forked.forked_at) == (original.key, 2)


def test_a_fork_from_before_turns_had_ids(read):
    def turn(log, text):
        return (
            log.user(text)
            .item("message", role="assistant", content=[{"text": "Re " + text}])
            .tokens()
        )

    parent = turn(CodexLog("parent"), "Shared")
    fork = CodexLog("fork", forked_from_id=parent.id).copy_history(parent)
    _, forked = read(parent, turn(fork, "Own"))
    assert (outline(forked), len(forked.requests)) == (["prompt Own", "reply Re Own"], 1)


def test_forks_of_a_missing_parent_keep_its_history_once_and_say_so(read):
    parent = CodexLog("parent").turn("Shared")
    forks = [
        CodexLog(name, forked_from_id=parent.id).copy_history(parent).turn(name) for name in "ab"
    ]
    first, second = read(*forks)
    assert (len(first.requests), len(second.requests)) == (2, 1)
    assert outline(first)[-1].startswith("notice Uncertain totals")


def test_a_subagent_skips_what_lies_before_its_start_ordinal(read):
    parent = CodexLog("parent").turn("Shared")
    spawn = {
        "subagent": {"thread_spawn": {"parent_thread_id": parent.id, "agent_nickname": "Scout"}}
    }
    child = CodexLog("child", source=spawn, subagent_history_start_ordinal=len(parent.records) + 1)
    child.copy_history(parent).turn("Look")
    parent.prompt("Delegate").call("spawn_agent", {"message": "Look"})
    main, subagent = read(parent.result(json.dumps({"agent_id": child.id})), child)
    assert main.steps[-1].subagents == [subagent.key]
    assert (outline(subagent), len(subagent.requests)) == (["prompt Look", "reply Done."], 1)
    assert (subagent.role, subagent.parent_id, subagent.steps[0].human) == (
        "Scout",
        parent.id,
        False,
    )


def test_a_fork_by_reference_and_a_revert(read):
    first = CodexLog().turn("Kept")
    base = {"thread_id": first.id, "end_ordinal_exclusive": len(first.records)}
    reverted = CodexLog(rollout="r2", history_base=base).turn("Instead")
    fork = CodexLog("fork", forked_from_id=first.id, history_base=base).turn("Aside")
    thread, forked = read(first.turn("Undone"), reverted, fork)
    assert [step.abandoned for step in thread.steps] == [False, False, True, True, False, False]
    assert (len(thread.requests), forked.forked_from, forked.forked_at) == (3, thread.key, 2)


def test_a_rollback_is_folded_and_still_counted(read):
    log = CodexLog().turn("Kept").turn("Undone").event("thread_rolled_back", num_turns=1)
    session = read(log)
    assert [step.abandoned for step in session.steps] == [False, False, True, True]
    assert len(session.requests) == 2


def test_a_compaction_is_one_step_without_its_history(read):
    history = [{"type": "message", "role": "user", "content": [{"text": "Go"}]}]
    log = (
        CodexLog()
        .turn("Go")
        .add("compacted", {"message": "So far", "replacement_history": history})
    )
    assert outline(read(log.event("context_compacted")))[2:] == ["compaction So far"]


def test_only_the_first_prompts_repeat_after_an_abort_is_dropped(read):
    log = CodexLog().prompt("Go").event("turn_aborted").user("<turn_aborted>x</turn_aborted>")
    assert outline(read(log.turn("Go").prompt("Go"))) == [
        "prompt Go", "interruption", "reply Done.", "prompt Go",
    ]  # fmt: skip


def test_the_format_without_envelopes(read):
    log = CodexLog()
    context = "<environment_context><cwd>/work/old</cwd></environment_context>"
    log.records = [
        {"id": log.id, "timestamp": "2025-08-01T00:00:00Z", "instructions": None},
        {"record_type": "state"},
        *(
            {"type": "message", "role": "user", "content": [{"text": text}]}
            for text in (context, "Go")
        ),
    ]
    session = read(log)
    assert (session.project, outline(session)[1:], session.requests) == ("old", ["prompt Go"], [])


def test_archived_and_compressed_rollouts_are_found_and_not_doubled(home):
    files = [("a", "sessions", ".zst"), ("b", "archived_sessions", "")]
    files += [("c", "archived_sessions", ".zst"), ("c", "sessions", "")]
    for name, folder, suffix in files:
        log = CodexLog(name).turn(name)
        path = log.write_to(home / "elsewhere" / folder / (log.place().rpartition("/")[2] + suffix))
        if suffix:
            path.write_bytes(zstd.compress(path.read_bytes()))
    rows = home.sessions(env={"CODEX_HOME": str(home / "elsewhere")})
    assert {row["id"]: row["prompts"] for row in rows} == {CodexLog(name).id: 1 for name in "abc"}


def test_names_come_from_the_database_then_the_index(read, tmp_path):
    named, indexed, plain = (CodexLog(name).turn("First prompt") for name in "abc")
    codex_home = named.write(tmp_path).parents[4]
    entries = [{"id": log.id, "thread_name": "Indexed"} for log in (named, indexed)]
    (codex_home / "session_index.jsonl").write_text("\n".join(map(json.dumps, entries)))
    with closing(sqlite3.connect(codex_home / "state_5.sqlite")) as database, database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("CREATE TABLE threads (id, title, name)")
        rows = [(named.id, "x", "Named"), (plain.id, "First prompt", None)]
        database.executemany("INSERT INTO threads VALUES (?, ?, ?)", rows)
    before = sorted(codex_home.iterdir())
    names = {session.id: session.name for session in read(indexed, plain)}
    assert names == {named.id: "Named", indexed.id: "Indexed", plain.id: None}
    assert sorted(codex_home.iterdir()) == before


def test_automated_runs_and_endings(read):
    assert read(CodexLog(source="exec").turn("Go")).automated
    session = read(CodexLog().turn("Go").prompt("More"))
    assert (session.automated, session.ending) == (False, "pending")
    failed = CodexLog().prompt("Go").event("task_complete", error={"message": "Limit"})
    assert read(failed).ending == "errored"


def test_a_second_output_joins_the_first(read):
    log = CodexLog().prompt("Go").call("exec", "notify('half way')")
    assert read(log.result("half way").result("done")).steps[1].output == "half way\ndone"


def test_a_fork_by_reference_does_not_count_the_usage_that_it_starts_with(read):
    first = CodexLog().turn("Go")
    base = {"thread_id": first.id, "end_ordinal_exclusive": len(first.records)}
    fork = CodexLog("fork", forked_from_id=first.id, history_base=base).prompt("Aside")
    fork.tokens().reply("Done.")  # the first count repeats its source's last
    assert [len(session.requests) for session in read(first, fork)] == [1, 1]


def test_a_long_heading_is_no_instruction_file(read):
    typed = "# AGENTS.md" + " " * 200_000 + "needs work"  # minutes, for a pattern that backtracks
    assert outline(read(CodexLog().prompt(typed))) == [f"prompt {typed}"]
