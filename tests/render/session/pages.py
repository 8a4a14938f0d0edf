"""Renders sessions that are made in memory, and a session with one of everything."""

import base64
import json
from pathlib import Path

from bs4 import BeautifulSoup

from agentsite.analysis.measure import Analyst
from agentsite.config import Settings
from agentsite.model import (
    Attachment,
    Event,
    FileEdit,
    Problem,
    Prompt,
    Question,
    Reply,
    Request,
    Thinking,
    Todo,
    ToolCall,
    session_key,
)
from agentsite.output.chunks import read_chunk
from agentsite.render.session import SessionRenderer
from agentsite.render.site import SiteInfo, render_site
from agentsite.render.theme import Theme
from tests.support.browser import file_url, visit
from tests.support.sessions import make_session

START = 1_780_000_000
MODEL = "claude-sonnet-4-5"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
DIFF = "@@ -7,2 +7,2 @@\n def retry():\n-    return wait(seconds=5)\n+    return wait(seconds=30)"


def key(name):
    return session_key("claude", name)


class Pages:
    """A writer that keeps the files of the families that it renders."""

    def __init__(self, *families):
        settings = Settings(timezone="UTC")
        self.files = {}
        self.summaries = []
        self._theme = Theme(settings)
        analyst = Analyst(settings, now=START + 10**7)
        for family in families:
            summaries = analyst.summarise(family)
            SessionRenderer(self._theme, analyst).render(family, summaries, self)
            self.summaries += summaries

    def write(self, path, data):
        self.files[path] = data

    def html(self, name="one"):
        return self.files[f"sessions/{key(name)}.html"].decode()

    def soup(self, name="one"):
        return BeautifulSoup(self.html(name), "html.parser")

    def chunk(self, suffix, name="one"):
        return json.loads(read_chunk(self.files[f"chunks/{key(name)}-{suffix}.js"]))

    def entries(self, series, name="one"):
        """Those of all the "prose" or "tools" chunks."""
        count = len(self.chunk("p0", name)[series])
        return [e for n in range(count) for e in self.chunk(f"{series[0]}{n}", name)["steps"]]

    def save_site(self, folder):
        render_site(self._theme, self.summaries, self, SiteInfo(START))
        for path, data in self.files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(data)
        return Path(folder)


def session(steps, name="one", /, **fields):
    steps = list(steps)
    for place, each in enumerate(steps):
        each.at = START + 10 * place
        if isinstance(each, ToolCall):
            each.ended_at = each.at + 2
    fields = {"cwd": "/repo", "root": "/repo", "project": "repo", "ending": "finished"} | fields
    return make_session(steps, id=name, **fields)


def render(*steps, **fields):
    return Pages([session(steps, **fields)])


def call(kind, target="", **fields):
    return ToolCall(**{"name": kind.title(), "status": "ok"} | fields, kind=kind, target=target)


def edit(path, diff=DIFF, **fields):
    return call("edit", path, edits=[FileEdit(path, "update", diff)], **fields)


def tour_steps():
    """By name, so that tests need no indexes."""
    log = "\n".join(f"line {n}" if n != 150 else "a buried needle" for n in range(300))
    return {
        "request": Prompt("Make retries patient", attachments=[Attachment("image/png", PNG)]),
        "thought": Thinking("**Weighing it up**\n\nThe `needle` is in the timeout."),
        "intro": Reply("Looking now.\n\n```python\nprint('hi')\n```", model=MODEL),
        "read": call("read", "/repo/src/retry.py", output="def retry():\n    pass", first_line=7),
        "read2": call("read", "/repo/src/wait.py", output="import time", first_line=1),
        "search": call("search", "wait(", output="src/retry.py:8", arguments={"glob": "*.py"}),
        "long": call("shell", "cat build.log", output=log),
        "failure": call(
            "shell",
            "pytest -q",
            status="failed",
            exit_code=1,
            output="\x1b[31mAssertionError: too soon\x1b[0m\n1 failed, 3 passed",
        ),
        "edit": edit("/repo/src/retry.py"),
        "sly": call("shell", "echo safe\u202e\u200bfr- mr"),
        "todos": call("plan", todos=[Todo("Fix it", "completed"), Todo("Test it", "in_progress")]),
        "question": call("question", questions=[Question("How long?", ["5s", "30s: calm"], "30s")]),
        "subagent": call("subagent", description="Review", text="Look", subagents=[key("child")]),
        "declined": edit("/repo/setup.py", status="declined", feedback="Leave that file alone"),
        "context": Event("context", "Reminder", "First line\nInjected needle"),
        "compaction": Event("compaction", "auto", "## So far\n\nRetries were made patient."),
        "rewound": Prompt("Try something else", abandoned=True),
        "second": Prompt("\n".join(f"Requirement {n}" for n in range(40)), queued=True),
        "typed": Event("shell", "git status", "\x1b[32mclean\x1b[0m\nnothing to commit"),
        "edit2": edit("/repo/README.md", "@@\n-Old\n+New"),
        "partial": call("shell", "tail -f log", output="so far", incomplete=True),
        "commit": call("shell", "git commit -m 'Wait longer'", output="[main 1a2b3c4] Wait longer"),
        "failure2": call("shell", "git push", status="failed", exit_code=128, output="fatal: no"),
        "answer": Reply("Retries now wait **30** seconds." + "\n\nMore to say." * 40, model=MODEL),
    }


TOUR = {name: index for index, name in enumerate(tour_steps())}


def go(page, site, place="", name="one"):
    visit(page, f"{file_url(site)}sessions/{key(name)}.html{place}")


def step(page, name):
    return page.locator(f"#s{TOUR[name]}")


def tour_family():
    def requests(*steps):
        return [Request(at=START, model=MODEL, step=step, output=10_000) for step in steps]

    def subagent(name, parent, *steps):
        steps = [Prompt(f"Be the {name}", human=False), *steps, Reply(f"The {name} is done")]
        return session(steps, name, parent=key(parent), requests=requests(1))

    spawn = call("subagent", description="Dig deeper", subagents=[key("grandchild")])
    return [
        session(
            tour_steps().values(),
            requests=requests(TOUR["intro"], TOUR["answer"]),
            resume=["claude", "--resume", "one"],
            pull_requests=["https://example.test/pull/7"],
            problems=[Problem("one.jsonl", "not JSON", 12)],
            problem_count=1,
            archived=True,
        ),
        subagent("child", "one", spawn),
        subagent("grandchild", "child", call("shell", "ls", output="deep.txt\nother.txt")),
        session([Prompt("Another way")], "fork", forked_from=key("one"), forked_at=3),
    ]


def long_steps(count):
    """Turns of ten steps. Step n says "step n"."""
    for n in range(count):
        if n % 10 == 0:
            yield Prompt(f"Please do step {n}.")
        elif n % 10 in (1, 9):
            yield Reply(f"This is step {n}.", model=MODEL)
        elif n % 10 == 5:
            yield edit(f"/repo/src/file{n % 1000}.py", f"@@\n-old\n+step {n}.")
        else:
            yield call("shell", f"make target{n}", output=f"built step {n}.\nok")
