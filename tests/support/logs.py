"""Builders of Claude Code and Codex logs. Each method adds records, and returns the builder."""

import json
import os
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2026, 3, 2, 9, tzinfo=UTC)


def session_id(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(name)))


class _Log:
    agent_id = rollout = None

    def __init__(self, name, cwd, start):
        self.id = session_id(name)
        self.cwd = cwd
        self.now = start
        self.records = []
        self._serial = 0

    def unique(self, prefix):
        self._serial += 1
        return f"{prefix}{session_id(f'{self.id}/{self.agent_id or self.rollout}/{self._serial}')}"

    def tick(self):
        self.now += timedelta(seconds=2)
        return self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def raw(self, record):
        self.records.append(record)
        return self

    def text(self):
        return "".join(json.dumps(record) + "\n" for record in self.records)

    def write_to(self, path):
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.text().encode())
        return path

    def write(self, home):
        """Put the log where its agent would, under `home`."""
        return self.write_to(Path(os.fspath(home)) / self.place())


class ClaudeLog(_Log):
    def __init__(self, name="one", cwd="/work/shop", start=START, agent_id=None, **envelope):
        super().__init__(name, cwd, start)
        self.agent_id = agent_id
        self.envelope = envelope | ({"agentId": agent_id, "isSidechain": True} if agent_id else {})
        self.leaf = None
        self.last_call = None

    def place(self):
        folder = ".claude/projects/" + "".join(c if c.isalnum() else "-" for c in self.cwd[:100])
        if self.agent_id:
            return f"{folder}/{self.id}/subagents/agent-{self.agent_id}.jsonl"
        return f"{folder}/{self.id}.jsonl"

    def subagent(self, agent_id):
        child = ClaudeLog(cwd=self.cwd, start=self.now, agent_id=agent_id)
        child.id = self.id
        return child

    def fork(self, name, **envelope):
        """A copy of the history under a new id, as `--fork-session` makes."""
        copy = ClaudeLog(name, self.cwd, self.now, **envelope)
        copy.records = [record | envelope | {"sessionId": copy.id} for record in self.records]
        copy.leaf = self.leaf
        return copy

    def add(self, kind, **fields):
        record = {
            "parentUuid": self.leaf,
            "isSidechain": False,
            "cwd": self.cwd,
            "sessionId": self.id,
            "gitBranch": "main",
            "type": kind,
            "uuid": self.unique(""),
            "timestamp": self.tick(),
        }
        record |= self.envelope | fields
        self.leaf = record["uuid"]
        return self.raw(record)

    def prompt(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, blocks, usage=None, message=None, **fields):
        body = {
            "id": self.unique("msg_"),
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5",
            "content": blocks,
            "usage": usage or {"input_tokens": 100, "output_tokens": 10},
        } | (message or {})
        return self.add("assistant", message=body, **{"requestId": f"req_{body['id']}"} | fields)

    def reply(self, text, **options):
        return self.assistant([{"type": "text", "text": text}], **options)

    def call(self, name, arguments, **options):
        self.last_call = self.unique("toolu_")
        block = {"type": "tool_use", "id": self.last_call, "name": name, "input": arguments}
        return self.assistant([block], **options)

    def result(self, content, error=False, call=None, **fields):
        block = {"type": "tool_result", "tool_use_id": call or self.last_call, "content": content}
        return self.prompt([block | {"is_error": error}], **fields)

    def shell(self, command, output, error=False):
        return self.call("Bash", {"command": command}).result(output, error)

    def turn(self, prompt, reply="Done."):
        return self.prompt(prompt).reply(reply)


class CodexLog(_Log):
    def __init__(self, name="one", cwd="/work/shop", start=START, rollout=None, **meta):
        super().__init__(f"codex/{name}", cwd, start)
        self.rollout = rollout
        self.turn_id = self.last_call = None
        self.totals = {"input_tokens": 0, "cached_input_tokens": 0, "output_tokens": 0}
        known = {"id": self.id, "timestamp": self.tick(), "cwd": cwd, "source": "cli"}
        self.add("session_meta", known | meta)

    def place(self):
        rollout = f"_{self.rollout}" if self.rollout else ""
        return f".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-{self.id}{rollout}.jsonl"

    def add(self, kind, payload):
        envelope = {"timestamp": self.tick(), "ordinal": len(self.records), "type": kind}
        return self.raw(envelope | {"payload": payload})

    def item(self, kind, **fields):
        return self.add("response_item", {"type": kind, **fields})

    def event(self, kind, **fields):
        return self.add("event_msg", {"type": kind, **fields})

    def copy_history(self, parent):
        """What a fork starts with: the parent's records, with fresh times."""
        for record in parent.records:
            self.add(record["type"], record["payload"])
        self.totals = dict(parent.totals)
        return self

    def start(self, model="gpt-5.4"):
        self.turn_id = self.unique("")
        self.event("task_started", turn_id=self.turn_id)
        return self.add("turn_context", {"turn_id": self.turn_id, "model": model})

    def user(self, *texts):
        blocks = [{"type": "input_text", "text": text} for text in texts]
        return self.item("message", role="user", content=blocks)

    def prompt(self, text):
        return self.start().user(text).event("user_message", message=text)

    def reply(self, text):
        self.event("agent_message", message=text)
        self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])
        return self.tokens().event("task_complete", turn_id=self.turn_id, last_agent_message=text)

    def tokens(self, input=100, cached=40, output=10):
        last = {"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output}
        self.totals = {name: total + last[name] for name, total in self.totals.items()}
        info = {"last_token_usage": last, "total_token_usage": self.totals}
        return self.event("token_count", info=info)

    def call(self, name, arguments):
        self.last_call = self.unique("call_")
        if isinstance(arguments, str):
            return self.item("custom_tool_call", name=name, input=arguments, call_id=self.last_call)
        arguments = json.dumps(arguments)
        return self.item("function_call", name=name, arguments=arguments, call_id=self.last_call)

    def result(self, output):
        return self.item("function_call_output", call_id=self.last_call, output=output)

    def shell(self, command, output, exit_code=0):
        header = f"Wall time: 0.1 seconds\nProcess exited with code {exit_code}\nOutput:\n"
        return self.call("exec_command", {"cmd": command}).result(header + output)

    def turn(self, prompt, reply="Done."):
        return self.prompt(prompt).reply(reply)
