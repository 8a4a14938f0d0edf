"""Writes a conversation as a Codex rollout."""

import json
from collections import Counter

from scripts.demo.log import Log, Project, block, tokens_in

_WINDOW = 258_400
_INSTRUCTION_TOKENS = 13_600


class Codex(Log):
    def __init__(
        self,
        project: Project,
        start: str,
        title: str,
        model: str = "gpt-5.5",
        branch: str = "main",
        source: str = "cli",
    ) -> None:
        super().__init__(project, start, title)
        self.title, self.model, self.branch = title, model, branch
        self._path = f"codex/sessions/{self.now:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"
        self._turn = ""
        self._cached, self._context, self._output = 0, _INSTRUCTION_TOKENS, 0
        self._total: Counter[str] = Counter()
        self._add(
            "session_meta",
            id=self.id,
            timestamp=self.timestamp,
            cwd=project.folder,
            originator="codex_exec" if source == "exec" else "codex-tui",
            cli_version="0.147.0",
            source=source,
            model_provider="openai",
            git={"commit_hash": self.new_hex(40), "branch": branch},
        )

    def _add(self, kind: str, **payload: object) -> None:
        self.records.append({"timestamp": self.timestamp, "type": kind, "payload": payload})

    def _generate(self, **item: object) -> None:
        self._output += tokens_in(item)
        self.wait(1.8 + tokens_in(item) / 60)
        self._add("response_item", **item)

    def _bill(self) -> None:
        reasoning = 60 + int(self.new_hex(2), 16)
        usage = {
            "input_tokens": self._context,
            "cached_input_tokens": self._cached // 128 * 128,
            "output_tokens": self._output + reasoning,
            "reasoning_output_tokens": reasoning,
            "total_tokens": self._context + self._output + reasoning,
        }
        self._total.update(usage)
        info = {"total_token_usage": dict(self._total), "last_token_usage": usage}
        self._add("event_msg", type="token_count", info=info | {"model_context_window": _WINDOW})
        self._cached, self._context, self._output = self._context, usage["total_tokens"], 0

    def prompt(self, text: str, after: float = 0) -> None:
        self.wait(after)
        self._turn = self.new_uuid()
        self._context += tokens_in(text)
        self._add(
            "event_msg", type="task_started", turn_id=self._turn, model_context_window=_WINDOW
        )
        self._add("turn_context", turn_id=self._turn, cwd=self.project.folder, model=self.model)
        content = [{"type": "input_text", "text": block(text)}]
        self._add("response_item", type="message", role="user", content=content)
        self._add("event_msg", type="user_message", message=block(text), images=[])

    def think(self, text: str) -> None:
        self._generate(type="reasoning", summary=[{"type": "summary_text", "text": block(text)}])

    def say(self, text: str, phase: str = "commentary") -> None:
        content = [{"type": "output_text", "text": block(text)}]
        self._generate(type="message", role="assistant", content=content, phase=phase)

    def answer(self, text: str) -> None:
        self.say(text, "final_answer")
        self._bill()
        self._add("event_msg", type="task_complete", turn_id=self._turn)

    def interrupt(self, after: float) -> None:
        self.wait(after)
        self._add("event_msg", type="turn_aborted", turn_id=self._turn, reason="interrupted")

    def _call(self, kind: str, output: str, seconds: float, **item: object) -> None:
        call_id = f"call_{self.new_hex(16)}"
        self._generate(type=kind, call_id=call_id, **item)
        self._bill()
        self.wait(seconds)
        self._context += tokens_in(output)
        self._add("response_item", type=f"{kind}_output", call_id=call_id, output=output)

    def run(self, command: str, output: str, seconds: float = 0.2, code: int = 0) -> None:
        header = (
            f"Chunk ID: {self.new_hex(6)}\nWall time: {seconds:.4f} seconds\n"
            f"Process exited with code {code}\nOriginal token count: {tokens_in(output)}\nOutput:\n"
        )
        arguments = json.dumps({"cmd": command})
        self._call(
            "function_call",
            header + block(output),
            seconds,
            name="exec_command",
            arguments=arguments,
        )

    def cat(self, path: str) -> None:
        self.run(f"cat {path}", self.project.files[path])

    def commit(self, subject: str) -> None:
        self.run(*self.git_commit(self.branch, subject), 0.5)

    def plan(self, steps: list[str], done: int) -> None:
        states = ["completed"] * done + ["in_progress"] + ["pending"] * len(steps)
        plan = [{"step": a, "status": b} for a, b in zip(steps, states, strict=False)]
        arguments = json.dumps({"plan": plan})
        self._call("function_call", "Plan updated", 0.1, name="update_plan", arguments=arguments)

    def patch(self, *changes: tuple[str, str | None, str]) -> None:
        """Each change is a path, the old text (None for a new file) and the new text."""
        lines, summary = ["*** Begin Patch"], ["Success. Updated the following files:"]
        for path, old, new in changes:
            summary.append(f"{'A' if old is None else 'M'} {path}")
            if old is None:
                added = self.project.create(path, new).splitlines()
                lines += [f"*** Add File: {path}", *(f"+{line}" for line in added)]
                continue
            lines.append(f"*** Update File: {path}")
            for _, *hunk in self.project.replace(path, old, new):
                lines += ["@@", *hunk]
        output = "Exit code: 0\nWall time: 0.1 seconds\nOutput:\n" + "\n".join(summary)
        patch = "\n".join([*lines, "*** End Patch"])
        self._call("custom_tool_call", output, 0.1, name="apply_patch", input=patch)

    def files(self) -> dict[str, bytes]:
        name = {"id": self.id, "thread_name": self.title, "updated_at": self.timestamp}
        index = json.dumps(name).encode() + b"\n"
        return {self._path: self.lines(), "codex/session_index.jsonl": index}
