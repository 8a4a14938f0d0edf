"""Reads an ATIF trajectory, with the subagents inside it and those in files beside it."""

import os
import re
from collections.abc import Iterator
from functools import partial

import orjson

from agentsite.model import Request, Session, ToolCall
from agentsite.readers.atif import READER, STEP_ID, TRAJECTORY, beside, results_of
from agentsite.readers.common.calls import ToolTable, set_exit_code, tool_call
from agentsite.readers.common.chat import (
    Injected,
    add_prompt,
    add_timed_call,
    complete,
    text_and_files,
)
from agentsite.readers.common.delegation import adopt_instructed
from agentsite.readers.common.documents import document_stream, fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import BytesStream, Family, Record, Stream
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import count, shallow, table, tables, text, timestamp

_TOOLS: ToolTable = {
    "bash_command": ("shell", "keystrokes"),
    "execute_bash": ("shell",),
    "exec": ("shell",),
    "exec_command": ("shell",),
    "shell_command": ("shell",),
    "web_search_call": ("web",),
    "spawn_agent": ("subagent",),
    "find_file_by_name": ("search",),
    "run_subagent": ("subagent", "profile"),
}
# Harbor's conversions of other agents' logs give the harness's messages to the user.
_INJECTED: Injected = dict.fromkeys(
    (
        "# AGENTS.md instructions", "<environment_context>", "<recommended_plugins>",
        "<subagent_notification>", "<turn_aborted>", "<task-notification>", "<system-reminder>",
        "<local-command-", "<command-", "<bash-input>", "<bash-stdout>",
        "[Request interrupted by user",
    ),
    ("context", "System"),
)  # fmt: skip
_EDITOR_STATE = re.compile(r"<(ide_opened_file|ide_selection)>(.*?)</\1>", re.S)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:?) (-?\d+)$", re.M)
make_call = partial(tool_call, tools=_TOOLS)
_TOKENS = TokenNames(
    "prompt_tokens", "completion_tokens", "cached_tokens", "cache_creation_input_tokens",
    "cost_usd", input_includes_cache=True,
)  # fmt: skip
DEVIN_TOKENS = TokenNames(
    "input_tokens", "output_tokens", "cache_read_tokens", "cache_creation_tokens"
)


def read_family(family: Family) -> list[Session]:
    runs: dict[str, Trajectory] = {}
    for capture in family.captures:
        draft = Draft(capture.head, READER.label, capture.source, family.spool)
        runs[capture.head.id] = Trajectory(draft, capture.streams[TRAJECTORY])
    named = runs | {os.path.normpath(run.draft.session.source): run for run in runs.values()}
    for run in runs.values():
        session = run.draft.session
        for name, call_id in run.subagents.items():
            if child := named.get(name):
                adopt_instructed(run.draft, child.draft, call_id)
        if (later := named.get(beside(session.source, run.continued_in))) and later is not run:
            later.draft.session.forked_from = session.key
            later.draft.session.forked_at = len(session.steps)
    return [session for run in runs.values() for session in run.sessions()]


def _request(metrics: Record, at: float | None, model: str | None, step: int) -> list[Request]:
    return _TOKENS.request(table(metrics.get("extra")) | metrics, at, model, step)


