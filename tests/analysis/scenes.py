"""Short ways to write a session's steps, and to measure them."""

from datetime import UTC, datetime

from agentsite.analysis.measure import Analyst
from agentsite.config import Settings
from agentsite.model import FileEdit, Prompt, Reply, ToolCall
from tests.support.sessions import make_session

MODEL = "claude-sonnet-4-5"


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


START = utc("2026-07-01 10:00")
LATER = utc("2026-12-01")


def ask(text="Please mend the parser", **fields):
    return Prompt(text=text, **fields)


def say(text="Done.", **fields):
    return Reply(text=text, **fields)


def run(command="make", output="", status="ok", **fields):
    return ToolCall(
        name="Bash", kind="shell", target=command, output=output, status=status, **fields
    )


def fail(command="make", output="error: no rule", exit_code=1, **fields):
    return run(command, output, "failed", exit_code=exit_code, **fields)


def read(path="a.py", **fields):
    return ToolCall(name="Read", kind="read", target=path, **{"status": "ok"} | fields)


def edit(path="a.py", diff="@@\n-old\n+new", **fields):
    edits = [FileEdit(path, "update", diff)]
    return ToolCall(name="Edit", kind="edit", target=path, edits=edits, **{"status": "ok"} | fields)


def timed(steps):
    """Steps with no time come ten seconds after the one before, and a call takes two."""
    at = START - 10
    for step in steps:
        at = step.at = at + 10 if step.at is None else step.at
        if isinstance(step, ToolCall) and step.status != "pending":
            step.ended_at = step.ended_at or at + 2
    return steps


def summarise(*family, now=LATER):
    return Analyst(Settings(), now).summarise(family)


def measure(*steps, now=LATER, **fields):
    session = make_session(timed(steps), **{"ending": "finished", "cwd": "/app"} | fields)
    return summarise(session, now=now)[0]
