import base64
import json
import random

from agentsite.model import (
    Attachment,
    Event,
    FileEdit,
    Prompt,
    Question,
    Reply,
    Thinking,
    Todo,
    ToolCall,
)
from agentsite.output.chunks import read_chunk
from agentsite.search import document, full_text
from agentsite.search.document import Field, index_text, read_index_text
from agentsite.search.full_text import text_blocks
from agentsite.search.words import tokens as tokens_of
from tests.search.indexing import write_site
from tests.support.sessions import make_session


def read(steps, **options):
    return read_index_text(index_text(text_blocks(make_session(steps)), **options))


def tokens_by_field(steps):
    found = {}
    for section in read(steps).sections:
        found.setdefault(section.field, set()).update(section.tokens.decode().split())
    return found


def test_each_kind_of_text_goes_to_its_field():
    assert tokens_by_field(
        [
            Prompt(text="asked"),
            Thinking(text="pondered asked"),
            Reply(text="answered"),
            ToolCall(name="Bash", kind="shell", target="make", output="built", status="ok"),
            ToolCall(name="Read", kind="read", target="gone", output="missing", status="failed"),
            Event(kind="shell", label="ls", text="listed"),
            Event(kind="api_error", text="overloaded"),
        ]
    ) == {
        Field.PROMPT: {"asked"},
        Field.REPLY: {"answered"},
        Field.COMMAND: {"make", "ls"},
        Field.FILE: {"gone"},
        Field.ERROR: {"gone", "missing", "overloaded"},
        Field.REST: {"pondered", "built", "listed"},
    }


def full_call():
    return ToolCall(
        **{name: name for name in ("name", "target", "description", "text")},
        **{name: name for name in ("output", "note", "feedback")},
        kind="mcp",
        edits=[FileEdit("path", "update", "+diff", "moved")],
        todos=[Todo("todo", "pending")],
        questions=[Question("question", ["option"], "answer")],
        arguments={"key": [{"inner": "first\nsecond"}, True, None]},
        attachments=[Attachment("text/plain", name="attached", text="contents")],
    )


def test_every_string_of_a_call_is_indexed():
    call = full_call()
    expected = "name target description text output note feedback path diff moved todo question"
    expected += " option answer key inner first second true null attached contents"
    assert set().union(*tokens_by_field([call]).values()) == set(expected.split())


def test_every_text_that_the_browser_reads_is_whole_in_the_full_text(tmp_path):
    """Otherwise the filter of pairs could rule out a phrase that the browser would find."""
    notes = [Attachment("text/plain", name="notes", text="more")]
    steps = [
        Prompt(text="asked", attachments=notes),
        full_call(),
        Event(kind="hook", label="a", text="b"),
    ]
    (block,) = text_blocks(session := make_session(steps))
    chunks = write_site(tmp_path, [[session]]) / "chunks"
    prose, tools = (
        json.loads(read_chunk((chunks / f"{session.key}-{name}.js").read_bytes()))["steps"]
        for name in ("p0", "t0")
    )
    texts = [entry[3] for entry in prose] + [part["text"] for part in tools[0][3]]
    assert len(texts) > 15
    assert [text for text in texts if text.encode() not in block.data] == []


def test_terminal_colours_do_not_stick_to_words():
    call = ToolCall(name="Bash", kind="shell", output="\x1b[31mpanicked\x1b[0m")
    assert tokens_by_field([call]) == {Field.REST: {"panicked"}}


def test_a_blob_is_indexed_by_its_start_and_spares_its_neighbours():
    blob = "start" + base64.b64encode(random.Random(1).randbytes(30_000)).decode()
    (tokens,) = tokens_by_field([Reply(text=f"before {blob} after")]).values()
    assert {"before", "after"} < tokens
    assert any(token.startswith("start") for token in tokens)
    assert len(tokens) < 64


def test_a_long_session_is_cut_into_stretches_that_lose_no_word(monkeypatch):
    monkeypatch.setattr(full_text, "BLOCK_BYTES", 100)
    monkeypatch.setattr(document, "SECTION_TOKENS", 7)
    texts = [[f"s{step}w{n}x" for n in range(200 if step == 5 else 4)] for step in range(30)]
    found = read([Reply(text=" ".join(words)) for words in texts]).sections
    assert max(len(section.tokens.split()) for section in found) == 7
    assert max(section.last_step - section.first_step for section in found) < 5
    for step, words in enumerate(texts):
        around = [s for s in found if s.first_step <= step <= s.last_step]
        tokens = {token.decode() for section in around for token in section.tokens.split()}
        assert {token.decode() for token in tokens_of(map(str.encode, words))} <= tokens


def test_a_session_without_text_has_no_sections():
    assert read([]).sections == read([Reply(text="… !")]).sections == []


def test_a_huge_step_is_cut_between_words(monkeypatch):
    monkeypatch.setattr(document, "_SLICE_BYTES", 3)
    found = tokens_by_field([Reply(text="crème,brûlée\nfor_two")])
    assert found == {Field.REPLY: {"creme", "brulee", "fortwo", "two"}}


def test_only_few_messages_are_gathered(monkeypatch):
    notes = Attachment("text/plain", name="notes", text="no message")
    steps = [Prompt(text="Why?", attachments=[notes]), Thinking(text="Hm"), Reply(text="So", at=5)]
    assert read(steps).messages == [(0, "prompt", None, "Why?", None), (2, "reply", 5, "So", None)]
    assert read(steps, is_subagent=True).messages is None
    monkeypatch.setattr(full_text, "BLOCK_BYTES", 1)
    monkeypatch.setattr(document, "FEW_MESSAGES", 5)
    assert read(steps).messages is None
