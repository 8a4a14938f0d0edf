"""Reads an Amp thread."""

from functools import partial
from typing import Any

from agentsite.model import Attachment, Request, Session, Status, ToolCall
from agentsite.readers.amp import LOG, MESSAGE_ID, READER, workspace
from agentsite.readers.common.anthropic import add_blocks, blocks_of, split_content
from agentsite.readers.common.calls import ToolTable, set_exit_code, take_line_numbers, tool_call
from agentsite.readers.common.chat import add_prompt
from agentsite.readers.common.documents import entry_id, fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.edits import use_diff
from agentsite.readers.common.folders import path_of_uri
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import (
    attachment,
    count,
    readable,
    table,
    tables,
    text,
    timestamp,
)

_TOOLS: ToolTable = {
    "shell_command": ("shell",),
    "finder": ("search",),
    "codebase_search_agent": ("search",),
    "glob": ("search", "filePattern"),
    "look_at": ("read",),
    "read_web_page": ("web",),
    "web_search": ("web", "objective"),
    "oracle": ("subagent",),
    "librarian": ("subagent",),
    "read_thread": ("other", "threadID"),
    "undo_edit": ("other", "path"),
}
_make_call = partial(tool_call, tools=_TOOLS)
_STATUSES: dict[str, Status] = {
    "done": "ok",
    "error": "failed",
    "cancelled": "interrupted",
    "rejected-by-user": "declined",
}


def read_family(family: Family) -> list[Session]:
    owners, threads = Owners(family), [_Thread(capture, family) for capture in family.captures]
    return [thread.read(owners) for thread in sorted(threads, key=lambda thread: thread.created)]


class _Thread:
    def __init__(self, capture: Capture, family: Family) -> None:
        self._log = capture.streams[LOG]
        self._fields = fields_of(self._log)
        self.created = timestamp(self._fields.get("created")) or 0
        self._draft = Draft(capture.head, READER.label, capture.source, family.spool)
        traces = tables(table(self._fields.get("meta")).get("traces"))
        self._results_at = {
            entry_id(trace.get("context"), MESSAGE_ID): timestamp(trace.get("endTime"))
            for trace in traces
            if trace.get("name") == "tools"
        }
        self._last_reply: str | None = None

    def read(self, owners: Owners) -> Session:
        draft, fields, session = self._draft, self._fields, self._draft.session
        platform = table(table(table(fields.get("env")).get("initial")).get("platform"))
        branch = text(table(workspace(fields).get("repository")).get("ref"))
        session.name = text(fields.get("title")) or None
        session.branch = branch.removeprefix("refs/heads/") or None
        session.agent_version = text(platform.get("clientVersion")) or None
        session.automated = "Execute Mode" in text(platform.get("client"))
        session.resume = ["amp", "threads", "continue", session.id]
        take = owners.own_records(draft, lambda message: hash(repr(message)), self._take)
        read_entries(draft, self._log, MESSAGE_ID, take)
        if not session.requests:
            self._use_ledger()
        return draft.finish()

    def _take(self, message: Record) -> None:
        role = message.get("role")
        if role == "assistant":
            self._assistant(message)
        elif role in ("user", "info"):
            self._user(message)
        else:
            self._draft.unknown(role)

    def _assistant(self, message: Record) -> None:
        draft, usage = self._draft, table(message.get("usage"))
        at, model = timestamp(usage.get("timestamp")), text(usage.get("model")) or None
        self._last_reply = entry_id(message, MESSAGE_ID)
        if usage:
            draft.session.requests += _request(usage, at, model, len(draft.steps))
            draft.session.context_window = count(usage.get("maxInputTokens")) or None
        add_blocks(draft, message.get("content"), at, model, _make_call)
        state = table(message.get("state"))
        draft.ending = "cut_short" if state.get("stopReason") == "max_tokens" else None
        if state.get("type") == "cancelled":
            draft.interrupt(at)
        elif state.get("type") == "error":
            draft.event("api_error", at, text=_message(state.get("error")), failed=True)

    def _user(self, message: Record) -> None:
        draft, at = self._draft, timestamp(table(message.get("meta")).get("sentAt"))
        said = []
        for block in blocks_of(message.get("content")):
            match block.get("type"):
                case "tool_result":
                    call = draft.call_for_result(text(block.get("toolUseID")), at)
                    _complete(call, table(block.get("run")))
                    call.ended_at = self._results_at.get(self._last_reply)
                case "summary":
                    summary = table(block.get("summary")).get("summary") or block.get("summary")
                    draft.event("compaction", at, text=readable(summary))
                case "manual_bash_invocation":
                    ran = _make_call("Bash", block.get("args"), "")
                    _complete(ran, table(block.get("toolRun")))
                    draft.event("shell", at, ran.target, ran.output, ran.status == "failed")
                case _:
                    said.append(block)
        texts, files = split_content(said)
        for file in tables(table(message.get("fileMentions")).get("files")):
            content = "" if file.get("isImage") else text(file.get("content"))
            files.append(Attachment("text/plain", name=path_of_uri(file.get("uri")), text=content))
        if message.get("role") == "info" and any(texts):
            draft.event("notice", at, text="\n\n".join(texts))
        else:
            add_prompt(draft, "\n\n".join(texts), files, at)

    def _use_ledger(self) -> None:
        """Some threads keep their usage apart from their messages."""
        for event in tables(table(self._fields.get("usageLedger")).get("events")):
            tokens = table(event.get("tokens"))
            usage = {"inputTokens": tokens.get("input"), "outputTokens": tokens.get("output")}
            at, model = timestamp(event.get("timestamp")), text(event.get("model")) or None
            if not self._draft.session.forked_from or (at or 0) >= self.created:
                self._draft.session.requests += _request(usage, at, model, len(self._draft.steps))


def _request(usage: Record, at: float | None, model: str | None, step: int) -> list[Request]:
    fresh, written = count(usage.get("inputTokens")), count(usage.get("cacheCreationInputTokens"))
    # OpenAI does not charge for writing to its cache: Amp files ordinary input under that name.
    if model and model.startswith("gpt-"):
        fresh, written = fresh + written, 0
    output, read = usage.get("outputTokens"), usage.get("cacheReadInputTokens")
    return counted_request(
        at, model, step, input=fresh, output=output, cache_read=read, cache_write=written
    )


def _message(error: Any) -> str:
    return readable(table(error).get("message") or error)


def _complete(call: ToolCall, run: Record) -> None:
    result = run.get("result")
    details = table(result)
    call.status = _STATUSES.get(text(run.get("status")), "pending")
    set_exit_code(call, details.get("exitCode"))
    if details.get("isImage"):
        media_type = text(table(details.get("imageInfo")).get("mimeType")) or "image/png"
        call.attachments = [attachment(media_type, text(details.get("content")))]
        return
    if call.edits and (diff := text(details.get("diff"))):
        use_diff(call, diff.removesuffix("\n").removesuffix("```"))
        result = None
    elif type(result) is list and all(type(line) is str for line in result):
        result = "\n".join(result)
    else:
        result = next((details[name] for name in ("output", "content") if name in details), result)
    parts = (readable(result), _message(run.get("error")), readable(run.get("reason")))
    call.output = "\n".join(filter(None, parts))
    take_line_numbers(call)
