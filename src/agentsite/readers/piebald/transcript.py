"""Reads a Piebald chat. Its messages form a tree, in which the way to the live leaf is enabled."""

from collections import deque

from agentsite.model import Request, Session, Status
from agentsite.readers.common.calls import ToolTable, tool_call
from agentsite.readers.common.chat import add_prompt, add_timed_call, complete
from agentsite.readers.common.database import ROWS, read_rows
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.usage import TokenNames
from agentsite.readers.common.values import count, readable, text, timestamp
from agentsite.readers.piebald import READER

_TOOLS: ToolTable = {"RunTerminalCommand": ("shell",), "LaunchSubagent": ("subagent",)}
_TOKENS = TokenNames("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_STATUSES: dict[str, Status] = {
    "completed": "ok",
    "error": "failed",
    "failed": "failed",
    "denied": "declined",
    "interrupted": "interrupted",
}


def read_family(family: Family) -> list[Session]:
    chats = {chat.row_id: chat for chat in (_Chat(each, family) for each in family.captures)}
    for chat in chats.values():
        for row_id, call_id in chat.subagents.items():
            if (child := chats.get(row_id)) and child is not chat:
                chat.draft.adopt(child.draft, call_id)
    return [chat.draft.finish() for chat in chats.values()]


class _Chat:
    def __init__(self, capture: Capture, family: Family) -> None:
        self.draft = Draft(capture.head, READER.label, capture.source, family.spool)
        self.row_id = capture.head.id
        self.subagents: dict[str, str] = {}
        # All messages come before their parts. The first of these is the one being read.
        self._messages: deque[Record] = deque()
        self._first_step = 0
        self._left_behind: set[str] = set()
        # A part's text comes in several rows.
        self._nodes: list[Record] = []
        self._usual_model = ""
        takers = {"chats": self._chat, "messages": self._message}
        read_rows(self.draft, capture.streams[ROWS], message_parts=self._part, **takers)
        while self._messages:
            self._end_message()

    def _chat(self, row: Record) -> None:
        self.row_id, self._usual_model = str(row.get("id")), text(row.get("model"))
        self.draft.session.name = text(row.get("title")) or None
        self.draft.session.branch = text(row.get("branch_name")) or None

    def _message(self, row: Record) -> None:
        self._messages.append(row | {"model": row.get("model") or self._usual_model})

    def _part(self, row: Record) -> None:
        while (
            len(self._messages) > 1 and self._messages[0].get("id") != row["parent_chat_message_id"]
        ):
            self._end_message()
        at, model = _time_and_model(self._messages[0])
        is_prompt = self._messages[0].get("role") == "user"
        if self._nodes and self._nodes[0].get("id") != row.get("id") and not is_prompt:
            self._end_text()
        if row["part_type"] == "text":
            self._nodes.append(row)
        elif row["part_type"] == "tool_call":
            self._call(row, at, model)
        elif row["part_type"] == "tool":
            call = tool_call(text(row.get("tool_name")) or "tool", None, tools=_TOOLS)
            call.status, call.edits = "unrecorded", []
            add_timed_call(self.draft, call, at, model)
            self.draft.unknown("a tool's input and result")
        else:
            self.draft.unknown(row["part_type"])

    def _call(self, row: Record, at: float | None, model: str | None) -> None:
        call_id = text(row["provider_tool_use_id"])
        call = tool_call(text(row["tool_name"]), row["tool_input"], call_id, _TOOLS)
        output = "\n".join(filter(None, map(readable, (row["tool_result"], row["tool_error"]))))
        if output:
            complete(call, output, None, failed=bool(row["tool_error"]))
        if call.status != "failed" or row["tool_state"] != "completed":
            call.status = _STATUSES.get(text(row["tool_state"]), call.status)
        if row.get("sub_agent_chat_id"):
            call.kind, self.subagents[str(row["sub_agent_chat_id"])] = "subagent", call_id
        add_timed_call(self.draft, call, at, model)

    def _end_text(self) -> None:
        nodes, self._nodes = self._nodes, []
        at, model = _time_and_model(self._messages[0])
        parts: dict[str, str] = {}
        for node in nodes:
            part = str(node.get("id"))
            parts[part] = parts.get(part, "") + readable(node.get("content"))
        said = "\n\n".join(parts.values())
        if self._messages[0].get("role") == "user":
            add_prompt(self.draft, said, [], at)
        elif nodes and nodes[0].get("is_thinking"):
            self.draft.think(said, at)
        else:
            self.draft.reply(said, at, model)

    def _end_message(self) -> None:
        self._end_text()
        draft, message = self.draft, self._messages.popleft()
        at, _ = _time_and_model(message)
        if error := readable(message.get("error")):
            draft.event("api_error", at, text=error, failed=True)
        draft.session.requests += _request(message, self._first_step)
        if not message.get("enabled") or str(message.get("parent_message_id")) in self._left_behind:
            self._left_behind.add(str(message.get("id")))
            draft.abandon(range(self._first_step, len(draft.steps)))
        self._first_step = len(draft.steps)


def _request(message: Record, step: int) -> list[Request]:
    """For OpenAI's models, input includes the cache and output leaves out reasoning."""
    at, model = _time_and_model(message)
    is_openai = (model or "").rpartition("/")[2].startswith(("gpt-", "o"))
    reasoning = count(message.get("reasoning_tokens")) if is_openai else 0
    counts = message | {"output_tokens": count(message.get("output_tokens")) + reasoning}
    return _TOKENS._replace(input_includes_cache=is_openai).request(counts, at, model, step)


def _time_and_model(message: Record) -> tuple[float | None, str | None]:
    return timestamp(message.get("created_at")), text(message.get("model")) or None
