"""Keeps a thread's tool calls up to date as their outputs and status events arrive."""

import re
from typing import Any

from agentsite.model import FileEdit, Status, ToolCall, session_key
from agentsite.readers.codex import calls
from agentsite.readers.codex.content import split_content
from agentsite.readers.codex.files import AGENT
from agentsite.readers.codex.outputs import Outcome, outcome_of
from agentsite.readers.common.calls import Arguments
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.edits import set_edits, whole_file_diff
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import (
    attachment,
    integer,
    items,
    parsed,
    readable,
    table,
    text,
)

_STATUSES: dict[str, Status] = {"completed": "ok", "failed": "failed", "declined": "declined"}
_SCRIPT_SESSION = re.compile(r"""session_id["']?\s*:\s*(\d+)""")


class ToolSteps:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        # The call behind each process or script that is still running.
        self._running: dict[str, str] = {}
        # Calls whose status an event has given. That beats what their output suggests.
        self._settled: set[str] = set()
        # The script now running. Events for the calls that it makes have ids of their own.
        self._script = ""
        self._last_search = ""
        self.model: str | None = None

    def add(self, call: ToolCall, at: float | None) -> None:
        call.at, call.model = at, self.model
        if call.polling and (started := self._draft.call(self._started_by(call))):
            call.kind, call.target = started.kind, started.target
        self._script = call.call_id if "script" in call.arguments else ""
        self._draft.add_call(call)

    def output(self, item: Record, at: float | None) -> None:
        call = self._draft.call_for_result(text(item.get("call_id")), at)
        outcome = outcome_of(item.get("output", item.get("tools")))
        # A script can report more than once.
        call.output = call.output if call.ended_at else ""
        self._draft.extend(call, "output", outcome.output)
        call.ended_at = at
        call.attachments += outcome.attachments
        call.incomplete = outcome.truncated
        started = self._draft.call(self._started_by(call)) if call.polling else None
        if outcome.running:
            self._running[outcome.running] = (started or call).call_id
        if started and (outcome.exit_code is not None or outcome.script_ended):
            # The outcome is the command's, and not that of the call that waited for it.
            call.status, started.ended_at = "ok", at
            self._set_status(started, outcome)
            if outcome.status == "failed" and not started.output.endswith(outcome.output):
                self._draft.extend(started, "output", outcome.output)
        else:
            self._set_status(call, outcome)
        if call.kind == "subagent":
            result = table(parsed(outcome.output))
            self.link(call.call_id, result.get("agent_id"))
            call.status = call.status if result else "failed"
        elif call.questions:
            answers = table(table(parsed(outcome.output)).get("answers")).values()
            for asked, answer in zip(call.questions, answers, strict=False):
                asked.answer = ", ".join(map(readable, items(table(answer).get("answers")))) or None

    def link(self, call_id: Any, thread_id: Any) -> None:
        call = self._draft.call(text(call_id))
        if call and call.kind == "subagent" and text(thread_id):
            key = session_key(AGENT, thread_id)
            call.subagents += [] if key in call.subagents else [key]

    def command_ended(self, event: Record, at: float | None) -> None:
        if event.get("source") in ("user_shell", "unified_exec_interaction"):
            return  # logged again as a user message, or as the command that it belongs to
        call = self._call_for(event, ToolCall("exec_command", "shell"), at)
        if call.polling:
            return
        call.target = call.target or calls.command_line(event.get("command"))
        call.output = call.output or text(event.get("aggregated_output"))
        call.exit_code = integer(event.get("exit_code"))
        self._settle(call, event.get("status"), failed=bool(call.exit_code))

    def patch_ended(self, event: Record, at: float | None) -> None:
        call = self._call_for(event, ToolCall("apply_patch", "edit"), at)
        # Unlike the patch that the model wrote, these diffs have line numbers.
        edits = [_edit(path, table(change)) for path, change in table(event.get("changes")).items()]
        set_edits(call, sorted(edits, key=lambda edit: edit.path))
        call.output = call.output or text(event.get("stdout")) + text(event.get("stderr"))
        self._settle(call, event.get("status"), failed=event.get("success") is False)

    def mcp_ended(self, event: Record, at: float | None) -> None:
        asked = table(event.get("invocation")) or event
        name = f"mcp__{text(asked.get('server'))}__{text(asked.get('tool'))}"
        own = ToolCall(name, "mcp", arguments=Arguments(asked.get("arguments")).rest())
        call = self._call_for(event, own, at, may_join_script=False)
        result = table(event.get("result"))
        error = result.get("Err") or event.get("error")
        result = table(result.get("Ok")) or result
        call.kind = "mcp"
        if not call.output:
            texts, call.attachments = split_content(result.get("content"))
            said = [*texts, readable(result.get("structuredContent")), readable(error)]
            call.output = "\n".join(filter(None, said))
        self._settle(call, event.get("status"), failed=bool(error or result.get("isError")))

    def searched(self, item: Record, at: float | None, logged_as: str) -> None:
        """An event and a response item tell of the same search, in either order."""
        call, last = calls.web_call(item), self._draft.last()
        is_twin = self._last_search not in ("", logged_as)
        if is_twin and isinstance(last, ToolCall) and last.kind == "web":
            last.target = last.target or call.target
            last.arguments |= call.arguments
            self._last_search = ""
        else:
            self.add(call, at)
            self._last_search = logged_as

    def image_generated(self, item: Record, at: float | None) -> None:
        call = self._call_for(item, ToolCall("image_generation", "other"), at)
        call.text = text(item.get("revised_prompt"))
        if encoded := text(item.get("result")):
            call.attachments = [attachment("image/png", encoded)]
        self._settle(call, item.get("status"), failed=False)

    def other_ended(self, item: Record, at: float | None) -> None:
        name = text(item.get("tool")) or text(item.get("type"))
        own = ToolCall(name, "other", target=text(item.get("path")))
        own.arguments = Arguments(item.get("arguments")).rest()
        call = self._call_for(item, own, at)
        call.output = call.output or "\n".join(split_content(item.get("content_items"))[0])
        self._settle(call, item.get("status"), failed=item.get("success") is False)

    def _call_for(
        self, event: Record, own: ToolCall, at: float | None, may_join_script: bool = True
    ) -> ToolCall:
        """The call that an event is about. If the log has none, the event becomes a step itself."""
        own.call_id = text(event.get("call_id") or event.get("id"))
        if call := self._draft.call(own.call_id):
            return call
        script = self._draft.call(self._script) if may_join_script else None
        if script and script.status == "pending" and calls.makes_one_call(script):
            return script
        own.at, own.model = at, self.model
        self._draft.add_call(own)
        return own

    def _settle(self, call: ToolCall, status: Any, failed: bool) -> None:
        stated = _STATUSES.get(text(status).lower(), "ok")
        call.status = "failed" if failed and stated == "ok" else stated
        self._settled.add(call.call_id)

    def _set_status(self, call: ToolCall, outcome: Outcome) -> None:
        if call.call_id not in self._settled or outcome.status in ("declined", "interrupted"):
            call.status = outcome.status
        if call.kind == "shell" and outcome.exit_code is not None:
            call.exit_code = outcome.exit_code

    def _started_by(self, poll: ToolCall) -> str:
        arguments = poll.arguments
        in_script = _SCRIPT_SESSION.search(text(arguments.get("script")))
        process = (
            in_script[1] if in_script else arguments.get("session_id", arguments.get("cell_id"))
        )
        return self._running.get(str(process), "")


def _edit(path: str, change: dict[str, Any]) -> FileEdit:
    # The kind of change was once the only key, and is now a field.
    kind = text(change.get("type")) or next(iter(change), "")
    change = table(change.get(kind)) or change
    if kind == "add":
        return FileEdit(path, "create", whole_file_diff(text(change.get("content"))))
    if kind == "delete":
        return FileEdit(path, "delete", whole_file_diff(text(change.get("content")), "-"))
    diff = text(change.get("unified_diff")).removesuffix("\n")
    return FileEdit(path, "update", diff, text(change.get("move_path")))
