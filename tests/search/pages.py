"""Sessions to search, and ways to drive a search panel."""

import re
from datetime import UTC, datetime

from msgspec.structs import replace

from agentsite.model import Event, FileEdit, Prompt, Reply, Thinking, ToolCall
from tests.support.sessions import make_session

QUERY = ".search-panel input[type=search]"


def session(title, steps, day=1, **fields):
    at = datetime(2026, 3, day, 12, tzinfo=UTC).timestamp()
    steps = [replace(step, at=at) for step in steps]
    return make_session(steps, **{"id": title, "name": title, "project": "shop"} | fields)


def sample_families():
    path = "src/widget/retry_policy.py"
    deploy = session(
        "Deploy",
        [
            Prompt(text="Ship the gondola widget"),
            Thinking(text="\x1b]Pondering how"),
            ToolCall(
                name="Bash",
                kind="shell",
                target="git add --dry-run widget",
                arguments={"timeout": 5},
                status="failed",
                output="fatal: pathspec is beyond a symbolic link",
            ),
            ToolCall(
                name="Edit",
                kind="edit",
                target=path,
                status="ok",
                edits=[FileEdit(path, "update", "@@\n+useJitteredBackoff(x => x)")],
            ),
            ToolCall(name="mcp__hub__create_issue", kind="mcp", arguments={"body": "a\nlabelled"}),
            ToolCall(name="Bash", kind="shell", status="ok", output="\x1b[32mchartreuse\x1b[0m"),
            Event(kind="api_error", text="Overloaded"),
            Event(kind="shell", label="uptime", text="3 days"),
        ],
    )
    helper = session("Helper", [Reply(text="A widget")], parent=deploy.key, project=None)
    codex = {"agent": "codex", "agent_label": "Codex", "project": "airship"}
    others = [
        session("Zeppelin notes", [Reply(text="Ballast for the widget")], day=2, **codex),
        session("<b>Bold</b>", [Prompt(text='<img src=x onerror="alert(1)">')], day=3),
        session("Phrase", [Reply(text="amber"), Thinking(text="an Amber falcon")], day=4),
        session("Near", [Reply(text="the falcon is amber")], day=5),
        session("Same step", [Prompt(text=f"amber {'and so on ' * 40} falcon")], day=6),
        session("Spread", [Prompt(text="amber"), Prompt(text="falcon")], day=7),
    ]
    return [[deploy, helper], *([each] for each in others)]


def settled(page):
    page.wait_for_selector(".search-body[aria-busy=false]", state="attached")


def listed(page):
    """Each session's title and its hits' steps. A hit on the title alone has no step."""
    groups = page.eval_on_selector_all(
        ".search-group",
        """(groups) => groups.map((group) => [
          group.querySelector(".search-title").textContent,
          [...group.querySelectorAll("a[data-result]")].map((hit) => hit.hash),
        ])""",
    )
    return [(title, [_step(fragment) for fragment in hashes]) for title, hashes in groups]


def _step(fragment):
    return int(found[1]) if (found := re.match(r"#s(\d+)&q=", fragment)) else None


def search(page, query):
    page.locator(QUERY).fill(query)
    settled(page)
    return listed(page)
