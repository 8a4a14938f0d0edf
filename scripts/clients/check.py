"""Compares what agentsite read with what the script made happen."""

from collections.abc import Iterator
from typing import Any

from agentsite.model import Prompt, Reply, Session, Thinking, ToolCall
from scripts.clients.clients import Client
from scripts.clients.story import ERRAND, NEW_LINE, NOTES, OLD_LINE, TURNS, Answer, answers

_ADDED = [f"+{NOTES.strip()}"]
# The kind, status and changed lines of the call that each move makes.
_CALLS = {
    "read": ("read", "ok", []),
    "failing edit": ("edit", "failed", ["-print(sum)", f"+{NEW_LINE}"]),
    "edit": ("edit", "ok", [f"-{OLD_LINE}", f"+{NEW_LINE}"]),
    "write": ("write", "ok", _ADDED),
    "subagent": ("subagent", "ok", []),
    "report": ("other", "ok", []),
}


def differences(client: Client, sessions: list[Session]) -> list[str]:
    return [
        f"{name}: read {found!r}, expected {expected!r}"
        for name, found, expected in _comparisons(client, sessions)
        if found != expected
    ]


def _comparisons(client: Client, sessions: list[Session]) -> Iterator[tuple[str, Any, Any]]:
    turns = [turn for turn in TURNS if turn.start in client.starts]
    served = [answer for given in answers(turns, client.tools) for answer in given]
    steps = [step for session in sessions for step in session.steps]
    prompts = [step for step in steps if isinstance(step, Prompt)]
    yield "agents", {session.agent for session in sessions}, {client.agent}
    yield "projects", {session.project for session in sessions}, {"demo"}
    yield "endings", {session.ending for session in sessions}, {"finished"}
    yield "problems", [problem for session in sessions for problem in session.problems], []
    yield "unknown records", [name for session in sessions for name in session.unknown_records], []
    typed = sorted(prompt.text for prompt in prompts if prompt.human)
    yield "prompts", typed, sorted(turn.prompt for turn in turns)
    replies = sorted(step.text for step in steps if isinstance(step, Reply))
    yield "replies", replies, sorted(answer.text for answer in served if answer.text)
    thoughts = [step.text for step in steps if isinstance(step, Thinking)]
    yield "thoughts", thoughts, [answer.thought for answer in served if answer.thought]
    calls = [step for step in steps if isinstance(step, ToolCall)]
    yield from _call_comparisons(calls, served)
    yield from _token_comparisons(client, sessions, served)
    yield from _lineage_comparisons(client, sessions, calls)
    errands = [prompt.text for prompt in prompts if not prompt.human]
    yield "instructions", errands, [ERRAND] * ("subagent" in client.tools)


def _call_comparisons(
    calls: list[ToolCall], served: list[Answer]
) -> Iterator[tuple[str, Any, Any]]:
    def changes(call: ToolCall) -> list[str]:
        lines = (line for edit in call.edits for line in edit.diff.split("\n"))
        return [line for line in lines if line.startswith(("+", "-"))]

    found = [(call.kind, call.status, changes(call)) for call in calls if call.kind != "shell"]
    yield (
        "calls",
        sorted(found),
        sorted(_CALLS[each.tool] for each in served if each.tool in _CALLS),
    )
    runs = [
        (call.status, call.exit_code, call.output.strip().split("\n")[-1].partition(":")[0])
        for call in calls
        if call.kind == "shell"
    ]
    ran = any(answer.tool == "shell" for answer in served)
    yield "commands", runs, [("failed", 1, "NameError"), ("ok", 0, "6")] if ran else []


def _token_comparisons(
    client: Client, sessions: list[Session], served: list[Answer]
) -> Iterator[tuple[str, Any, Any]]:
    requests = [request for session in sessions for request in session.requests]
    found = sorted(
        (each.input + each.cache_read, each.cache_read, each.output) for each in requests
    )
    sent = [
        (
            each.prompt,
            each.cached if client.logs_cache else 0,
            each.output - (0 if client.logs_reasoning else each.reasoning),
        )
        for each in served
    ]
    if not client.logs_requests:
        sent = [(sum(n[0] for n in sent), sum(n[1] for n in sent), sum(n[2] for n in sent))]
    yield "prompt, cached and output tokens", found, sent
    yield "requests without a model", [each for each in requests if not each.model], []


def _lineage_comparisons(
    client: Client, sessions: list[Session], calls: list[ToolCall]
) -> Iterator[tuple[str, Any, Any]]:
    originals = [each.key for each in sessions if not each.parent and not each.forked_from]
    yield "sessions after a resume", len(originals), 1 if client.resumes_in_place else 2
    sources = [each.forked_from for each in sessions if each.forked_from]
    yield "sources of forks", sources, originals * ("fork" in client.starts)
    children = [each for each in sessions if each.parent]
    known = [each.parent in originals for each in children]
    yield "subagents with a parent", known, [True] * ("subagent" in client.tools)
    started = [key for call in calls for key in call.subagents]
    yield "subagents of calls", started, [each.key for each in children]
