import pytest

from agentsite.analysis import wording
from agentsite.analysis.health import grade_of
from agentsite.model import Event, Request, ToolCall
from tests.analysis.scenes import MODEL, START, ask, edit, fail, measure, read, run, say


def charged(*steps, **fields):
    health = measure(ask(), *steps, say(), **fields).health
    assert health.score == 100 - sum(penalty.points for penalty in health.penalties)
    assert all(penalty.kind in wording.PENALTIES for penalty in health.penalties)
    return {penalty.kind: (penalty.points, penalty.steps) for penalty in health.penalties}


def reads(count):
    return [read() for _ in range(count)]


def question():
    return ToolCall(name="Ask", kind="question")


@pytest.mark.parametrize(
    ("steps", "ending", "outcome", "reason", "score"),
    [
        ([ask(), run(), say()], "finished", "completed", "answered", 100),
        (
            [ask(), say(), Event(kind="command", label="/exit")],
            "finished",
            "completed",
            "answered",
            100,
        ),
        ([ask(), fail(), say()], "finished", "completed", "answered_after_failure", 97),
        ([ask(), say(), run(status="pending")], "pending", "abandoned", "mid_call", 85),
        ([ask(), question()], "pending", "abandoned", "question_unanswered", 85),
        ([ask(), run()], "unanswered", "abandoned", "mid_turn", 85),
        ([ask(), say(), ask()], "unanswered", "abandoned", "prompt_unanswered", 85),
        ([ask()], "unanswered", "abandoned", "prompt_unanswered", None),
        (
            [ask(), say(), Event(kind="interruption")],
            "interrupted",
            "interrupted",
            "interrupted",
            100,
        ),
        ([ask(), run(status="declined")], "interrupted", "interrupted", "declined", 100),
        ([ask(), Event(kind="api_error")], "errored", "errored", "api_error", 70),
        ([ask(), say()], "cut_short", "errored", "cut_short", 70),
        (
            [ask(), fail("a"), fail("b"), fail("c"), say()],
            "finished",
            "errored",
            "final_failures",
            55,
        ),
        ([ask(), fail(), say("I'm unable to build it.")], "finished", "errored", "gave_up", 67),
        ([ask(), say("I don't have access to that.")], "finished", "unknown", "gave_up", None),
        ([ask(), say()], "truncated", "unknown", "truncated", None),
        ([], "empty", "unknown", "empty", None),
    ],
)
def test_outcomes(steps, ending, outcome, reason, score):
    health = measure(*steps, ending=ending).health
    assert (health.outcome, health.reason, health.score) == (outcome, reason, score)
    assert (health.grade is None) == (score is None)
    assert reason in wording.REASONS
    assert all(penalty.steps for penalty in health.penalties)


def test_failures_of_an_earlier_turn_do_not_decide_the_outcome():
    summary = measure(ask(), fail("a"), fail("b"), fail("c"), ask(), say())
    assert summary.health.outcome == "completed"


@pytest.mark.parametrize(
    ("last", "ending", "status", "minutes", "then"),
    [
        (run(), "unanswered", "running", 10, "unclean"),
        (run(status="pending"), "pending", "running", 60, "unclean"),
        (question(), "pending", "needs_you", 60, "unclean"),
        (say(), "finished", "needs_you", 60, "idle"),
    ],
)
def test_a_recent_session_says_when_it_goes_stale(last, ending, status, minutes, then):
    recent = measure(ask(), last, ending=ending, now=START + 60)
    assert (recent.status, recent.expires_at) == (status, recent.ended_at + minutes * 60)
    assert (recent.health.grade is None) == (ending != "finished")
    assert measure(ask(), last, ending=ending, now=recent.expires_at - 1) == recent
    settled = measure(ask(), last, ending=ending, now=recent.expires_at)
    assert (settled.status, settled.expires_at) == (then, None)
    assert settled == measure(ask(), last, ending=ending)


def test_declined_calls_cost_nothing():
    assert charged(*(run(status="declined") for _ in range(7))) == {}


def test_redirecting_the_agent_costs_points_once_it_is_a_pattern():
    def rounds(count, status="ok", text="No, mend the lexer first"):
        steps = (lambda: run(status=status), lambda: Event(kind="interruption"), lambda: ask(text))
        return [step() for _ in range(count) for step in steps]

    assert charged(*rounds(3)) == {"redirections": (15, [3, 6, 9])}
    assert charged(*rounds(2)) == {}
    assert charged(*rounds(5, status="declined")) == {}
    assert charged(*rounds(5, text="continue")) == {}


