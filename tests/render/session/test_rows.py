import pytest

from agentsite.model import Attachment, Event, Prompt, Reply, Thinking, Todo
from tests.render.session.pages import (
    PNG,
    TOUR,
    Pages,
    call,
    edit,
    key,
    long_steps,
    render,
    session,
    tour_family,
)


@pytest.fixture(scope="module")
def tour():
    return Pages(tour_family())


def line(element):
    return [part.get_text().strip() for part in element.select_one("summary, p").children]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("read", ["Read", "src/retry.py", "2 lines", "2s"]),
        ("edit", ["Edit", "src/retry.py", "+1 −1", "2s"]),
        (
            "failure",
            ["Run", "pytest -q", "1 failed, 3 passed · exit 1", "2s", "AssertionError: too soon"],
        ),
        ("sly", ["Run", "echo safe⟨U+202E⟩⟨U+200B⟩fr- mr", "no output", "2s"]),
        ("todos", ["Plan", "Test it", "1 of 2 done", "2s"]),
        ("question", ["Ask", "How long?", "30s"]),
        ("declined", ["Edit", "setup.py", "declined", "Leave that file alone"]),
        ("partial", ["Run", "tail -f log", "so far, partial", "2s"]),
        ("commit", ["Commit", "Wait longer", "1a2b3c4", "2s"]),
        ("thought", ["Thinking", "Weighing it up"]),
        ("compaction", ["Context compacted", "auto"]),
        ("typed", ["You ran", "git status", "clean nothing to commit"]),
    ],
)
def test_a_row_tells_what_happened(tour, name, expected):
    assert line(tour.soup().find(id=f"s{TOUR[name]}")) == expected


def test_a_subagents_row_has_its_facts_and_conclusion(tour):
    verb, task, facts, _, conclusion = line(tour.soup().find(id=f"s{TOUR['subagent']}"))
    assert (verb, task, conclusion) == ("Agent", "Review", "The child is done")
    assert facts == "claude-sonnet-4-5 · 3 steps · $0.30"


def test_other_calls_are_named():
    page = render(
        call("mcp", name="mcp__github__get_issue", arguments={"number": 7}),
        call("other", name="", output="stray"),
        call("shell", "cd /repo && wc /repo/a.py", status="pending"),
        call("shell", "grep x y", status="failed", exit_code=1),
        call("shell", "make", status="unrecorded"),
        call("shell", "mix test", output="Finished in 1s\n31 tests, 0 failures\n"),
        call("subagent", "explorer", text="Map it", output='{"id": 1}', subagents=[key("gone")]),
    ).soup()
    assert line(page.find(id="s0"))[:3] == ["MCP", "github: get_issue", "7"]
    assert line(page.find(id="s1"))[:2] == ["Result", "Its call is not in the log"]
    assert line(page.find(id="s2"))[:3] == ["Run", "wc a.py", "no result"]
    assert "failed" not in page.find(id="s3")["class"]
    assert line(page.find(id="s4")) == ["Run", "make", "2s"]
    assert line(page.find(id="s5"))[2] == "31 passed"
    assert line(page.find(id="s6")) == ["Agent", "Map it", "its log is missing", "2s"]


@pytest.mark.parametrize(
    ("steps", "heading"),
    [
        ([call("read", f"/repo/{n}") for n in range(8)], "Read 8 files"),
        (
            [call("read", "a"), Thinking("hm"), call("read", "a"), call("search", "b")],
            "Read 1 file, 1 search",
        ),
        ([edit(f"/repo/{n % 2}") for n in range(5)], "5 edits to 2 files"),
        ([call("shell", "ls") for _ in range(6)], "Ran 6 commands"),
        ([call("shell", "make", polling=True) for _ in range(2)], "Waited 2 times"),
        ([call("plan", todos=[Todo("a", "pending")]) for _ in range(3)], "3 updates to the plan"),
        ([Event("api_error", text="Overloaded") for _ in range(3)], "3 API errors"),
        ([Event("hook", "Stop") for _ in range(3)], "3 hooks ran"),
        ([call("shell", "make", status="interrupted") for _ in range(3)], "3 calls"),
    ],
)
def test_runs_fold(steps, heading):
    (run,) = render(Prompt("Go"), *steps, Reply("Done")).soup().select(".run")
    assert line(run)[0] == heading
    assert len(run.select("[id]")) == len(steps)


