"""Reads a Command Code session, whose blocks are the AI SDK's or Anthropic's."""

import re

from agentsite.model import Prompt, Session
from agentsite.readers.commandcode import ABOUT, LOG, READER, identify, is_flat, is_record
from agentsite.readers.common.anthropic import blocks_of
from agentsite.readers.common.branches import Branches
from agentsite.readers.common.calls import ToolTable, set_exit_code, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call, complete, text_and_files
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import TokenNames
from agentsite.readers.common.values import count, readable, table, tables, text, timestamp

_TOOLS: ToolTable = {
    "shell_command": ("shell",),
    "monitor_command": ("shell",),
    "run_command": ("other", "command"),  # a slash command
    "read_file": ("read", "absolutePath"),
    "read_multiple_files": ("read",),
    "read_directory": ("search",),
    "explore": ("subagent",),
}
_TOKENS = TokenNames(
    "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd",
    input_includes_cache=True,
)  # fmt: skip
_EXIT_CODE = re.compile(r"Exit code: (-?\d+)\n?")
_DECLINED = ("Permission denied by the user.", "Skipped — another tool call")
_INTERRUPTED = ("Skipped — the run was interrupted", "No result — the tool call did not complete")
_NOT_SHOWN = ("session", "model_change", "effort_change", "custom", "label")


def read_family(family: Family) -> list[Session]:
    owners, logs = Owners(family), [_Log(capture, family) for capture in family.captures]
    return [log.read(owners) for log in sorted(logs, key=lambda log: log.forked_at)]


class _Log:
    def __init__(self, capture: Capture, family: Family) -> None:
        self._stream, about = capture.streams[LOG], sidecar_fields(capture.streams, ABOUT)
        self._draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self._model = text(about.get("model")) or None
        self._has_entries = False
        self.forked_at = timestamp(about.get("forkedAt")) or 0
        session = self._draft.session
        session.name = text(about.get("title")) or None
        session.automated = about.get("entrypoint") == "print"
        session.resume = ["command-code", "--resume", session.id]

    def read(self, owners: Owners) -> Session:
        draft, branches = self._draft, Branches("id", "parentId")
        take = owners.own_records(draft, identify, self._take)

        def place_and_take(record: Record) -> None:
            if "parentId" in record and not is_flat(record):
                branches.add(record, len(draft.steps))
            take(record)

        draft.read(self._stream, is_record, place_and_take)
        draft.abandon(branches.abandoned_steps())
        return draft.finish()

    def _take(self, record: Record) -> None:
        draft, kind, at = self._draft, record.get("type"), timestamp(record.get("timestamp"))
        if is_flat(record):
            self._flat_message(record, at)
        elif kind == "message":
            self._has_entries, message = True, record["message"]
            self._model = text(record.get("model")) or self._model
            # An entry is dated when its turn is saved, and a message when it was made.
            at = timestamp(table(message.get("meta")).get("createdAt")) or at
            self._count(table(record.get("usage")), at)
            self._message(message, table(message.get("meta")), at)
        elif kind == "compaction":
            draft.event("compaction", at, text=readable(record.get("summary")))
        elif kind == "branch_summary":
            draft.event("context", at, "branch summary", readable(record.get("summary")))
        elif kind == "custom_message":
            said = text_and_files(record.get("content"))[0]
            draft.event("context", at, text(record.get("customType")), said)
        elif kind == "session_info":
            draft.session.name = text(record.get("name")) or draft.session.name
        elif kind not in _NOT_SHOWN:
            draft.unknown(kind)

    def _count(self, usage: Record, at: float | None) -> None:
        for request in _TOKENS.request(usage, at, self._model, len(self._draft.steps)):
            hourly = count(usage.get("cacheWriteTokens1h"))
            request.cache_write_1h = min(hourly, request.cache_write)
            self._draft.session.requests.append(request)

    def _flat_message(self, record: Record, at: float | None) -> None:
        draft, meta = self._draft, table(record.get("metadata"))
        draft.session.branch = text(record.get("gitBranch")).strip("-") or draft.session.branch
        draft.session.automated |= meta.get("entrypoint") == "print"
        # Conversion joins a prompt to the results before it, so the archive has that one twice.
        last = draft.last() if self._has_entries else None
        if type(last) is not Prompt or last.text != text_and_files(record["content"])[0].strip():
            self._message(record, meta, at)

    def _message(self, message: Record, meta: Record, at: float | None) -> None:
        draft, content = self._draft, message.get("content")
        said: list[Record | str] = []
        for block in blocks_of(table(content).get("input", content)):
            call_id = text(block.get("toolCallId") or block.get("tool_use_id") or block.get("id"))
            match text(block.get("type")).replace("_", "-"):
                case "tool-call" | "tool-use":
                    name = text(block.get("toolName") or block.get("name"))
                    call = tool_call(name, block.get("input"), call_id, _TOOLS)
                    call.polling = name in ("shell_output", "agent_output", "task_output")
                    add_timed_call(draft, call, at, self._model)
                case "tool-result" | "server-tool-result":
                    _result(draft, block, call_id, at)
                case "reasoning" | "thinking" | "redacted-thinking":
                    draft.think(block.get("text") or block.get("thinking"), at)
                case _ if message["role"] == "assistant":
                    draft.reply(text_and_files([block])[0], at, self._model)
                case "text" if text(block.get("text")).startswith("<hook_context"):
                    hook, _, typed = block["text"].partition(">")[2].rpartition("</hook_context>")
                    draft.event("hook", at, text=hook.strip())
                    said.append(typed)
                case _:
                    said.append(block)
        if meta.get("isSummary"):
            draft.event("compaction", at, text=text_and_files(said)[0])
        elif said and (meta.get("isAutomated") or meta.get("isMeta")):
            draft.event("context", at, "System", text_and_files(said)[0])
        else:
            add_prompt(draft, *text_and_files(said), at)
        for added in tables(table(meta.get("injected")).get("companions")):
            draft.event("context", at, text(added.get("kind")), readable(added.get("text")))


def _result(draft: Draft, block: Record, call_id: str, at: float | None) -> None:
    """Entries have no mark for a failure, so only these words tell of one."""
    call, output = draft.call_for_result(call_id, at), block.get("output", block.get("content"))
    kind = text(table(output).get("type"))
    failed = kind.startswith("error") or block.get("is_error") is True
    complete(call, table(output).get("value", output), at, failed)
    if kind == "execution-denied":
        call.status, call.output = "declined", text(table(output).get("reason"))
    elif call.output.startswith(_DECLINED):
        call.status = "declined"
    elif call.output.startswith(_INTERRUPTED):
        call.status = "interrupted"
    elif call.kind == "shell" and (exited := _EXIT_CODE.match(call.output)):
        set_exit_code(call, exited[1])
        call.output = call.output[exited.end() :].lstrip()
