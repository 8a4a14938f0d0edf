"""Reads the older sessions of Kiro's IDE: histories with executions, and before them chats."""

from collections.abc import Mapping

from agentsite.readers.common.chat import Injected, add_prompt, add_timed_call, text_and_files
from agentsite.readers.common.documents import entries_of, fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.values import (
    readable,
    table,
    tables,
    tag_text,
    text,
    timestamp,
)
from agentsite.readers.kiro import (
    ACKNOWLEDGEMENT,
    CHAT,
    EXECUTIONS,
    HISTORY,
)
from agentsite.readers.kiro.tools import finish_call, kiro_model, make_call

_INJECTED: Injected = {
    "<identity>": ("context", "System prompt"),
    "# System Prompt": ("context", "System prompt"),
    "# Identity": ("context", "System prompt"),
    "## Included Rules": ("context", "Rules"),
    "You are operating in a workspace": ("context", "Workspace"),
}
_INNER_ACTIONS = ("model", "intentClassification", "steering", "taskStatus")


def read_history(draft: Draft, streams: Mapping[str, Stream]) -> None:
    fields = fields_of(streams[HISTORY])
    draft.session.name = text(fields.get("title")) or None
    model = kiro_model(fields.get("selectedModel"))
    executions = {text(each.get("executionId")): each for each in entries_of(streams[EXECUTIONS])}

    def take(entry: Record) -> None:
        said, files = text_and_files(entry["message"].get("content"))
        execution = executions.get(text(entry.get("executionId")), {})
        if entry["message"].get("role") == "user":
            add_prompt(draft, said, files, None)
        elif actions := tables(execution.get("actions")):
            began = timestamp(execution.get("startTime"))
            if last := draft.last():
                last.at = last.at or began
            for action in actions:
                _action(draft, action, timestamp(action.get("emittedAt")) or began, model)
        else:
            logged = (text(log.get("completion")) for log in tables(entry.get("promptLogs")))
            draft.reply("\n\n".join(filter(None, logged)) or said, None, model)

    read_entries(draft, streams[HISTORY], "", take)


def _action(draft: Draft, action: Record, at: float | None, model: str | None) -> None:
    kind, output = text(action.get("actionType")), action.get("output")
    said = table(output).get("message", table(output).get("output", output))
    if kind == "say":
        draft.reply(said, at, model)
    elif kind == "reasoning":
        draft.think(said, at)
    elif kind not in _INNER_ACTIONS:
        call = make_call(kind, action.get("input"), text(action.get("actionId")))
        state = action.get("actionState")
        finish_call(call, [said, action.get("errorMessage")], state == "Error", None)
        if state in ("Rejected", "Canceled"):
            call.status = "declined" if state == "Rejected" else "interrupted"
        add_timed_call(draft, call, at, model)


def read_chat(draft: Draft, streams: Mapping[str, Stream], owners: Owners) -> None:
    """Each turn has a file of its own, which may begin with the turns before it."""
    about, so_far = table(fields_of(streams[CHAT]).get("metadata")), 0

    def identify(message: Record) -> int:
        nonlocal so_far
        so_far = hash((so_far, repr(message)))
        return so_far

    model = kiro_model(about.get("modelId"))

    def take(message: Record) -> None:
        said = readable(message.get("content")).strip()
        at = timestamp(about.get("startTime"))
        if message["role"] == "human":
            said, _, around = said.partition("<EnvironmentContext>")
            add_prompt(draft, tag_text(said, "kiro-ide-message") or said, [], at, _INJECTED)
            if around := around.removesuffix("</EnvironmentContext>").strip():
                draft.event("context", at, "Environment", around)
        elif message["role"] == "bot":
            draft.reply("" if said == ACKNOWLEDGEMENT else said, at, model)
        elif said:
            draft.event("context", at, "Tool output", said)

    read_entries(draft, streams[CHAT], "", owners.own_records(draft, identify, take))
    if last := draft.last():
        last.at = timestamp(about.get("endTime")) or last.at
