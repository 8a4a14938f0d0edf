"""One Claude Code log at a time."""

import base64
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.model import Attachment, Event, FileEdit, Prompt, Reply, Todo, step_list
from tests.support.logs import ClaudeLog
from tests.support.sessions import outline, read_sessions


@pytest.fixture
def read(tmp_path):
    def read(log, **settings):
        [session] = read_sessions(log.write(tmp_path), **settings)
        assert not session.problems
        return session

    return read


def usage(output, **more):
    return {"input_tokens": 4, "output_tokens": output} | more


def test_streamed_lines_are_one_response(read):
    same = {"id": "msg_1"}
    log = ClaudeLog().prompt("Go")
    log.assistant([{"type": "thinking", "thinking": "Hm"}], usage(3), same)
    log.reply("Look", usage=usage(3), message=same).reply(
        "Looking now", usage=usage(240), message=same
    )
    log.call("Read", {"file_path": "/a"}, usage=usage(7), message=same).result("     5→x\n     6→y")
    session = read(log)
    assert outline(session) == ["prompt Go", "thinking Hm", "reply Looking now", "read /a ok"]
    assert [(each.input, each.output, each.step) for each in session.requests] == [(4, 240, 1)]
    assert (session.steps[3].output, session.steps[3].first_line) == ("x\ny", 5)


def test_usage_details(read):
    passes = [
        {"type": "message", "input_tokens": 1, "cache_read_input_tokens": 10},
        {"type": "advisor_message", "model": "advisor", "input_tokens": 7, "output_tokens": 8},
        {"type": "message", "input_tokens": 3, "cache_read_input_tokens": 20},
    ]
    counts = usage("9", cache_read_input_tokens=30, cache_creation_input_tokens=500, speed="fast")
    counts |= {"cache_creation": {"ephemeral_1h_input_tokens": 400}, "iterations": passes}
    log = ClaudeLog().prompt("Go").call("WebSearch", {"query": "q"}, usage=counts)
    main, advice = read(log.result("hits", toolUseResult={"searchCount": 2})).requests
    assert (main.output, main.cache_write, main.cache_write_1h, main.fast) == (9, 500, 400, True)
    assert (main.context, main.web_searches) == (23, 2)
    assert (advice.model, advice.input, advice.output) == ("advisor", 7, 8)


@pytest.mark.parametrize(
    ("content", "fields", "expected"),
    [
        ("<command-message>x</command-message><command-name>/fix</command-name>"
         "<command-args>a < b</command-args>", {}, ["command /fix a < b"]),
        ("<bash-input>ls</bash-input>", {}, ["shell ls"]),
        ("<user-memory-input>use tabs</user-memory-input>", {}, ["command # use tabs"]),
        ("[Request interrupted by user]", {}, ["interruption"]),
        ("Stop hook feedback:\nnot yet", {}, ["hook Stop not yet"]),
        ("<system-reminder>r</system-reminder>\nReal", {},
         ["context System reminder r", "prompt Real"]),
        ("Why is <system-reminder>r</system-reminder> here?", {},
         ["prompt Why is <system-reminder>r</system-reminder> here?"]),
        ("<command-name> is a tag", {}, ["prompt <command-name> is a tag"]),
        ("Expanded command", {"isMeta": True}, ["context Instructions Expanded command"]),
        ('<teammate-message teammate_id="a">x</teammate-message>\n'
         '<teammate-message teammate_id="b">y</teammate-message>', {},
         ["agent_message a x", "agent_message b y"]),
        ("<task-notification><task-id>1</task-id><summary>Ended</summary><result>42</result>"
         "</task-notification>", {}, ["notification Ended 42"]),
    ],
)  # fmt: skip
def test_what_a_user_record_is(read, content, fields, expected):
    assert outline(read(ClaudeLog().prompt(content, **fields))) == expected


def test_a_command_gets_its_output(read):
    log = ClaudeLog().prompt("<bash-input>ls</bash-input>")
    log.prompt("<bash-stdout>a.txt</bash-stdout><bash-stderr>denied</bash-stderr>")
    assert outline(read(log)) == ["shell ls a.txt\ndenied"]


