from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from agentsite.model import (
    Attachment,
    Event,
    FileEdit,
    Problem,
    Prompt,
    Question,
    Reply,
    Thinking,
    Todo,
    ToolCall,
)
from agentsite.model.steps import EventKind, ToolKind
from agentsite.render.session.text import PIECE
from tests.render.session.pages import MODEL, START, Pages, call, key, render, session

ATTACK = "\"'><x-evil onx=1></script></title>"


def full_call(kind, text, status="ok"):
    """`text(name)` fills each field."""
    return ToolCall(
        name=text("name"),
        kind=kind,
        status=status,
        target=text("target"),
        description=text("description"),
        text=text("instruction"),
        edits=[FileEdit(text("path"), "update", f"@@\n+{text('diff')}", text("moved"))],
        todos=[Todo(text("todo"), "pending")],
        questions=[Question(text("question"), [text("option")], text("answer"))],
        arguments={text("key"): [{"deep": text("value")}]},
        output=text("output"),
        feedback=text("feedback"),
        note=text("note"),
        attachments=[Attachment("text/plain", name=text("file"), text=text("document"))],
    )


def test_prose_entries():
    pages = render(
        Prompt("Ask"),
        call("shell"),
        Thinking("Hm"),
        Reply("*Yes*", model=MODEL),
        Event("hook", "A", "B"),
    )
    assert pages.chunk("p0")["steps"] == [
        [0, "prompt", START, "Ask"],
        [2, "thinking", START + 20, "Hm"],
        [3, "reply", START + 30, "*Yes*", MODEL],
        [4, "event", START + 40, "A\nB", "hook", False],
    ]
    assert pages.chunk("p0")["tools"] == [1]


def test_the_first_prose_chunk_always_exists():
    first = render().chunk("p0")
    assert (first["steps"], first["prose"], first["tools"]) == ([], [0], [])


def test_every_string_of_a_call_is_in_some_parts_text():
    for kind in ToolKind.__args__:
        written = []
        step = full_call(
            kind, lambda name, written=written: written.append(f'"{name}"') or written[-1]
        )
        ((_, _, _, parts),) = render(step).entries("tools")
        text = "\n".join(part["text"] for part in parts)
        assert [word for word in written if word not in text] == ['"name"']


def test_terminal_output_is_searchable_without_its_escapes():
    ((*_, parts),) = render(call("shell", "x", output="\x1b[2K\x1b[31mre\x1b[0md")).entries("tools")
    assert parts[1] == {"view": "output", "text": "red", "ansi": "\x1b[31mre\x1b[0md"}


def test_a_huge_step_is_spread_over_chunks_of_its_own():
    text = "a line of output\n" * (PIECE // 7)
    pages = render(call("shell", "a"), call("shell", "b", output=text), Prompt("c"), Reply(text))
    assert pages.chunk("p0")["tools"] == [0, 1, 1, 1]
    assert pages.chunk("p0")["prose"] == [2, 3, 3, 3]
    outputs = [p["text"] for e in pages.entries("tools") for p in e[3] if p["view"] == "output"]
    assert "".join(outputs) == text
    assert all(output.endswith("\n") for output in outputs)
    assert "".join(entry[3] for entry in pages.entries("prose")[1:]) == text
    assert len(pages.html()) < 20_000


def test_deeply_nested_arguments_do_not_overflow():
    value = "core"
    for _ in range(200):
        value = {"a": [value]}
    ((*_, parts),) = render(call("other", arguments=value)).entries("tools")
    assert parts[0]["text"].endswith("- core")


@settings(max_examples=12)
@given(st.text(max_size=8), st.text("<>&\"'`*[]()\\\n \x1b\0", max_size=8))
def test_markup_in_any_field_stays_text(before, after):
    text = before + ATTACK + after
    steps = [
        Prompt(text, attachments=[Attachment(text, name=text)]),
        Thinking(text),
        Reply(text, model=text),
        *(Event(kind, text, text) for kind in EventKind.__args__),
        *(full_call(kind, lambda _: text) for kind in ToolKind.__args__),
        *(call(kind, text, output=text, status="failed") for kind in ToolKind.__args__),
        call("subagent", text, subagents=[key("child")]),
    ]
    names = "name cwd root project worktree branch agent_version role source machine agent_label"
    fields = dict.fromkeys(names.split(), text)
    pages = Pages(
        [
            session(
                steps,
                pull_requests=[f"javascript:{text}", f"https://a.test/{ATTACK.replace(' ', '')}"],
                resume=[text],
                problems=[Problem(text, text)],
                problem_count=1,
                **fields,
            ),
            session([Prompt(text), Reply(text)], "child", parent=key("one"), **fields),
        ]
    )
    tools = pages.chunk("t0")
    parts = [part for entry in tools["steps"] + tools["folded"] for part in entry[-1]]
    markup = [pages.html(), pages.html("child"), *(part.get("html", "") for part in parts)]
    page = BeautifulSoup("".join(markup), "html.parser")
    assert not page.select("x-evil, [onx], [href^='javascript']")
    assert "x-evil" in page.select_one("#s0 .prose").get_text()
