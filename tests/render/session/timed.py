"""Sessions whose times are known, for the timeline, Replay and Vitals."""

from agentsite.model import Event, Prompt, Reply, Request, Thinking, ToolCall
from tests.render.session.pages import MODEL, START, call, edit, key, long_steps
from tests.support.sessions import make_session

MARKUP = "<img src=x onerror=alert(1)>"


def timed(name, rows, **fields):
    """Each row is a step, its seconds from the start, and for a call the seconds that it took."""
    for step, at, *took in rows:
        step.at = None if at is None else START + at
        if took:
            step.ended_at = step.at + took[0]
    fields = {"cwd": "/repo", "root": "/repo", "project": "repo", "ending": "finished"} | fields
    return make_session([row[0] for row in rows], id=name, **fields)


def request(step, at, fresh, cached, output):
    counts = {"input": fresh, "cache_read": cached, "output": output, "context": fresh + cached}
    return Request(at=START + at, model=MODEL, step=step, **counts)


def story_rows():
    """Two turns, with an hour's pause between them."""
    failed = {"status": "failed", "exit_code": 1, "output": "AssertionError: too soon"}
    return {
        "request": (Prompt("Make retries patient"), 0),
        "thought": (Thinking("It is the timeout."), 2),
        "read": (call("read", "/repo/a.py", output="a"), 4, 2),
        "read2": (call("read", "/repo/b.py", output="b"), 4.5, 2),
        "read3": (call("read", "/repo/c.py", output="c"), 5, 2),
        "failure": (call("shell", "pytest -q", **failed), 10, 8),
        "edit": (edit("/repo/src/retry.py"), 20, 1),
        "left": (call("subagent", description="Review it", subagents=[key("left")]), 24, 12),
        "right": (call("subagent", description=MARKUP, subagents=[key("right")]), 25, 15),
        "answer": (Reply("Retries now wait." + "\n\nMore to say." * 25, model=MODEL), 44),
        "second": (Prompt("Now commit it"), 3644),
        "compaction": (Event("compaction", "auto", "So far so good."), 3646),
        "declined": (edit("/repo/setup.py", status="declined"), 3648, 30),
        "edit2": (edit("/repo/README.md", "@@\n+New\n+Lines"), 3680, 1),
        "edit3": (edit("/repo/src/retry.py"), 3682, 1),
        "commit": (call("shell", "git commit -m x", output="[main 1a2b3c4] Wait longer"), 3685, 2),
        "done": (Reply("Committed.", model=MODEL), 3690),
    }


STORY = {name: index for index, name in enumerate(story_rows())}


def story_family():
    """The session costs $0.75 itself, and each of its two subagents $0.15."""

    def subagent(name, start, end):
        rows = [(Prompt(f"Be the {name} one", human=False), start), (Reply("Fine."), end)]
        return timed(name, rows, parent=key("story"), requests=[request(1, end, 0, 0, 10_000)])

    requests = [
        request(STORY["thought"], 2, 50_000, 0, 10_000),
        request(STORY["answer"], 44, 10_000, 100_000, 10_000),
        request(STORY["done"], 3690, 30_000, 0, 10_000),
    ]
    story = timed("story", story_rows().values(), requests=requests, context_window=200_000)
    return [story, subagent("left", 24, 36), subagent("right", 25, 40)]


def untimed_session():
    """Its log has no results either."""
    calls = [call("shell", command, status="unrecorded") for command in ("ls", "pwd")]
    steps = [Prompt("No clock here"), *calls, Reply("None.")]
    return timed("untimed", [(step, None) for step in steps])


def long_family(count, subagents=0):
    """A step every two seconds, a pause every thousand steps, and a request for every other."""

    def at(index):
        return 2 * index + 3600 * (index // 1000)

    steps = list(long_steps(count))
    family = []
    for number in range(subagents):
        index = number * count // subagents // 10 * 10 + 2
        name = f"helper {number}"
        steps[index] = call("subagent", description=f"Task {number}", subagents=[key(name)])
        rows = [(Prompt("Help", human=False), at(index)), (Reply("Done"), at(index) + 280)]
        family.append(timed(name, rows, parent=key("long")))
    for step in steps[7::130]:
        step.status, step.exit_code = "failed", 2
    rows = [
        (step, at(index), *([1 + index % 4] if isinstance(step, ToolCall) else []))
        for index, step in enumerate(steps)
    ]
    requests = [request(n, at(n), 300, 60 * (n % 3000), n % 700) for n in range(1, count, 2)]
    return [timed("long", rows, requests=requests), *family]
