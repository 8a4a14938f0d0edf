import typing

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.analysis.summary import Summary
from agentsite.model import Ending, Event, EventKind, Request, Status, Thinking, ToolCall
from tests.analysis.scenes import (
    MODEL,
    START,
    ask,
    edit,
    fail,
    measure,
    read,
    run,
    say,
    summarise,
    timed,
)
from tests.support.sessions import make_session

QUARTER = int(START // 900)


def dollar(step, model="claude-haiku-4-5", at=START):
    return Request(at=at, model=model, step=step, input=1_000_000)


def command(label):
    return Event(kind="command", label=label)


@pytest.mark.parametrize(
    ("steps", "fields", "title"),
    [
        ([ask()], {"name": "Chosen name"}, "Chosen name"),
        (
            [ask("ls"), ask("yes, go ahead"), ask("Fix the **login** page")],
            {},
            "Fix the login page",
        ),
        ([ask("修复登录")], {}, "修复登录"),
        (
            [ask("Implement the following plan:\n\n# Plan: Cache the index\nSo")],
            {},
            "Cache the index",
        ),
        (
            [ask("Rewound first attempt", abandoned=True), ask("Second attempt")],
            {},
            "Second attempt",
        ),
        ([command("/clear"), command("/review 12"), say()], {}, "/review 12"),
        ([ask("ls"), say("Three files.")], {}, "ls — Three files."),
        ([ask("ls")], {"project": "shop"}, "ls — shop"),
        ([say()], {"role": "Explore"}, "Explore"),
        ([], {}, "Untitled session"),
        ([ask("word " * 100)], {}, "word " * 17 + "word…"),
    ],
)
def test_titles(steps, fields, title):
    assert measure(*steps, **fields).title == title


def test_a_family():
    def member(name, parent=None, steps=()):
        return make_session(steps, id=name, parent=parent and parent.key, requests=[dollar(0)])

    top = member("top")
    child = member("child", top, [ask("A very long instruction", human=False), say()])
    top.steps.append(
        ToolCall(name="Task", kind="subagent", description="Find the bug", subagents=[child.key])
    )
    fork = make_session(id="fork", forked_from=top.key, requests=[dollar(0)])
    summaries = summarise(top, child, member("grandchild", child), fork)
    assert [each.cost_usd for each in summaries] == [1, 1, 1, 1]
    assert [each.total_cost_usd for each in summaries] == [3, 2, 1, 1]
    assert (summaries[1].title, summaries[1].prompts, summaries[1].messages) == (
        "Find the bug",
        0,
        1,
    )


def test_what_a_log_lacks_is_unknown():
    (summary,) = summarise(make_session([ask(), run(), say()], ending="finished"))
    assert (
        summary.tokens is summary.cost_usd is summary.started_at is summary.active_seconds is None
    )
    assert [(slot.quarter, slot.model, slot.prompts) for slot in summary.slots] == [(None, None, 1)]
    assert summary.turns[0].seconds is None


def test_a_long_build_counts_in_full_and_a_pause_not_at_all():
    night = START + 40_000
    build = run(at=START + 10, ended_at=START + 2410)
    steps = timed([ask(), build, say(at=START + 2420), ask(at=night), say()])
    summary = measure(*steps)
    assert summary.intervals == [(START, START + 2420), (night, night + 10)]
    assert summary.active_seconds == 2430
    assert [slot.active_seconds for slot in summary.slots] == [900, 900, 620, 10]
    assert [(t.first_response, t.seconds, t.tool_calls) for t in summary.turns] == [
        (10, 2420, 1),
        (10, 10, 0),
    ]


@pytest.mark.parametrize("call", [edit(), run(status="declined")])
def test_waiting_for_approval_is_not_activity(call):
    call.ended_at = START + 3000
    summary = measure(ask(), call, say(at=START + 3005))
    assert (summary.active_seconds, summary.slots[0].tools[0].seconds) == (15, 0)


def test_a_prompt_belongs_to_the_model_that_answered_it():
    summary = measure(ask(), say(model="a"), ask(), run(model="b"), say(model="b"))
    rows = [(s.quarter, s.model, s.prompts, s.replies, s.active_seconds) for s in summary.slots]
    assert rows == [(QUARTER, "a", 1, 1, 20), (QUARTER, "b", 1, 1, 20)]
    assert summary.models == ["b", "a"]


def test_a_queued_prompt_steers_its_turn():
    summary = measure(ask(), run(), ask(queued=True), run(), say(), ask("yes"), say())
    assert summary.prompts == 3
    assert [(t.tool_calls, t.text) for t in summary.turns] == [
        (2, "Please mend the parser"),
        (0, ""),
    ]


def test_only_edits_that_took_effect_change_files():
    steps = [read("/app/a.py"), edit(), edit(status="failed"), edit("b.py", status="declined")]
    summary = measure(*steps)
    (file,) = summary.files
    assert (file.path, file.added, file.edit_steps, file.read_steps) == ("a.py", 1, [1], [0])
    assert [(d.step, d.command, d.target) for d in summary.declines] == [(3, "Edit", "b.py")]


def test_a_commit_is_listed_once():
    summary = measure(
        run("git commit -m One"),
        run("git commit -m One", "[main 1111111] One", polling=True),
        run("git commit -m Tow", "[main 2222222] Tow"),
        run("git commit --amend -m Two", "[main 3333333] Two"),
    )
    assert [(c.hash, c.subject) for c in summary.commits] == [
        ("1111111", "One"),
        ("3333333", "Two"),
    ]


def test_skills_are_also_inferred_from_reading_them():
    summary = measure(
        ToolCall(name="Skill", kind="skill", target="tools:pdf", status="ok"),
        read("~/skills/pdf/SKILL.md"),
        run("sed -n 1,200p ~/skills/ship/SKILL.md"),
        run("sed -n 200,400p ~/skills/ship/SKILL.md"),
        run("rm skills/old/SKILL.md"),
    )
    assert [(s.name, s.inferred) for s in summary.skills] == [("tools:pdf", False), ("ship", True)]


def test_failures_share_out_the_time_and_money_until_recovery():
    steps = [ask(), fail(), edit(), fail(), edit(), run(), read(), say()]
    summary = measure(*steps, requests=[dollar(step) for step in range(1, 8)])
    losses = [(f.step, f.recovered, f.seconds, f.cost_usd) for f in summary.failures]
    assert losses == [(1, True, 20, 2), (3, True, 20, 2)]


def test_a_failure_keeps_an_example_and_may_be_unpriced():
    (failure,) = measure(fail(output="error: disk 3 is full")).failures
    assert (failure.error, failure.example) == ("error: disk <n> is full", "error: disk 3 is full")
    assert failure.cost_usd is None


TIMES = st.none() | st.integers(0, 6000).map(START.__add__)
MODELS = st.sampled_from([None, MODEL, "home-made"])
STATUSES = st.sampled_from(typing.get_args(Status))
STEPS = st.one_of(
    st.builds(ask, at=TIMES, queued=st.booleans(), human=st.booleans(), abandoned=st.booleans()),
    st.builds(say, at=TIMES, model=MODELS),
    st.builds(Thinking, text=st.just("Hm"), at=TIMES),
    st.builds(Event, kind=st.sampled_from(typing.get_args(EventKind)), at=TIMES),
    *(st.builds(make, at=TIMES, ended_at=TIMES, status=STATUSES) for make in (run, edit)),
)
REQUESTS = st.builds(dollar, step=st.integers(-1, 30), model=MODELS, at=TIMES)


@given(st.lists(STEPS), st.lists(REQUESTS), st.sampled_from(typing.get_args(Ending)))
def test_slots_add_up_whatever_the_steps_and_their_order(steps, requests, ending):
    (summary,) = summarise(make_session(steps, requests=requests, ending=ending))
    slots = summary.slots
    tools = [use for slot in slots for use in slot.tools]
    calls = [step for step in steps if isinstance(step, ToolCall)]
    assert len({(slot.quarter, slot.model) for slot in slots}) == len(slots)
    assert sum(slot.requests for slot in slots) == len(requests)
    assert sum(slot.cost_usd or 0 for slot in slots) == pytest.approx(summary.cost_usd or 0)
    assert sum(slot.active_seconds for slot in slots) == pytest.approx(summary.active_seconds or 0)
    assert sum(use.calls for use in tools) == len(calls)
    assert sum(use.failed for use in tools) == sum(call.status == "failed" for call in calls)
    added = sum(change.added for slot in slots for change in slot.changes)
    assert added == sum(file.added for file in summary.files)
    assert sum(f.cost_usd or 0 for f in summary.failures) <= (summary.cost_usd or 0)
    assert all(0 <= step < len(steps) for p in summary.health.penalties for step in p.steps)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(summary), type=Summary) == summary