def test_a_queued_prompt_is_shown_once_however_it_was_logged(read):
    log = ClaudeLog().prompt("Go")
    for operation, content in [("enqueue", "both"), ("remove", "both"), ("remove", "old")]:
        log.raw({"type": "queue-operation", "operation": operation, "content": content})
    for content in ("both", "new"):
        log.add("attachment", attachment={"type": "queued_command", "prompt": content})
    steps = read(log).steps
    assert [(each.text, each.queued) for each in steps][1:] == [
        ("both", True), ("old", True), ("new", True),
    ]  # fmt: skip


def test_a_compaction_is_one_step_and_its_retained_tail_is_not_repeated(read):
    log = ClaudeLog().turn("Go")
    tail = list(log.records)
    log.add(
        "system", subtype="compact_boundary", parentUuid=None, compactMetadata={"trigger": "auto"}
    )
    log.prompt("So far…", isCompactSummary=True)
    log.records += tail
    session = read(log)
    assert outline(session) == ["prompt Go", "reply Done.", "compaction auto So far…"]
    assert len(session.requests) == 1


def test_outcomes_of_calls(read):
    log = ClaudeLog().prompt("Go").shell("a", "fine").shell("b", "Exit code 2\nboom", error=True)
    log.shell(
        "c", "The user doesn't want to proceed. To tell you how, the user said:\nUse uv", True
    )
    log.shell("d", "[Request interrupted by user for tool use]", True).call(
        "Bash", {"command": "e"}
    )
    session = read(log)
    _, *calls = session.steps
    assert [(call.status, call.exit_code) for call in calls] == [
        ("ok", 0), ("failed", 2), ("declined", None), ("interrupted", None), ("pending", None),
    ]  # fmt: skip
    assert (calls[1].output, calls[2].feedback, session.ending) == ("boom", "Use uv", "pending")


@pytest.mark.parametrize(
    ("said", "seconds", "version", "status"),
    [
        ("please run the linter first", 30, "2.0.5", "declined"),
        ("Wait, is https://shop.test up?", 30, "2.0.30", "declined"),
        ("please run the linter first", 0, "2.0.5", "failed"),
        ("please run the linter first", 30, "2.0.31", "failed"),
        ("Command timed out after 2m 0s", 120, "2.0.5", "failed"),
        ("make test: no rule", 30, "2.0.5", "failed"),
        ("On branch main\nclean", 30, "2.0.5", "failed"),
    ],
)
def test_a_refusal_that_was_logged_as_bare_text(read, said, seconds, version, status):
    log = ClaudeLog(version=version).prompt("Go").call("Bash", {"command": "make"})
    log.now += timedelta(seconds=seconds)
    call = read(log.result(said, error=True)).steps[1]
    assert (call.status, call.feedback) == (status, said if status == "declined" else "")


def test_every_result_of_a_call_is_kept_even_on_disk(read, monkeypatch):
    monkeypatch.setattr(step_list, "SPILL_AFTER", 1000)
    log = ClaudeLog().prompt("Go").shell("tail -f log", "0").result("0")
    for number in range(1, 30):
        log.result(str(number))
    assert read(log).steps[1].output.split("\n") == [str(number) for number in range(30)]


def test_tool_inputs_become_shared_fields(read):
    log = ClaudeLog().prompt("Go")
    log.call("Edit", {"file_path": "/a", "old_string": "x\ny", "new_string": "x\nz"}).result("ok")
    log.call("Write", {"file_path": "/b", "content": "1\n2\n"}).result("ok")
    log.call("TodoWrite", {"todos": [{"content": "t", "status": "completed"}]}).result("ok")
    log.call("AskUserQuestion", {"questions": [{"question": "Q?", "options": [{"label": "A"}]}]})
    log.result("ok", toolUseResult={"answers": {"Q?": "A"}})
    log.call("mcp__db__query", {"sql": "select 1"}).result(
        "1\n<system-reminder>r</system-reminder>"
    )
    _, edit, write, plan, question, mcp = read(log).steps
    assert edit.edits == [FileEdit("/a", "update", "@@\n x\n-y\n+z")]
    assert write.edits == [FileEdit("/b", "create", "@@ -0,0 +1,2 @@\n+1\n+2")]
    assert plan.todos == [Todo("t", "completed")]
    assert (question.questions[0].options, question.questions[0].answer) == (["A"], "A")
    assert (mcp.kind, mcp.arguments, mcp.output, mcp.note) == ("mcp", {"sql": "select 1"}, "1", "r")