@pytest.mark.parametrize(("complaints", "needs_a_look"), [(2, False), (3, True)])
def test_a_user_who_keeps_complaining_gets_a_look_whatever_the_grade(complaints, needs_a_look):
    steps = [step for _ in range(complaints) for step in (ask("It still doesn't work"), say())]
    summary = measure(ask(), say(), *steps)
    assert (summary.health.grade, summary.needs_a_look) == ("A", needs_a_look)


def test_a_recovered_failure_weighs_less():
    assert charged(fail("pytest"), edit(), run("uv run pytest")) == {"recovered_failures": (1, [1])}
    assert charged(fail("pytest"), run("ls")) == {"tool_failures": (3, [1])}


def test_one_incident_is_charged_once():
    assert charged(fail(), fail("make -j2"), fail(), run("ls")) == {"retry_loop": (18, [1, 2, 3])}
    assert charged(fail("a"), fail("b"), fail("c"), run()) == {"failure_streak": (15, [1, 2, 3])}


def test_testing_after_each_fix_is_not_a_retry():
    steps = [fail(), edit("a"), fail(), edit("b"), fail(), edit("c"), run()]
    assert list(charged(*steps)) == ["recovered_failures"]


def test_polling_is_neither_a_retry_nor_a_recovery():
    assert charged(fail(), *(run(polling=True) for _ in range(5))) == {"tool_failures": (3, [1])}


def test_calls_sent_together_are_no_streak():
    together = [fail(at=START + 5, ended_at=START + 6) for _ in range(3)]
    assert list(charged(*together, read())) == ["tool_failures"]


def test_length_is_not_punished():
    def points(rounds):
        steps = [step for _ in range(rounds) for step in (fail(), edit(f"{rounds}.py"), *reads(48))]
        return charged(*steps)["tool_failures"][0]

    assert points(1) == points(40) == 3
    assert charged(fail(), *reads(2000)) == {}


def test_churn_needs_a_failure_or_a_reversal():
    assert charged(*(edit(diff=f"@@\n-{n}\n+{n + 1}") for n in range(8))) == {}
    there, back = "@@\n-a\n+b", "@@\n-b\n+a"
    to_and_fro = [edit(diff=diff) for diff in (there, back, there, back)]
    assert charged(*to_and_fro) == {"edit_churn": (4, [2, 3, 4])}
    thrashing = [edit(), fail(), edit(), fail(), edit(), fail(), edit(), run()]
    assert charged(*thrashing)["edit_churn"] == (4, [3, 5, 7])


def test_only_a_compaction_inside_a_turn_is_charged():
    def compaction():
        return Event(kind="compaction")

    assert charged(run(), compaction(), run()) == {"mid_task_compactions": (8, [2])}
    assert charged(run(), say(), compaction(), ask(), run()) == {}


@pytest.mark.parametrize(
    ("model", "context", "logged", "window", "is_charged"),
    [
        (MODEL, 190_000, None, 200_000, True),
        (MODEL, 190_000, 400_000, 400_000, False),
        (f"{MODEL}[1m]", 190_000, None, 1_000_000, False),
        (MODEL, 300_000, None, None, False),
        ("home-made", 190_000, None, None, False),
    ],
)
def test_context_pressure(model, context, logged, window, is_charged):
    requests = [Request(at=START, model=model, step=1, context=context)]
    summary = measure(ask(), say(), requests=requests, context_window=logged)
    assert summary.context_window == window
    assert [p.kind for p in summary.health.penalties] == ["context_pressure"] * is_charged
    assert ("context" in summary.health.basis) == bool(window)


def test_hints_cost_nothing():
    again = "same error, make the latest build pass"
    health = measure(ask("fix the bug"), say(), ask(again), say(), ask(again), edit(), say()).health
    assert {hint.kind: hint.steps for hint in health.hints} == {
        "vague_start": [0],
        "frustration": [2, 4],
        "repeated_prompts": [4],
        "unchecked_edits": [5],
    }
    assert {hint.kind for hint in health.hints} == set(wording.HINTS)
    assert health.score == 100


def test_calls_without_results_are_no_basis():
    summary = measure(ask(), edit(status="unrecorded"), say())
    assert summary.health.basis == ["outcome", "edits"]
    assert summary.slots[0].tools[0].unrecorded == 1


def test_grade_bands():
    assert "".join(map(grade_of, (100, 90, 89, 75, 74, 60, 59, 40, 39, 0))) == "AABBCCDDFF"