class Trajectory:
    def __init__(self, draft: Draft, log: Stream) -> None:
        self.draft = draft
        # The call that started each subagent, by the subagent's path or id.
        self.subagents: dict[str, str] = {}
        fields = fields_of(log)
        agent, session = table(fields.get("agent")), draft.session
        self.continued_in = text(fields.get("continued_trajectory_ref"))
        self._model = text(agent.get("model_name")) or None
        self._last_at: float | None = None
        names = [text(agent.get("name")), text(agent.get("version"))]
        session.agent_version = " ".join(n for n in names if n and n != session.agent) or None
        read_entries(draft, log, STEP_ID, self._step)
        embedded = enumerate(tables(fields.get("subagent_trajectories")))
        self._embedded = [self._subagent(each, str(number)) for number, each in embedded]
        # The totals may include subagents, which count their own requests.
        if not (session.requests or self.subagents or self._embedded):
            totals = table(fields.get("final_metrics"))
            metrics = {name.removeprefix("total_"): value for name, value in totals.items()}
            whole = _request(metrics, self._last_at, self._model, len(draft.steps) - 1)
            session.requests = as_total(whole)

    def sessions(self) -> Iterator[Session]:
        yield self.draft.finish()
        for child in self._embedded:
            yield from child.sessions()

    def _subagent(self, document: Record, number: str) -> "Trajectory":
        own_id = text(document.get("trajectory_id")) or number
        child = self.draft.subagent(own_id, self.subagents.get(own_id, ""))
        content = BytesStream(orjson.dumps(shallow(document)))
        return Trajectory(child, document_stream(content, "steps", STEP_ID))

    def _step(self, step: Record) -> None:
        if step.get("is_copied_context") is True:
            return
        draft, first = self.draft, len(self.draft.steps)
        details = table(step.get("metadata")) | table(step.get("extra"))
        at = timestamp(step.get("timestamp") or details.get("created_at"))
        model = text(details.get("generation_model") or step.get("model_name")) or self._model
        self._last_at = at or self._last_at
        said, files = text_and_files(step.get("message"))
        source = step.get("source", "user" if details.get("is_user_input") else "agent")
        calls = []
        if source == "agent":
            draft.think(step.get("reasoning_content"), at)
            draft.reply(said, at, model)
            calls = [self._call(asked, at, model) for asked in tables(step.get("tool_calls"))]
        elif source == "user" and details.get("is_user_input") is not False:
            around = _EDITOR_STATE.match(said)
            add_prompt(draft, said[around.end() :] if around else said, files, at, _INJECTED)
            if around:
                draft.event("context", at, "Editor", around[2])
        elif "context_management" in details:
            draft.event("compaction", at, text=said)
        elif said:
            draft.event("context", at, "System", said)
        for result in results_of(step):
            self._result(result, calls, at)
        made = _request(table(step.get("metrics")), at, model, first)
        made = made or DEVIN_TOKENS.request(details.get("metrics"), at, model, first)
        draft.session.requests += as_total(made) if count(step.get("llm_call_count")) > 1 else made

    def _call(self, asked: Record, at: float | None, model: str | None) -> ToolCall:
        name, call_id = text(asked.get("function_name")), text(asked.get("tool_call_id"))
        call = make_call(name, asked.get("arguments"), call_id)
        call.status = "unrecorded"
        add_timed_call(self.draft, call, at, model)
        return call

    def _result(self, result: Record, calls: list[ToolCall], at: float | None) -> None:
        """One that names no call is the outcome of the whole step, and is shown with its last."""
        call = self.draft.call(text(result.get("source_call_id"))) or (calls[-1] if calls else None)
        outcome = table(result.get("extra"))
        # For Claude Code, Harbor's text repeats the result with its metadata.
        original = table(table(outcome.get("tool_result_metadata")).get("raw_tool_result"))
        content = original.get("content") or result.get("content")
        if call:
            before = [call.output] if call.output else []
            more = content if type(content) is list else [content]
            complete(call, before + more, None, (outcome | original).get("is_error") is True)
            exited = _EXIT_CODE.search(call.output, 0, 200) if call.kind == "shell" else None
            set_exit_code(call, exited[1] if exited else outcome.get("exit_code"))
        elif said := text_and_files(content)[0]:
            self.draft.event("notice", at, "Observation", said)
        for ref in tables(result.get("subagent_trajectory_ref")):
            path = beside(self.draft.session.source, text(ref.get("trajectory_path")))
            name = path or text(ref.get("trajectory_id") or ref.get("session_id"))
            self.subagents[name] = call.call_id if call else ""
