"""Reads a Forge conversation. Its messages have no times, so the row's stand at its two ends."""

import re
from typing import Any

from agentsite.model import Attachment, FileEdit, Prompt, Session, ToolCall
from agentsite.readers.common.calls import (
    ToolTable,
    set_exit_code,
    take_line_numbers,
    take_question,
    take_text,
    tool_call,
)
from agentsite.readers.common.chat import add_assistant, add_prompt, complete
from agentsite.readers.common.delegation import finish_with_named_subagents
from agentsite.readers.common.documents import fields_of, read_entries
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import as_total, counted_request
from agentsite.readers.common.values import (
    attachment_at,
    items,
    readable,
    table,
    tag_text,
    text,
    timestamp,
)
from agentsite.readers.forge import LOG, READER, delegated, message_of, result_values

_TOOLS: ToolTable = {
    "fs_search": ("search",),
    "search": ("search",),
    "sem_search": ("search",),
    "multi_patch": ("edit",),
    "remove": ("edit",),
    "followup": ("question",),
    "plan": ("plan", "plan_name"),
    "undo": ("other", "path"),
    "sage": ("subagent",),
    "muse": ("subagent",),
    "task": ("subagent", "agent_id"),
}
_SUMMARY = "Use the following summary frames"
_EXIT_CODE = re.compile(r'<shell_output\b[^<]*?\bexit_code="(-?\d+)"')


def read_family(family: Family) -> list[Session]:
    chats = [_Chat(capture, family) for capture in family.captures]
    return finish_with_named_subagents({chat.draft: chat.subagents for chat in chats})


def _make_call(name: str, given: Any, call_id: str) -> ToolCall:
    if name == "patch" and "search" in table(given) and given.get("operation") == "replace":
        renamed = {"search": "old", "content": "new"}
        given = {renamed.get(key, key): value for key, value in given.items()}
    call = tool_call(name, given, call_id, _TOOLS)
    take_question(call)
    if call.questions:
        options = (take_text(call, f"option{number}") for number in range(1, 6))
        call.questions[0].options = list(filter(None, options))
    elif name == "plan":
        call.text = take_text(call, "content")
    elif name == "remove" and call.target:
        call.edits = [FileEdit(call.target, "delete")]
    elif call.kind == "subagent" and items(call.arguments.get("tasks")):
        call.text = "\n\n".join(map(readable, call.arguments.pop("tasks")))
    return call


def _unwrap(call: ToolCall) -> None:
    """A command's streams and a file's lines come as character data inside elements."""
    if call.output.startswith(("<shell_output", "<file\n", "<file ")):
        sections = [each.rpartition("]]>")[0] for each in call.output.split("<![CDATA[")[1:]]
        call.incomplete = "<tail" in call.output
        call.output = "\n".join(sections) or call.output
        take_line_numbers(call)


def _counted(tokens: Any) -> Any:
    """Forge's own estimates, `approx`, are no counts."""
    return table(tokens).get("actual", table(tokens).get("Actual"))


class _Chat:
    def __init__(self, capture: Capture, family: Family) -> None:
        self.draft = draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self.subagents: dict[str, str] = {}
        row = table(fields_of(capture.streams[LOG]).get("row"))
        draft.session.name = text(row.get("title")) or None
        draft.session.resume = ["forge", "--conversation-id", draft.session.id]
        self._began = timestamp(row.get("created_at"))
        self._model: str | None = None
        read_entries(draft, capture.streams[LOG], "", self._take)
        if last := draft.last():
            last.at = timestamp(row.get("updated_at"))
            draft.steps.edit(0).at = self._began

    def _take(self, entry: Record) -> None:
        draft, message = self.draft, message_of(entry)
        said, step = table(message.get("text")), len(draft.steps)
        self._model = text(said.get("model")) or self._model
        if "tool" in message:
            self._result(message["tool"], result_values(entry))
        elif "image" in message:
            self._image(attachment_at(text(message["image"].get("url"))))
        elif said.get("role") == "Assistant":
            add_assistant(draft, said, None, self._model, _make_call)
        elif said.get("role") == "User":
            self._user(said)
        elif said.get("role") != "System":
            draft.unknown(said.get("role"))
        usage, requests = table(entry.get("usage")), draft.session.requests
        made = counted_request(
            self._began,
            self._model,
            step,
            input=_counted(usage.get("prompt_tokens")),
            output=_counted(usage.get("completion_tokens")),
            cache_read=_counted(usage.get("cached_tokens")),
            input_includes_cache=True,
            cost=usage.get("cost"),
        )
        # A summary carries the usage of the messages that it replaced, which the archive may hold.
        requests += made if said.get("role") == "Assistant" else as_total(made, requests)

    def _user(self, said: Record) -> None:
        content = readable(said.get("content"))
        typed = text(table(said.get("raw_content")).get("Text"))
        if content.startswith(_SUMMARY):
            self.draft.event("compaction", None, text=content)
        elif said.get("droppable") and not typed:
            self.draft.event("context", None, "Attached", content)
        else:
            tag = next((t for t in ("task", "feedback") if content.startswith(f"<{t}>")), "")
            add_prompt(self.draft, typed or (tag_text(content, tag) if tag else content), [], None)

    def _image(self, image: Attachment) -> None:
        """An image follows the prompt or the result that it belongs to."""
        if isinstance(last := self.draft.last(), Prompt | ToolCall):
            last.attachments.append(image)
        else:
            add_prompt(self.draft, "", [image], None)

    def _result(self, result: Record, values: list[Record]) -> None:
        call = self.draft.call_for_result(text(result.get("call_id")), None)
        content: list[Any] = []
        for value in values:
            if answer := delegated(value):
                self.subagents[text(answer.get("conversation_id"))] = call.call_id
            image = {"image": value["image"]} if "image" in value else None
            said = value.get("text", value.get("markdown", answer.get("value", value)))
            content.append(image or said)
        complete(call, content, None, table(result.get("output")).get("is_error") is True)
        if found := _EXIT_CODE.match(call.output):
            set_exit_code(call, found[1])
        _unwrap(call)
        if "User has denied the permission" in call.output[:120]:
            call.status = "declined"