def test_an_edit_of_repeated_lines_loses_none_of_them(read):
    old, new = "a\n" * 1800, "a\nb\n" * 99
    log = ClaudeLog().call("Edit", {"file_path": "/a", "old_string": old, "new_string": new})
    lines = read(log).steps[0].edits[0].diff.split("\n")[1:]
    assert "".join(f"{line[1:]}\n" for line in lines if line[0] != "+") == old
    assert "".join(f"{line[1:]}\n" for line in lines if line[0] != "-") == new


def test_a_result_without_its_call_is_kept(read):
    [step] = read(ClaudeLog().result("orphan", call="toolu_gone")).steps
    assert (step.name, step.output) == ("", "orphan")


def test_images_and_documents(read):
    def block(kind, media_type, data):
        source = {
            "type": "base64",
            "media_type": media_type,
            "data": base64.b64encode(data).decode(),
        }
        return {"type": kind, "source": source}

    log = ClaudeLog().prompt(
        [block("image", "image/png", b"png"), block("document", "text/csv", b"a,b")]
    )
    assert read(log).steps[0].attachments == [
        Attachment("image/png", b"png"), Attachment("text/csv", text="a,b"),
    ]  # fmt: skip


def test_externalised_output_comes_only_from_the_sessions_own_folder(read, tmp_path):
    outside = tmp_path / "private.txt"
    outside.write_text("private")
    log = ClaudeLog().prompt("Go")
    results = log.write(tmp_path).with_suffix("") / "tool-results"
    results.mkdir(parents=True)
    (results / "own.txt").write_text("all of it")
    for path in ("C:\\elsewhere\\own.txt", outside, "../../../../../private.txt"):
        log.shell("x", f"<persisted-output>\nFull output saved to: {path}\n</persisted-output>")
    _, own, *others = read(log).steps
    assert (own.output, own.incomplete) == ("all of it", False)
    assert all(call.incomplete and call.output.startswith("Full output") for call in others)


def test_a_rewind_abandons_a_branch_and_parallel_calls_do_not(read):
    log = ClaudeLog().prompt("Go").call("Bash", {"command": "a"})
    first_call, first_node = log.last_call, log.leaf
    log.shell("b", "B").result("A", call=first_call, parentUuid=first_node).reply("Done")
    fork = log.leaf
    log.turn("Wrong").prompt("Right", parentUuid=fork).reply("Good")
    session = read(log)
    assert [step.abandoned for step in session.steps] == [False] * 4 + [True] * 2 + [False] * 2
    assert len(session.requests) == 5


@given(st.lists(st.integers(-1, 12), max_size=12, min_size=1))
def test_no_shape_of_tree_loses_a_prompt(tmp_path_factory, parents):
    log = ClaudeLog()
    for node, parent in enumerate(parents):
        log.prompt(f"p{node}", uuid=f"n{node}", parentUuid=f"n{parent}" if parent >= 0 else None)
    [session] = read_sessions(log.write(tmp_path_factory.mktemp("tree")))
    assert [step.text for step in session.steps] == [f"p{node}" for node in range(len(parents))]
    assert not session.steps[-1].abandoned


def test_a_deep_tree_and_deep_input_do_not_overflow(read):
    nested = "core"
    for _ in range(800):
        nested = [nested]
    log = ClaudeLog().prompt("root").call("mcp__a__b", {"deep": nested})
    root = log.records[0]["uuid"]
    for number in range(3000):
        log.prompt(f"p{number}", **{"parentUuid": root} if number in (0, 2999) else {})
    session = read(log)
    assert sum(step.abandoned for step in session.steps) == 2999
    assert "core" in str(session.steps[1].arguments)


def test_steps_are_the_same_when_they_move_to_disk(read, monkeypatch):
    log = ClaudeLog().prompt("Go")
    for number in range(20):
        log.call("Bash", {"command": f"c{number}"}).reply("Meanwhile").result(f"out {number}")
    in_memory = list(read(log).steps)
    monkeypatch.setattr(step_list, "SPILL_AFTER", 1)
    assert list(read(log).steps) == in_memory


