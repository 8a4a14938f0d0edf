from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from agentsite.model import Event, Prompt, Reply, Thinking, ToolCall, ToolKind
from scripts.demo.stories import demo_files
from tests.support.sessions import read_families
from tests.support.site_text import find_text

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name, content in demo_files().items():
        (home / f".{name}").parent.mkdir(parents=True, exist_ok=True)
        (home / f".{name}").write_bytes(content)
    return [session for family in read_families(home) for session in family]


def steps_of(sessions, kind):
    return [step for session in sessions for step in session.steps if isinstance(step, kind)]


def test_the_committed_files_are_the_scripts_output():
    committed = {
        path.relative_to(EXAMPLES).as_posix(): path.read_bytes()
        for path in EXAMPLES.glob("*/**/*")
        if path.is_file()
    }
    assert committed == demo_files(), "run `python -m scripts.demo`"
    assert sum(map(len, committed.values())) < 400_000


def test_the_readme_lists_every_session(sessions):
    readme = (EXAMPLES / "README.md").read_text(encoding="utf-8")
    assert [s.name for s in sessions if not s.parent and f"| {s.name}" not in readme] == []


def test_every_kind_of_session_is_there(sessions):
    by_key = {session.key: session for session in sessions}
    assert [problem for session in sessions for problem in session.problems] == []
    assert {session.project for session in sessions} == {"tidewatch", "pantry", "logslice"}
    assert {session.agent for session in sessions if session.automated} == {"claude", "codex"}
    assert max(Counter(session.parent for session in sessions if session.parent).values()) == 2
    assert any(by_key[session.parent].parent for session in sessions if session.parent)
    assert any(session.forked_from in by_key for session in sessions)
    assert any(session.worktree for session in sessions)
    assert any(session.pull_requests for session in sessions)
    assert any(session.ending == "errored" for session in sessions)
    assert all(session.requests for session in sessions)


def test_every_kind_of_call_is_there(sessions):
    calls = steps_of(sessions, ToolCall)
    assert {call.kind for call in calls} == set(get_args(ToolKind))
    assert {call.status for call in calls} == {"ok", "failed", "declined", "interrupted"}
    assert any(call.feedback for call in calls)
    assert any("\x1b[" in call.output for call in calls)
    assert any(edit.diff.startswith("@@ -") for call in calls for edit in call.edits)
    assert any(question.answer for call in calls for question in call.questions)


def test_every_kind_of_message_is_there(sessions):
    assert {event.kind for event in steps_of(sessions, Event)} >= {
        *("command", "shell", "hook", "recap", "compaction", "api_error", "interruption", "mode")
    }
    prompts = steps_of(sessions, Prompt)
    assert any(prompt.queued for prompt in prompts)
    assert any(prompt.abandoned for prompt in prompts)
    assert any(a.data.startswith(b"\x89PNG") for prompt in prompts for a in prompt.attachments)
    assert steps_of(sessions, Thinking)
    replies = "\n".join(reply.text for reply in steps_of(sessions, Reply))
    assert [mark for mark in ("```mermaid", "|---|", "味噌") if mark not in replies] == []


def test_the_site_builds_strictly_and_masks_the_password(demo_site):
    found = find_text(demo_site, ["tide@demo7", "/Users/demo", "DB_PASSWORD=[REDACTED:password]"])
    assert list(found) == ["DB_PASSWORD=[REDACTED:password]"]
