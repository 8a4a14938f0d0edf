"""Reads a Command Code session, whose blocks are the AI SDK's or Anthropic's."""

from functools import partial
from typing import Any

from agentsite.model import Session
from agentsite.readers.commandcode import ABOUT, LOG, READER, is_record, message_identity
from agentsite.readers.common.anthropic import blocks_of
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call, complete, text_and_files
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.values import table, text, timestamp

_TOOLS: ToolTable = {
    "shell_command": ("shell",),
    "read_file": ("read", "absolutePath"),
    "read_multiple_files": ("read",),
    "read_directory": ("search",),
    "explore": ("subagent",),
}


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    described = [(sidecar_fields(each.streams, ABOUT), each) for each in family.captures]
    described.sort(key=lambda pair: timestamp(pair[0].get("forkedAt")) or 0)
    return [_read(capture, about, family, owners) for about, capture in described]


def _read(capture: Capture, about: Record, family: Family, owners: Owners) -> Session:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    draft.session.name = text(about.get("title")) or None
    draft.session.resume = ["command-code", "--resume", draft.session.id]
    take = partial(_message, draft, text(about.get("model")) or None)
    draft.read(capture.streams[LOG], is_record, owners.own_records(draft, message_identity, take))
    return draft.finish()


def _message(draft: Draft, model: str | None, record: Record) -> None:
    if "role" not in record:
        draft.unknown(record.get("type"))
        return
    at, said = timestamp(record.get("timestamp")), list[Any]()
    draft.session.branch = text(record.get("gitBranch")) or draft.session.branch
    content = record.get("content")
    for block in blocks_of(table(content).get("input", content)):
        call_id = text(block.get("toolCallId") or block.get("tool_use_id") or block.get("id"))
        match text(block.get("type")).replace("_", "-"):
            case "tool-call" | "tool-use":
                name = text(block.get("toolName") or block.get("name"))
                add_timed_call(
                    draft, tool_call(name, block.get("input"), call_id, _TOOLS), at, model
                )
            case "tool-result":
                _result(draft, block, call_id, at)
            case "reasoning" | "thinking":
                draft.think(block.get("text") or block.get("thinking"), at)
            case _ if record["role"] == "assistant":
                draft.reply(text_and_files([block])[0], at, model)
            case "text" if text(block.get("text")).startswith("<hook_context"):
                hook, _, typed = block["text"].partition(">")[2].rpartition("</hook_context>")
                draft.event("hook", at, text=hook.strip())
                said.append(typed)
            case _:
                said.append(block)
    metadata = table(record.get("metadata"))
    draft.session.automated = metadata.get("entrypoint") == "print"
    if metadata.get("isSummary"):
        draft.event("compaction", at, text=text_and_files(said)[0])
    elif said and (metadata.get("isAutomated") or metadata.get("isMeta")):
        draft.event("context", at, "System", text_and_files(said)[0])
    else:
        add_prompt(draft, *text_and_files(said), at)


def _result(draft: Draft, block: Record, call_id: str, at: float | None) -> None:
    call, output = draft.call_for_result(call_id, at), block.get("output", block.get("content"))
    kind = text(table(output).get("type"))
    failed = kind.startswith("error") or block.get("is_error") is True
    complete(call, table(output).get("value", output), at, failed)
    if kind == "execution-denied":
        call.status, call.output = "declined", text(table(output).get("reason"))