def test_titles_and_recaps(read):
    log = ClaudeLog().turn("Go").raw({"type": "ai-title", "aiTitle": "Made up"})
    assert read(log.add("system", subtype="away_summary", content="Recap")).name == "Made up"
    session = read(log.raw({"type": "custom-title", "customTitle": "Chosen"}))
    assert (session.name, outline(session)[-1]) == ("Chosen", "recap Recap")


@pytest.mark.parametrize(
    ("finish", "ending"),
    [
        (lambda log: log.reply("Done").prompt("<command-name>/exit</command-name>"), "finished"),
        (lambda log: log, "unanswered"),
        (lambda log: log.shell("a", "b"), "unanswered"),
        (lambda log: log.prompt("[Request interrupted by user]"), "interrupted"),
        (lambda log: log.reply("API Error: 529", message={"model": "<synthetic>"}), "errored"),
        (lambda log: log.reply("So", message={"stop_reason": "max_tokens"}), "cut_short"),
    ],
)
def test_endings(read, finish, ending):
    assert read(finish(ClaudeLog().prompt("Go"))).ending == ending


def test_automated_runs(read):
    assert not read(ClaudeLog(entrypoint="cli").turn("Review this")).automated
    assert read(ClaudeLog(entrypoint="sdk-cli").turn("Review this")).automated
    assert read(ClaudeLog().turn("Warmup")).automated
    assert read(ClaudeLog().turn("Review this"), automated_prefixes=("Review",)).automated


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-02T09:00:00Z",
        "2026-03-02 10:00:00+01:00",
        "2026-03-02T09:00:00",
        1772442000,
        "1772442000000",
    ],
)
def test_spellings_of_time(read, spelling):
    assert read(ClaudeLog().prompt("Go", timestamp=spelling)).steps[0].at == 1772442000


def test_unknown_records_are_counted_and_keep_the_tree_whole(read):
    session = read(ClaudeLog().prompt("Go", timestamp="soon").add("hologram").reply("Done"))
    assert session.unknown_records == {"hologram": 1}
    assert [type(step) for step in session.steps] == [Prompt, Reply]
    assert session.steps[0].at is None


def test_hooks_show_only_when_they_say_something(read):
    log = ClaudeLog().add("attachment", attachment={"type": "hook_success", "stdout": "{}"})
    failure = {"type": "hook_non_blocking_error", "hookName": "Lint", "stderr": "no"}
    [step] = read(log.add("attachment", attachment=failure)).steps
    assert step == Event("hook", "Lint", "no", failed=True, at=step.at)


def test_a_call_id_that_a_model_uses_again_is_another_call(read):
    log = ClaudeLog().prompt("Go")
    block = {"type": "tool_use", "id": "call_0", "name": "Bash", "input": {"command": "pytest"}}
    log.assistant([block]).result("1 failed", error=True, call="call_0")
    log.assistant([block]).result("1 passed", call="call_0")
    calls = [(step.status, step.output) for step in list(read(log).steps)[1:]]
    assert calls == [("failed", "1 failed"), ("ok", "1 passed")]


@pytest.mark.parametrize(
    ("wrapped", "event"),
    [
        ("<bash-input>ls</bash-input>", "shell ls"),
        ("<command-name>/x</command-name><command-args>a</command-args>", "command /x a"),
        ("<local-command-stdout>Set</local-command-stdout>", "notice Command output Set"),
    ],
)
def test_what_is_typed_after_a_command_is_a_prompt(read, wrapped, event):
    assert outline(read(ClaudeLog().prompt(f"{wrapped}\nWhy?"))) == [event, "prompt Why?"]


def test_a_first_record_too_deep_to_print_does_not_hide_a_renamed_log(tmp_path):
    deep = '{"type": "summary", "leafUuid": "a", "x": ' + "[" * 1015 + "]" * 1015 + "}\n"
    (tmp_path / "copy.jsonl").write_text(deep + ClaudeLog().turn("Go").text())
    assert [outline(each) for each in read_sessions(tmp_path)] == [["prompt Go", "reply Done."]]
