from agentsite.model import Prompt, Spool, ToolCall
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Head


def started_by_each_call(calls, openings):
    """Both are texts with times."""
    parent = Draft(Head(agent="goose", id="parent"), "", "", Spool())
    for number, (text, at) in enumerate(calls):
        parent.add_call(ToolCall("task", "subagent", f"c{number}", text=text, at=at))
    children = []
    for number, (text, at) in enumerate(openings):
        head = Head(agent="goose", id=str(number), parent_id="parent")
        children.append(child := Draft(head, "", "", Spool()))
        child.steps.append(Prompt(text, at=at))
    finish_with_subagents([parent, *children])
    numbers = {child.session.key: number for number, child in enumerate(children)}
    return [[numbers[key] for key in call.subagents] for call in parent.steps]


def test_equal_instructions_go_to_one_call_each():
    calls = [("Mow", None), ("Rake", None), ("Mow", None)]
    assert started_by_each_call(calls, [("Rake", None), *calls[::2]]) == [[1], [0], [2]]


def test_one_call_may_start_several():
    calls = [("Mow\n\nRake", 1), ("Prune", 2)]
    openings = [("Mow", 3), ("Rake", 3), ("Your task: Prune", 3)]
    assert started_by_each_call(calls, openings) == [[0, 1], [2]]


def test_an_unlike_subagent_belongs_to_the_latest_call_before_it_if_times_tell():
    calls = [("Mow", 1), ("Rake", 2), ("Prune", 9)]
    assert started_by_each_call(calls, [("Sow", 3), ("Reap", None)]) == [[], [0], []]
