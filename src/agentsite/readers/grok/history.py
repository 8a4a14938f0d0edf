"""Reads Grok's chat history, for sessions that have no log of updates."""

from typing import Any

from agentsite.model import Prompt
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import count, items, readable, table, tables, tag_text, text
from agentsite.readers.grok.content import complete, make_call, split_blocks


class History:
    def __init__(self, draft: Draft, model: str | None, human: bool, inherited: Any) -> None:
        self._draft = draft
        self._model = model
        self._human = human
        self._inherited = count(inherited)

    @staticmethod
    def is_record(record: Record) -> bool:
        return "role" in record or ("type" in record and "text" not in record)

    def take(self, record: Record) -> None:
        draft, kind = self._draft, record.get("type") or record.get("role")
        if self._inherited:
            self._inherited -= 1
            return
        match kind:
            case "user":
                self._user(record)
            case "assistant":
                self._assistant(record)
            case "reasoning":
                parts = tables(record.get("summary")) + tables(record.get("content"))
                draft.think("\n\n".join(text(part.get("text")) for part in parts), None)
            case "tool_result" | "tool":
                call = draft.call_for_result(text(record.get("tool_call_id")), None)
                call.output, call.attachments = split_blocks(record.get("content"))
                call.attachments += split_blocks(items(record.get("images")))[1]
                complete(call, failed=False)
            case "backend_tool_call":
                self._served_call(table(record.get("kind")))
            case _ if kind != "system":
                draft.unknown(kind)

    def _user(self, record: Record) -> None:
        said, files = split_blocks(record.get("content"))
        reason, query = text(record.get("synthetic_reason")), tag_text(said, "user_query")
        if record.get("prior_turn_interrupt") and self._draft.steps:
            self._draft.interrupt(None)
        if reason not in ("", "interjection") or (said.startswith("<user_info>") and not query):
            self._draft.event("context", None, reason.replace("_", " ") or "environment", said)
        else:
            self._draft.steps.append(Prompt(query or said, files, bool(reason), self._human))

    def _assistant(self, record: Record) -> None:
        self._model = model = text(record.get("model_id")) or self._model
        thought = record.get("reasoning_content") or table(record.get("reasoning")).get("text")
        self._draft.think(thought, None)
        self._draft.reply(split_blocks(record.get("content"))[0], None, model)
        for asked in tables(record.get("tool_calls")):
            function = table(asked.get("function")) or asked
            name, given = text(function.get("name")), function.get("arguments")
            self._draft.add_call(make_call(name, given, text(asked.get("id")), None, model))

    def _served_call(self, served: Record) -> None:
        """A tool that ran on xAI's side."""
        action = dict(table(served.get("action")) or served)
        sources = items(action.pop("sources", None))
        name, call_id = text(served.get("tool_type")), text(served.get("id"))
        call = make_call(name, action, call_id, None, self._model)
        call.output = "\n".join(readable(table(each).get("url") or each) for each in sources)
        complete(call, served.get("status") == "failed")
        self._draft.add_call(call)
