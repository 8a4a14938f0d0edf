"""The data behind Replay and Vitals."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentsite.model import Prompt, Reply, Request
from agentsite.render.session import timeline as timeline_module
from tests.render.session.pages import MODEL, START, Pages, call, key, tour_family
from tests.render.session.timed import (
    STORY,
    long_family,
    request,
    story_family,
    story_rows,
    timed,
    untimed_session,
)


def timeline_of(family, name):
    return Pages(family).chunk("p0", name)["timeline"]


@pytest.fixture(scope="module")
def story():
    return Pages(story_family())


@pytest.fixture(scope="module")
def timeline(story):
    return story.chunk("p0", "story")["timeline"]


def test_each_step_has_its_kind_and_time(timeline):
    kinds = [timeline["names"][number] for number in timeline["kinds"]]
    assert kinds[:3] == ["prompt", "thinking", "read"]
    assert kinds[STORY["compaction"]] == "compaction"
    assert timeline["start"] == START
    assert list(accumulate(timeline["at"])) == [row[1] * 1000 for row in story_rows().values()]
    assert timeline["took"] == [row[2] * 1000 for row in story_rows().values() if len(row) > 2]
    assert list(accumulate(timeline["active"])) == [0, 44_000, 3_644_000, 3_690_000]


def test_a_declined_edit_is_a_wait_and_no_change(timeline):
    assert timeline["waited"] == timeline["stopped"] == [STORY["declined"]]
    assert STORY["declined"] not in timeline["vitals"]["slowest"]
    assert timeline["files"] == ["src/retry.py", "README.md"]
    assert timeline["edits"] == [
        [STORY["edit"], 0, 1, 1],
        [STORY["edit2"], 1, 2, 0],
        [STORY["edit3"], 0, 1, 1],
    ]
    assert timeline["commits"] == [[STORY["commit"], "1a2b3c4", "Wait longer"]]


def test_costs_add_up_to_the_session_s_total(story, timeline):
    own = timeline["requests"][-1]
    assert own == [300_000, 210_000, 240_000]
    below = [cost for subagent in timeline["subagents"] for cost in subagent[-1]]
    assert sum(own + below) / 1e6 == pytest.approx(story.summaries[0].total_cost_usd)


def test_costs_too_small_to_round_still_add_up():
    requests = [Request(at=START, model=MODEL, step=0, cache_read=1) for _ in range(100)]
    timeline = timeline_of([timed("one", [(Reply("Hi"), 0)], requests=requests)], "one")
    assert sum(timeline["requests"][-1]) == 30


def test_unknown_costs_and_sizes_are_not_zero():
    requests = [request(1, 5, 10, 20, 1), Request(at=None, model="unheard-of", step=-1, input=7)]
    rows = [(Prompt("Hi"), 0), (Reply("Hello"), 5)]
    step, fresh, _, _, context, cost = timeline_of([timed("one", rows, requests=requests)], "one")[
        "requests"
    ]
    assert (step, fresh, context) == ([0, 1], [7, 10], [None, 0])
    assert cost[0] is None


def test_vitals(timeline):
    assert timeline["vitals"] == {
        "wall": 3690,
        "active": 90,
        "turns": 2,
        "longest_turn": [STORY["second"], 46],
        "categories": [
            ["subagent", 2, 0, 27],
            ["shell", 2, 1, 10],
            ["read", 3, 0, 6],
            ["edit", 4, 0, 3],
        ],
        "slowest": [STORY[name] for name in ("right", "left", "failure", "read", "read2")],
        "window": 200_000,
    }


def test_subagents_at_any_depth_hang_from_the_session_s_own_call(timeline):
    assert timeline["subagents"][0][2:5] == [
        STORY["left"],
        [24_000, 12_000],
        [36_000],
    ]
    child, grandchild = timeline_of(tour_family(), "one")["subagents"]
    assert (child[0], grandchild[0]) == (key("child"), key("grandchild"))
    assert child[2] == grandchild[2] is not None


@pytest.mark.parametrize("at", [None, 5])
def test_a_log_with_no_times_or_only_one_has_no_clock(at):
    rows = [(Prompt("Hi"), at), (call("shell", "ls"), at), (Reply("Done"), at)]
    timeline = timeline_of([timed("one", rows)], "one")
    assert not {"start", "at", "took", "active", "requests"} & set(timeline)
    assert timeline["vitals"] == {"turns": 1, "categories": [["shell", 1, 0, None]]}


def test_calls_without_recorded_results_have_no_count_of_failures():
    vitals = timeline_of([untimed_session()], "untimed")["vitals"]
    assert vitals["categories"] == [["shell", 2, None, None]]


@given(st.lists(st.none() | st.integers(0, 10**6), max_size=8))
def test_the_clock_never_runs_backwards(times):
    times = [0, *times, 10**6]
    timeline = timeline_of([timed("one", [(Reply("Hi"), at) for at in times])], "one")
    latest = accumulate((at or 0 for at in times), max)
    assert list(accumulate(timeline["at"])) == [at * 1000 for at in latest]


def test_a_timeline_adds_no_file_and_nothing_to_the_page(story):
    assert not [path for path in story.files if "timeline" in path]
    assert "longest_turn" not in story.html("story")


def test_a_long_timeline_gets_a_chunk_of_its_own(monkeypatch):
    monkeypatch.setattr(timeline_module, "MAX_RIDING_ROWS", 50)
    pages = Pages(long_family(60))
    assert "timeline" not in pages.chunk("p0", "long")
    assert len(pages.chunk("timeline", "long")["kinds"]) == 60
