"""Reads a session of Cline's CLI."""

import re
from collections.abc import Mapping
from typing import Any

from agentsite.model import ToolCall
from agentsite.readers.cline.files import ABOUT, MESSAGES
from agentsite.readers.cline.tools import tabbed_line_numbers
from agentsite.readers.common.anthropic import add_blocks, blocks_of
from agentsite.readers.common.calls import ToolTable, set_exit_code, take_question, tool_call
from agentsite.readers.common.chat import add_prompt, complete, text_and_files
from agentsite.readers.common.documents import read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.usage import TokenNames, as_total
from agentsite.readers.common.values import (
    integer,
    items,
    parsed,
    readable,
    table,
    tables,
    text,
    timestamp,
)

_TOOLS: ToolTable = {
    "run_commands": ("shell",),
    "read_files": ("read",),
    "search_codebase": ("search",),
    "fetch_web_content": ("web",),
    "editor": ("edit",),
    "skills": ("skill",),
    "spawn_agent": ("subagent",),
    "team_run_task": ("subagent", "agentId"),
}
_TOKENS = TokenNames(
    "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "cost",
    input_includes_cache=True,
)  # fmt: skip
_EXITED = re.compile(r"\[?Command exited with code (-?\d+)\]?\s*(?:\[stderr\]\n)?")
# These tools each take a list of what other agents' tools take one of.
_LISTS = ("commands", "files", "file_paths", "queries", "requests")


def _make_call(name: str, given: Any, call_id: str) -> ToolCall:
    arguments = dict(table(given))
    creates = name == "editor" and not (arguments.get("old_text") or arguments.get("insert_line"))
    if creates and "new_text" in arguments:
        arguments["content"] = arguments.pop("new_text")
    call = tool_call("write" if creates else name, arguments or given, call_id, _TOOLS)
    call.name = name
    take_question(call, "options")
    for key in () if call.target or call.kind in ("mcp", "other") else _LISTS:
        if listed := items(parsed(call.arguments.get(key))):
            named = [readable(table(e).get("path") or table(e).get("url") or e) for e in listed]
            call.target = "\n".join(named) if call.kind == "shell" else named[0]
            if call.kind == "shell" or listed == named[:1]:
                del call.arguments[key]
    return call


def _complete(call: ToolCall, block: Record, at: float | None) -> None:
    """A tool that takes a list gives an outcome for each entry."""
    content: Any = block.get("content")
    found = parsed(content)
    outcomes = [
        each for each in tables(found) or [table(found)] if {"query", "success"} <= each.keys()
    ]
    failed = block.get("is_error") is True or not all(each["success"] for each in outcomes)
    codes = [_take_exit_code(each) for each in outcomes if call.kind == "shell"]
    if outcomes:
        shown = ("query", "result", "error") if len(outcomes) > 1 else ("result", "error")
        parts = (each.get(name) for each in outcomes for name in shown)
        content = [piece for part in parts for piece in items(part) or [part]]
    elif answer := table(found).get("text" if call.kind == "subagent" else "error"):
        content = answer
    if call.kind == "read" and len(outcomes) == 1:
        content = [tabbed_line_numbers(part) if type(part) is str else part for part in content]
    complete(call, content, at, failed)
    set_exit_code(call, next(filter(None, codes), 0 if codes and not failed else None))


def _take_exit_code(outcome: Record) -> int | None:
    """A command's result opens with the words of its error."""
    if not (exited := _EXITED.fullmatch(text(outcome.get("error")))):
        return None
    if opening := _EXITED.match(result := text(outcome.get("result"))):
        outcome["result"] = result[opening.end() :]
    del outcome["error"]
    return integer(exited[1])


def read_messages(draft: Draft, streams: Mapping[str, Stream]) -> None:
    session = draft.session
    # A subagent's folder may be its parent's, and so may the description in it.
    about = {} if session.parent else sidecar_fields(streams, ABOUT)
    metadata, usual_model = table(about.get("metadata")), text(about.get("model")) or None
    session.name = text(metadata.get("title")) or None
    session.branch = text(table(metadata.get("git")).get("branch")) or None
    session.agent_version = text(table(metadata.get("sessionHistoryOrigin")).get("version")) or None
    session.automated = about.get("interactive") is False
    session.resume = ["cline", "--id", session.parent_id or session.id]
    began = timestamp(about.get("started_at"))

    def take(message: Record) -> None:
        at = timestamp(message.get("ts")) or (None if draft.steps else began)
        if message["role"] == "assistant":
            model = text(table(message.get("modelInfo")).get("id")) or usual_model
            session.requests += _TOKENS.request(message.get("metrics"), at, model, len(draft.steps))
            add_blocks(draft, message.get("content"), at, model, _make_call)
        else:
            _user(draft, message, at)

    read_entries(draft, streams[MESSAGES], "", take)
    if not session.requests:
        total = _TOKENS._replace(cost="totalCost")
        session.requests = as_total(total.request(metadata.get("usage"), began, usual_model, 0))


def _user(draft: Draft, message: Record, at: float | None) -> None:
    blocks = []
    for block in blocks_of(message.get("content")):
        if block.get("type") == "tool_result":
            _complete(draft.call_for_result(text(block.get("tool_use_id")), at), block, at)
        else:
            blocks.append(block)
    said, files = text_and_files(blocks)
    if table(message.get("metadata")).get("kind") == "compaction_summary":
        draft.event("compaction", at, text=said)
        return
    if said.startswith("<user_input"):
        said = "".join(said.partition(">")[2].rsplit("</user_input>", 1))
    add_prompt(draft, said, files, at)
