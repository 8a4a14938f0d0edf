"""Writes a conversation as Claude Code's records."""

import base64
import json
import re
from pathlib import Path
from typing import Self

from scripts.demo.log import Log, Project, block, tokens_in

OPUS, SONNET, HAIKU = "claude-opus-4-8", "claude-sonnet-4-6", "claude-haiku-4-5-20251001"
_SYSTEM_PROMPT_TOKENS = 21_400
_IMAGE_TOKENS = 320


class ClaudeLog(Log):
    def __init__(
        self,
        project: Project,
        start: str,
        title: str,
        model: str = OPUS,
        branch: str = "main",
        worktree: str = "",
        entrypoint: str = "cli",
    ) -> None:
        super().__init__(project, start, title)
        self.title, self.model, self.branch = title, model, branch
        self.cwd = project.folder + (f"/.claude/worktrees/{worktree}" if worktree else "")
        self.last: str | None = None
        self.agent_id = ""
        self._entrypoint = entrypoint
        self._root = self
        self._subagents: list[tuple[ClaudeLog, dict]] = []
        self._unsent: list[dict] = []
        self._cached, self._fresh = 0, _SYSTEM_PROMPT_TOKENS

    def add(self, kind: str, **fields: object) -> None:
        record = {"parentUuid": self.last, "isSidechain": bool(self.agent_id), "type": kind}
        self.last = self.new_uuid()
        record |= fields | {"uuid": self.last, "timestamp": self.timestamp, "cwd": self.cwd}
        record |= {"sessionId": self._root.id, "version": "2.1.214", "gitBranch": self.branch}
        record |= {"agentId": self.agent_id} if self.agent_id else {"entrypoint": self._entrypoint}
        self.records.append(record)

    def user(self, content: str | list[dict], size: int = 0, **fields: object) -> None:
        self._fresh += size or tokens_in(content)
        self.add("user", message={"role": "user", "content": content}, **fields)

    def prompt(self, text: str, after: float = 0, image: Path | None = None) -> None:
        self.wait(after)
        source = "typed" if self._entrypoint == "cli" else "sdk"
        if not image:
            return self.user(block(text), promptSource=source)
        data = base64.b64encode(image.read_bytes()).decode()
        content = [
            {"type": "text", "text": block(text)},
            {
                "type": "image",
                "source": {"type": "base64", "media_type": "image/png", "data": data},
            },
        ]
        size = tokens_in(text) + _IMAGE_TOKENS
        return self.user(content, size, promptSource=source, imagePasteIds=[1])

    def think(self, text: str) -> None:
        self._unsent.append({"type": "thinking", "thinking": block(text), "signature": ""})

    def say(self, text: str) -> None:
        """Text that comes before the next call."""
        self._unsent.append({"type": "text", "text": block(text)})

    def answer(self, text: str) -> None:
        """Text that ends the turn."""
        self.say(text)
        self.respond("end_turn")

    def respond(self, stop_reason: str, *calls: dict) -> None:
        """One request: a line for each block, all with the same id and usage."""
        blocks, self._unsent = [*self._unsent, *calls], []
        output = tokens_in(blocks) + 40
        usage = {
            "input_tokens": 3,
            "cache_creation_input_tokens": self._fresh,
            "cache_read_input_tokens": self._cached,
            "output_tokens": output,
        }
        self._cached, self._fresh = self._cached + self._fresh, output
        message = {"model": self.model, "id": f"msg_{self.new_hex(16)}", "role": "assistant"}
        request = f"req_{self.new_hex(16)}"
        self.wait(2.2)
        for content in blocks:
            self.wait(tokens_in(content) / 45)
            stop = stop_reason if content is blocks[-1] else None
            body = message | {"content": [content], "stop_reason": stop, "usage": usage}
            self.add("assistant", message=body, requestId=request)

    def tool_use(self, name: str, arguments: dict) -> dict:
        return {
            "type": "tool_use",
            "id": f"toolu_{self.new_hex(16)}",
            "name": name,
            "input": arguments,
        }

    def result(self, call: dict, output: str, failed: bool = False, **fields: object) -> None:
        content = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        self.user([content | ({"is_error": True} if failed else {})], **fields)

    def queue(self, text: str) -> None:
        """A prompt typed while the agent was working."""
        attachment = {"type": "queued_command", "prompt": text, "commandMode": "prompt"}
        self._fresh += tokens_in(text)
        self.add("attachment", attachment=attachment)

    def hook(self, name: str, command: str, output: str) -> None:
        self.wait(0.3)
        attachment = {"type": "hook_success", "hookName": name, "command": command, "exitCode": 0}
        attachment |= {"hookEvent": name.partition(":")[0], "content": output, "stdout": output}
        self.add("attachment", attachment=attachment)

    def slash(self, name: str, arguments: str = "", output: str = "", after: float = 0) -> None:
        self.wait(after)
        self.user(
            f"<command-name>/{name}</command-name>\n<command-message>{name}</command-message>\n"
            f"<command-args>{arguments}</command-args>"
        )
        self.user(f"<local-command-stdout>{output}</local-command-stdout>")

    def bang(self, command: str, output: str, after: float = 0) -> None:
        self.wait(after)
        self.user(f"<bash-input>{command}</bash-input>")
        self.wait(0.4)
        self.user(f"<bash-stdout>{block(output)}</bash-stdout><bash-stderr></bash-stderr>")

    def mode(self, mode: str) -> None:
        self.records.append(
            {"type": "permission-mode", "permissionMode": mode, "sessionId": self.id}
        )

    def interrupt(self, during: str = "") -> None:
        self.user([{"type": "text", "text": f"[Request interrupted by user{during}]"}])

    def api_error(self, text: str) -> None:
        self.wait(38)
        message = {"id": self.new_uuid(), "model": "<synthetic>", "role": "assistant"}
        message |= {"stop_reason": "stop_sequence", "content": [{"type": "text", "text": text}]}
        self.add("assistant", message=message, isApiErrorMessage=True, error="server_error")

    def compact(self, summary: str, after: float) -> None:
        self.wait(after)
        before, self.last = self.last, None
        self.add(
            "system",
            subtype="compact_boundary",
            content="Conversation compacted",
            logicalParentUuid=before,
            compactMetadata={"trigger": "manual", "preTokens": self._cached + self._fresh},
        )
        self._cached, self._fresh = _SYSTEM_PROMPT_TOKENS, 0
        opening = "This session is being continued from a previous conversation. Summary:"
        self.user(f"{opening}\n\n{block(summary)}", isCompactSummary=True)

    def recap(self, text: str) -> None:
        self.wait(190)
        self.add("system", subtype="away_summary", content=text)

    def pull_request(self, url: str) -> None:
        link = {"type": "pr-link", "prNumber": int(url.rpartition("/")[2]), "prUrl": url}
        self.records.append(link | {"sessionId": self.id, "timestamp": self.timestamp})

    def fork(self, start: str, title: str) -> Self:
        """A new session that begins with a copy of this one so far."""
        project = Project(self.project.name, {})
        project.files = dict(self.project.files)
        fork = type(self)(project, start, title, self.model, self.branch)
        fork.records = [
            record
            | {"sessionId": fork.id}
            | {"forkedFrom": {"sessionId": self.id, "messageUuid": record["uuid"]}}
            for record in self.records
            if "uuid" in record
        ]
        fork.last, fork._fresh = self.last, self._cached + self._fresh
        return fork

    def start_subagents(self, *tasks: tuple[str, str, str, str]) -> list[Self]:
        """Each task is a type, a model, a description and an instruction. They run at once."""
        calls = [
            self.tool_use(
                "Agent", {"subagent_type": role, "description": title, "prompt": block(text)}
            )
            for role, _, title, text in tasks
        ]
        self.respond("tool_use", *calls)
        children = []
        for (role, model, title, text), call in zip(tasks, calls, strict=True):
            child = type(self)(self.project, self.timestamp, title, model, self.branch)
            child.agent_id, child._root, child._fresh = f"a{child.new_hex(16)}", self._root, 11_800
            child.user(block(text))
            meta = {"agentType": role, "description": title, "toolUseId": call["id"]}
            self._root._subagents.append((child, meta))
            children.append(child)
        return children

    def await_subagents(self, *children: Self) -> None:
        metas = dict(self._root._subagents)
        for child in sorted(children, key=lambda child: child.now):
            self.now = max(self.now, child.now)
            self.wait(0.1)
            report = child.records[-1]["message"]["content"][0]["text"]
            details = {"status": "completed", "agentId": child.agent_id}
            self.result({"id": metas[child]["toolUseId"]}, report, toolUseResult=details)

    def files(self) -> dict[str, bytes]:
        stem = f"claude/projects/{re.sub('[^A-Za-z0-9]', '-', self.cwd)}/{self.id}"
        title = {"type": "ai-title", "aiTitle": self.title, "sessionId": self.id}
        files = {
            f"{stem}.jsonl": self.lines() + json.dumps(title, ensure_ascii=False).encode() + b"\n"
        }
        for child, meta in self._subagents:
            name = f"{stem}/subagents/agent-{child.agent_id}"
            files[f"{name}.jsonl"] = child.lines()
            files[f"{name}.meta.json"] = json.dumps(meta).encode() + b"\n"
        return files