def test_a_reason_for_declining_is_never_folded_away():
    page = render(
        *(edit("a", status="declined", feedback=why) for why in ["", "", "", "No"])
    ).soup()
    assert line(page.select_one(".run")) == ["3 calls", "a", "declined"]
    assert page.select_one(".segment > #s3 q").string == "No"


@pytest.mark.parametrize(
    ("command", "shown"),
    [("cd src/app && make", "make"), ("cd .. && make", None), ("cd /etc && rm x", None)],
)
def test_only_a_cd_inside_the_checkout_is_left_out(command, shown):
    assert line(render(call("shell", command)).soup().find(id="s0"))[1] == (shown or command)


def test_a_failure_is_never_folded_away():
    reads = [call("read", name) for name in "abcdefg"]
    reads[3].status = "failed"
    page = render(*reads).soup()
    assert len(page.select(".run")) == 2
    assert page.select_one(".segment > .failed")["id"] == "s3"


def test_the_first_screen(tour):
    page = tour.soup()
    figures = page.select_one(".figures").get_text(" ", strip=True)
    assert "$0.60 $0.30 own" in figures
    assert "Files changed 2 +2 −2" in figures
    request, answer = page.select(".gist a")
    assert (request["href"], request.span.string) == ("#s0", "Make retries patient")
    assert answer.span.string.startswith("Retries now wait 30 seconds.")
    assert page.select_one(".problems code").string == "one.jsonl:12"
    assert page.select_one(".byline .badge").string == "Archived"
    assert page.select_one(".pull-request")["href"] == "https://example.test/pull/7"
    assert page.find(id=f"s{TOUR['intro']}")["data-cost"] == "$0.15"
    assert f"#s{TOUR['failure2']}" in [link["href"] for link in page.select(".penalty a")]


def test_the_outline(tour):
    entries = [(li["class"][0], li.a["href"]) for li in tour.soup().select(".outline li")]
    kinds = "prompt", "failure", "compaction", "prompt", "commit", "failure"
    names = "request", "failure", "compaction", "second", "commit", "failure2"
    assert entries == [(k, f"#s{TOUR[n]}") for k, n in zip(kinds, names, strict=True)]


def test_relatives_link_both_ways(tour):
    def link(name, selector):
        return tour.soup(name).select_one(f"{selector} a")["href"]

    assert link("one", ".agent") == f"{key('child')}.html"
    assert link("child", ".lineage") == f"{key('one')}.html#s{TOUR['subagent']}"
    assert link("one", "#s2 + .fork") == f"{key('fork')}.html"
    assert link("fork", ".lineage") == f"{key('one')}.html#s2"
    assert tour.soup().select_one(".abandoned > .prompt")["id"] == f"s{TOUR['rewound']}"


def test_a_missing_relative_is_not_linked():
    page = render(call("subagent", subagents=[key("gone")]), parent=key("lost")).html()
    assert "is not in this site" in page
    assert key("gone") not in page
    assert key("lost") not in page


def test_an_attachments_bytes_decide_whether_it_is_written():
    attachments = [
        Attachment("text/html", PNG, "../../evil.html"),
        Attachment("image/png", b"<svg onload='alert(1)'/>", "drawing"),
        Attachment("image/png", name="absent.png"),
    ]
    pages = render(Prompt("See", attachments=attachments))
    (path,) = [path for path in pages.files if path.startswith("media/")]
    assert path.endswith(".png")
    assert pages.soup().select_one(".media img")["src"] == f"../{path}"
    assert "drawing (24 B) is left out" in pages.html()
    assert "absent.png is not in the log" in pages.html()


def test_the_diagram_library_ships_only_with_a_diagram(tour):
    assert not any("mermaid" in path for path in tour.files)
    assert any("mermaid" in path for path in render(Reply("```mermaid\ngraph TD\n```")).files)


def test_a_long_session_has_every_step_in_exactly_one_segment():
    pages = Pages([session(long_steps(3000))])
    later = [path for path in pages.files if "-h" in path]
    html = pages.html() + "".join(pages.chunk(f"h{n + 2}")["html"] for n in range(len(later)))
    steps = [int(rest.split()[0]) for rest in html.split(" id=s")[1:]]
    assert steps == list(range(3000))
    assert len(pages.html()) < 300_000
    assert (
        pages.html().count("<li class=prompt") + pages.chunk("lists")["outline"].count("<li") == 300
    )


def test_a_session_with_no_steps_says_so():
    assert "holds no conversation" in render().html()
