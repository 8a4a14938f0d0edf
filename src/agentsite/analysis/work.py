"""What a session's calls left behind: files, commits, skills used and subagents started."""

import re
from bisect import bisect_right
from typing import NamedTuple

from agentsite.analysis.commits import MadeCommit, commits_made
from agentsite.analysis.edits import TOOK_EFFECT, applied_edits, line_counts, relative_path
from agentsite.analysis.shell import commands
from agentsite.analysis.summary import Commit, FileTouch, SkillUse
from agentsite.analysis.text import shorten
from agentsite.analysis.trace import Call, Trace
from agentsite.model import FileEdit, ToolCall
from agentsite.model.steps import SessionKey

_SKILL_FILE = re.compile(r"(?:^|[/\\])([\w.:-]*\w)[/\\]SKILL\.md$")
_READERS = frozenset(("cat", "sed", "head", "nl", "bat", "less", "type", "Get-Content"))


class Edit(NamedTuple):
    call: Call
    file: int  # an index into `Work.files`
    added: int
    removed: int
    rework: bool


class Work:
    def __init__(self, trace: Trace) -> None:
        self.files: list[FileTouch] = []
        self.edits: list[Edit] = []
        self.commits: list[Commit] = []
        self.skills: list[SkillUse] = []
        # How the call that started each subagent described its task.
        self.assignments: dict[SessionKey, str] = {}

        self._session = trace.session
        self._indexes: dict[str, int] = {}
        self._changes: set[tuple[int, int, int]] = set()
        self._prompts = [beat.step for beat in trace.of_kind("prompt", "instruction")]
        self._skills_in_turn: set[tuple[int, str]] = set()
        self._last_failed_command = -1
        for call in trace.calls:
            if call.notable:
                self._note(call, trace.tool_call(call))
            if call.status == "failed" and call.tool == "shell":
                self._last_failed_command = call.step

    def _note(self, call: Call, step: ToolCall) -> None:
        for key in step.subagents:
            self.assignments.setdefault(key, step.description)
        for edit in applied_edits(step):
            self._note_edit(call, edit)
        for made in commits_made(step):
            self._note_commit(call, made)
        if call.status not in TOOK_EFFECT or not step.target:
            return
        if step.kind == "skill":
            self._note_skill(call, step.target, inferred=False)
        for path in _paths_read(step):
            if step.kind == "read":
                self.files[self._index(path)].read_steps.append(call.step)
            if path.endswith("SKILL.md") and (skill := _SKILL_FILE.search(path[-200:])):
                self._note_skill(call, skill[1], inferred=True)

    def _note_commit(self, call: Call, made: MadeCommit) -> None:
        if made.hash and any(made.hash == commit.hash for commit in self.commits[-20:]):
            return  # a poll and the call that it waited for may both hold the output
        last = self.commits[-1] if self.commits else None
        if last and call.polling and last.subject == made.subject:
            # The call that began the commit returned before Git had confirmed it.
            last.hash = last.hash or made.hash
            return
        subject = made.subject
        if last and made.amends:
            subject = subject or last.subject
            self.commits.pop()
        if made.hash or subject:
            self.commits.append(Commit(call.step, made.hash, subject, call.quarter, call.model))

    def _index(self, path: str) -> int:
        path = relative_path(path, self._session)
        if path not in self._indexes:
            self._indexes[path] = len(self.files)
            self.files.append(FileTouch(path, 0, 0, [], []))
        return self._indexes[path]

    def _note_edit(self, call: Call, edit: FileEdit) -> None:
        index = self._index(edit.moved_to or edit.path)
        file = self.files[index]
        added, removed = line_counts(edit)
        file.added += added
        file.removed += removed
        reverses = self._reverses(index, edit)
        previous = file.edit_steps[-1] if file.edit_steps else None
        rework = False
        if previous != call.step:
            file.edit_steps.append(call.step)
            rework = previous is not None and (reverses or self._failed_since(previous, call))
        if rework:
            file.rework_steps.append(call.step)
        self.edits.append(Edit(call, index, added, removed, rework))

    def _failed_since(self, earlier: int, call: Call) -> bool:
        return earlier < self._last_failed_command and self._turn(earlier) == self._turn(call.step)

    def _reverses(self, file: int, edit: FileEdit) -> bool:
        if edit.action != "update":
            return False
        lines = edit.diff.split("\n")
        added = hash(tuple([line[1:] for line in lines if line[:1] == "+"]))
        removed = hash(tuple([line[1:] for line in lines if line[:1] == "-"]))
        self._changes.add((file, added, removed))
        return added != removed and (file, removed, added) in self._changes

    def _note_skill(self, call: Call, name: str, *, inferred: bool) -> None:
        # Reading a skill's file in parts, or after calling it, is one use.
        name = shorten(name, 80)
        use = (self._turn(call.step), name.rpartition(":")[2])
        if not (inferred and use in self._skills_in_turn):
            self.skills.append(SkillUse(call.step, call.quarter, call.model, name, inferred))
        self._skills_in_turn.add(use)

    def _turn(self, step: int) -> int:
        return bisect_right(self._prompts, step)


def _paths_read(step: ToolCall) -> list[str]:
    if step.kind == "read":
        return [step.target]
    if step.kind != "shell" or "SKILL.md" not in step.target:
        return []
    reads = (
        c.words for c in commands(step.target) if c.words[0] in _READERS and "-i" not in c.words
    )
    return [word for words in reads for word in words[1:]]
