import random

import pytest

from agentsite.model import Event, Prompt, ToolCall
from agentsite.readers.aider.edits import proposed_edits
from agentsite.readers.aider.speakers import blocks
from tests.support.fixtures import Rewrites, lay_out, tokens
from tests.support.sessions import read_sessions

START = "\n# aider chat started at 2026-05-01 09:00:00\n\n> Model: m with diff edit format  \n"


def typed(text):
    return "\n#### " + "  \n#### ".join(text.split("\n")) + "  \n"


def said(text):
    return f"\n{text}\n\n"


def shown(*messages):
    return "".join(f"> {message}  \n" for message in messages)


def write(folder, *pieces):
    (path := folder / ".aider.chat.history.md").write_bytes("".join(pieces).encode())
    return path


def test_a_models_headings_and_quotes_stay_in_its_reply():
    dice = random.Random(8)
    lines = ["#### Heading", "> quote", ">", "```", "plain", "", "# Title"]
    for _ in range(300):
        reply = "\n".join(dice.choices(lines, k=dice.randint(1, 8))).strip() or "plain"
        chat = shown("Hi") + typed("a\n\nb") + said(reply) + shown("two\n\nlines") + typed("c")
        found = list(blocks(chat.replace("> two\n", "> Tokens: 1\n").split("\n")))
        assert found == [
            *(("aider", "Hi"), ("user", "a\n\nb"), ("model", reply)),
            *(("aider", "Tokens: 1\n\nlines"), ("user", "c")),
        ]


def test_fences_guide_where_an_editor_removed_the_spaces():
    reply = "```\n\n#### Heading\n```"
    chat = (typed("a") + said(reply) + typed("b")).replace("  \n", "\n")
    assert list(blocks(chat.split("\n"))) == [("user", "a"), ("model", reply), ("user", "b")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("12k sent, 1.5k cache write, 8.0k cache hit, 85 received.\nCost: $0.25 message", 2500),
        ("194 sent, 1,500 cache write, 8,000 cached, 85 received. Cost: $0.25 request", 194),
    ],
)
def test_tokens_in_each_wording(tmp_path, line, expected):
    chat = START + typed("a") + said("b") + shown(f"Tokens: {line}, $9.00 session.")
    (session,) = read_sessions(write(tmp_path, chat.replace("\n", "\r\n")))
    assert tokens(session) == (expected, 85, 8000, 1500)
    assert (session.requests[0].model, session.requests[0].recorded_cost) == ("m", 0.25)


def test_commands_are_not_prompts_but_questions_are(tmp_path):
    inputs = [typed("/add a"), shown("Added a"), typed("!ls"), typed("<blank>"), typed("/ask why?")]
    (session,) = read_sessions(write(tmp_path, START, *inputs, typed("why?"), shown("^C again")))
    assert list(session.steps)[1:] == [
        Event("command", "/add a", "Added a"),
        Event("shell", "ls"),
        Prompt("/ask why?"),
        Event("interruption"),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "a.py\n```python\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n```",
        "```\na.py\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n```",
        "**a.py**\n<source>python\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n</source>",
        "```diff\n--- a.py\n+++ a.py\n@@ ... @@\n-old\n+new\n```",
    ],
)
def test_each_edit_format_gives_a_diff(reply):
    assert {path: edit.diff for path, edit in proposed_edits(reply).items()} == {
        "a.py": "@@\n-old\n+new"
    }


def test_only_edits_that_aider_applied_are_calls(tmp_path):
    reply = said("a.py\n```\nnew\n```\n\nb.py\n```\nother\n```")
    (session,) = read_sessions(
        write(tmp_path, START, typed("a"), reply, shown("Applied edit to a.py"))
    )
    (call,) = (step for step in session.steps if isinstance(step, ToolCall))
    assert (call.kind, call.target, session.ending) == ("write", "a.py", "finished")


def test_a_chat_keeps_its_id_as_it_grows_and_outlives_the_file(tmp_path):
    archive = Rewrites(tmp_path)
    assert archive.read(write(tmp_path, START)) == []
    (first,) = archive.read(write(tmp_path, START, typed("a")))
    (grown,) = archive.read(write(tmp_path, START, typed("a"), said("b")))
    assert (grown.id, len(grown.steps)) == (first.id, len(first.steps) + 1)
    after = archive.read(write(tmp_path, START.replace("09:", "10:"), typed("c")))
    assert sorted(len(session.steps) for session in after) == [2, 3]


def test_prompts_take_their_times_from_the_input_history(tmp_path):
    sessions = read_sessions(lay_out("aider", tmp_path))
    for started, prompt in (list(session.steps)[:2] for session in sessions):
        assert 0 < prompt.at - started.at < 300
    assert len(sessions) == 2


def test_an_edit_between_tags_is_shown_as_code(tmp_path):
    block = "<<<<<<< SEARCH\n<pre>\n=======\n```\n>>>>>>> REPLACE"
    reply = said(f"a.md\n<source>md\n{block}\n</source>")
    (session,) = read_sessions(write(tmp_path, START, typed("a"), reply))
    assert list(session.steps)[-1].text == f"a.md\n`````md\n{block}\n`````"
