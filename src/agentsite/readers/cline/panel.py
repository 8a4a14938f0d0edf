"""The rows that a task's panel showed. They alone hold its usage, errors and most of its times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from agentsite.model import Request, ToolCall
from agentsite.readers.cline.tools import RESULT_HEADING, finish_call, make_call
from agentsite.readers.common.chat import add_prompt, add_timed_call
from agentsite.readers.common.documents import entry_id, is_part
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.reader import Record, Stream
from agentsite.readers.common.usage import TokenNames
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
_TOKENS = TokenNames("tokensIn", "tokensOut", "cacheReads", "cacheWrites", "cost")
_BEFORE_RESULT = re.compile(r"\n\n(?=\[[a-z]+_\w+(?:\] Result:| for '))")
_END_OF_RESULTS = re.compile(r"\n\n\s?(?:<environment_details>|# TODO LIST|# task_progress)")
_WITHOUT_CALL = ("attempt_completion", "ask_followup_question", "plan_mode_respond")
_OUTPUTS = ("command_output", "mcp_server_response")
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
    cached = count(counts.get("cacheReads")) + count(counts.get("cacheWrites"))
    includes_cache = agent != "cline" and count(counts.get("tokensIn")) >= cached
    tokens = _TOKENS._replace(input_includes_cache=includes_cache)
    return tokens.request(counts, timestamp(row.get("ts")), model, step)


def add_round(draft: Draft, shown: Round, following: Round | None, model: str | None) -> None:
    """For a stretch that the model's own history lacks."""
    first = len(draft.steps)
    for kind, rows in groupby(shown.rows, kind_of):
        if kind in _OUTPUTS:
            _add_output(draft, list(rows))
        else:
            for row in rows:
                _add_row(draft, row, model)
    steps = (draft.steps.edit(index) for index in range(first, len(draft.steps)))
    calls = [step for step in steps if type(step) is ToolCall]
    # Results name no call, so they are given only if there is one for each.
    if calls and following and len(results := _results_sent(following.rows[0])) == len(calls):
        for call, result in zip(calls, results, strict=True):
            finish_call(call, result or call.output, following.at)


def _results_sent(row: Record) -> list[str]:
    """A request's row may hold what was sent, which is the results of the calls before it."""
    sent = text(table(parsed(row.get("text"))).get("request"))
    sent = _END_OF_RESULTS.split(sent, maxsplit=1)[0]
    parts = ((RESULT_HEADING.match(part), part) for part in _BEFORE_RESULT.split(sent))
    return [
        part[heading.end() :].rstrip()
        for heading, part in parts
        if heading and heading[1] not in _WITHOUT_CALL
    ]


def _add_output(draft: Draft, rows: list[Record]) -> None:
    said = "\n".join(filter(None, (text(row.get("text")) for row in rows)))
    if isinstance(last := draft.last(), ToolCall):
        last.output = "\n".join(filter(None, (last.output, said)))
    elif said:
        draft.event("notice", timestamp(rows[0].get("ts")), "Output", said)


def _add_row(draft: Draft, row: Record, model: str | None) -> None:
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
    elif kind == "error" and said:
        draft.event("notice", at, text=said, failed=True)
