"""The rows that a task's panel showed. They alone hold its usage, errors and most of its times."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agentsite.model import Request, ToolCall
from agentsite.readers.cline.tools import make_call
from agentsite.readers.common.chat import add_prompt, add_timed_call
from agentsite.readers.common.documents import entry_id, is_part
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.usage import counted_request
from agentsite.readers.common.values import (
    attachment_at,
    count,
    integer,
    items,
    parsed,
    table,
    text,
    timestamp,
)

REQUEST = "api_req_started"
_REPLIES = ("text", "completion_result")


@dataclass
class Round:
    """A request and the rows up to the next. The rows before the first request are one too."""

    rows: list[Record] = field(default_factory=list)
    at: float | None = None
    # How many messages the model had been sent before it, where Cline says so.
    position: int | None = None
    # The user went back to before it, so only the archive has it.
    undone: bool = False


def kind_of(row: Record) -> str:
    return text(row.get("say") or row.get("ask"))


def rounds(draft: Draft, panel: Stream) -> Iterator[Round]:
    kept = _kept(panel)
    current, last_index, position = Round(), -1, 0
    for record in RecordLines(panel, is_part, draft.report):
        row = table(record.get("item"))
        if kind_of(row) == REQUEST:
            yield current
            undone = kept is not None and entry_id(row, "ts") not in kept
            before, current = current, Round([], timestamp(row.get("ts")), undone=undone)
            if (index := integer(row.get("conversationHistoryIndex"))) is not None:
                # After a rewind the indexes start over, while the archive still has every message.
                rewound = index < last_index or (before.undone and not undone)
                position += 2 if rewound else index - last_index
                current.position, last_index = position, index
        current.rows += [row] if row else []
    yield current


def _kept(panel: Stream) -> set[str] | None:
    listed = [record["kept"] for record in RecordLines(panel, is_part) if "kept" in record]
    return set(map(text, items(listed[-1]))) if listed else None


def request_in(row: Record, model: str | None, step: int, agent: str) -> list[Request]:
    """Roo Code came to count the cache as input. Before, its input was a few tokens beside it."""
    counts = table(parsed(row.get("text"))) or table(row.get("contextCondense"))
    read, written = count(counts.get("cacheReads")), count(counts.get("cacheWrites"))
    return counted_request(
        timestamp(row.get("ts")),
        model,
        step,
        input=counts.get("tokensIn"),
        output=counts.get("tokensOut"),
        cache_read=read,
        cache_write=written,
        input_includes_cache=agent != "cline" and count(counts.get("tokensIn")) >= read + written,
        cost=counts.get("cost"),
    )


def add_row(draft: Draft, row: Record, model: str | None) -> None:
    """For a stretch that the model's own history lacks. The panel keeps few results."""
    kind, said, at = kind_of(row), text(row.get("text")), timestamp(row.get("ts"))
    details = table(parsed(said))
    if kind in ("task", "user_feedback") or (kind == "text" and not draft.steps):
        add_prompt(draft, said, [attachment_at(text(url)) for url in items(row.get("images"))], at)
    elif kind in _REPLIES:
        draft.reply(said, at, model)
    elif kind in ("followup", "plan_mode_respond"):
        draft.reply(details.get("question") or details.get("response") or said, at, model)
    elif kind == "reasoning":
        draft.think(said, at)
    elif kind in ("command", "tool", "use_mcp_server"):
        name = "execute_command" if kind == "command" else text(details.pop("tool", "use_mcp_tool"))
        given = {"command": said.removesuffix("REQ_APP")} if kind == "command" else details
        call = make_call(name, given, "")
        call.status = "unrecorded"
        add_timed_call(draft, call, at, model)
    elif kind in ("command_output", "mcp_server_response") and said:
        if isinstance(last := draft.last(), ToolCall):
            last.output = f"{last.output}\n{said}" if last.output else said
        else:
            draft.event("notice", at, "Output", said)
