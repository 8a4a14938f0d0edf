"""Whatever a session holds, its page is safe and balanced, and its text is all there."""

import itertools
import json
import re

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from agentsite.model import (
    Attachment,
    Event,
    EventKind,
    FileEdit,
    Problem,
    Prompt,
    Question,
    Reply,
    Request,
    Status,
    Step,
    Thinking,
    Todo,
    ToolCall,
    ToolKind,
)
from agentsite.output.chunks import read_chunk
from tests.render.session.markup import checked_text
from tests.render.session.pages import MODEL, PNG, START, Pages, key
from tests.support.sessions import make_session

ODD = [
    *"\0\x07\r\n\t \u202e\u200b\ufeff\U0001f600é{}%&\\|`*_#[]()/-+",
    *["\x1b[31m", "\x1b[2K", "\x1b]0;", "\x1b", "\n\n", "```\n", "@@\n", "{n}", "cd /repo && "],
    *["\"'><x-evil onx=1></script>", "<!--", "[a](javascript:b)", "![a](https://c.test/d)"],
    *["git commit -m ", "[main 1a2b3c4] ", "3 passed", "9 tests, 99 failures", "long " * 1000],
]
odd = st.lists(st.sampled_from(ODD), max_size=4).map("".join)
# Each § becomes a word of its own.
texts = st.just("") | odd | st.builds(" § {}".format, odd)
times = st.none() | st.sampled_from([0.0, START, START + 0.01, START + 90, START + 1e6, 4e9])
numbers = st.none() | st.sampled_from([0, 1, -1, 2**31])
keys = st.sampled_from([key(name) for name in ("one", "child", "gone")])


def few(items):
    return st.lists(items, max_size=2)


def one_of(literal):
    return st.sampled_from(literal.__args__)


def step(kind, /, **fields):
    return st.builds(kind, at=times, abandoned=st.booleans(), **fields)


attachments = few(st.builds(Attachment, odd, st.sampled_from([b"", PNG, b"<svg>"]), odd, texts))
values = st.recursive(
    texts | numbers | st.booleans(),
    lambda inner: few(inner) | st.dictionaries(odd, inner, max_size=2),
    max_leaves=3,
)
calls = step(
    ToolCall,
    **dict.fromkeys(["target", "description", "text", "output", "note", "feedback"], texts),
    **dict.fromkeys(["incomplete", "polling"], st.booleans()),
    name=odd,
    kind=one_of(ToolKind),
    status=one_of(Status),
    ended_at=times,
    exit_code=numbers,
    first_line=numbers,
    edits=few(st.builds(FileEdit, texts, diff=texts, moved_to=texts)),
    todos=few(st.builds(Todo, texts)),
    questions=few(st.builds(Question, texts, few(texts), st.none() | texts)),
    arguments=st.dictionaries(odd, values, max_size=2),
    attachments=attachments,
    subagents=few(keys),
)
steps = st.one_of(
    calls,
    step(Prompt, text=texts, attachments=attachments, queued=st.booleans(), human=st.booleans()),
    step(Reply, text=texts, model=odd),
    step(Thinking, text=texts),
    step(Event, kind=one_of(EventKind), label=texts, text=texts, failed=st.booleans()),
)
FIELDS = "name cwd root project worktree branch agent_version role source machine agent_label"
facts = st.fixed_dictionaries(
    {
        **dict.fromkeys(FIELDS.split(), odd),
        "pull_requests": few(odd | st.builds("https://a.test/{}".format, odd)),
        "resume": few(odd),
        "problems": few(st.builds(Problem, odd, odd)),
        "problem_count": st.just(2),
        "forked_from": st.none() | keys,
        "requests": few(
            st.builds(Request, at=times, model=st.just(MODEL) | odd, step=st.integers(0, 9))
        ),
    }
)


def with_words(drawn):
    """The steps with each § made a different word, and those words."""
    count = itertools.count()
    written = re.sub("§", lambda _: f"w{next(count)}z", msgspec.json.encode(drawn).decode())
    return msgspec.json.decode(written, type=list[Step]), re.findall(r"w\d+z", written)


@settings(max_examples=25)
@given(st.lists(steps, max_size=5), st.integers(1, 3), facts)
def test_any_session(drawn, repeats, fields):
    own, words = with_words([each for each in drawn for _ in range(repeats)])
    child = make_session(drawn, id="child", parent=key("one"), **fields)
    pages = Pages([make_session(own, **fields), child])
    for name in ("one", "child"):
        body = pages.html(name).partition('<div class="session">')[2]
        checked_text("<div>" + body.partition('<script type="application/json"')[0])
    kept = ""
    for path, data in pages.files.items():
        if re.fullmatch(rf"chunks/{key('one')}-[pt]\d+\.js", path):
            chunk = json.loads(read_chunk(data))
            kept += str(chunk["steps"])
            for entry in chunk["steps"] + chunk.get("folded", []):
                for part in entry[-1] if isinstance(entry[-1], list) else ():
                    checked_text(part.get("html", ""))
    assert [word for word in words if word not in kept] == []
