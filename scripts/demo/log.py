"""What the agents' log writers share: a clock, repeatable ids and a project's files."""

import difflib
import hashlib
import json
import re
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from textwrap import dedent

HOME = "/Users/demo"


def block(text: str) -> str:
    """A triple-quoted string without its indentation and its first and last line breaks."""
    return dedent(text).strip("\n") if text.startswith("\n") else text


def tokens_in(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode()) * 2 // 7


@dataclass
class Project:
    """Reads, searches and diffs are computed from `files`, so they agree with each other."""

    name: str
    files: dict[str, str]
    # Lines added and removed since the last commit, by path.
    changes: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.files = {path: block(text) + "\n" for path, text in self.files.items()}

    @property
    def folder(self) -> str:
        return f"{HOME}/code/{self.name}"

    def create(self, path: str, text: str) -> str:
        self.files[path] = block(text) + "\n"
        self.changes[path] = [self.files[path].count("\n"), 0]
        return self.files[path]

    def replace(self, path: str, old: str, new: str) -> list[list[str]]:
        """Change a file, and give the unified diff's hunks, each with its `@@` line."""
        before = self.files[path]
        if before.count(old) != 1:
            raise ValueError(f"{path} must hold this once: {old!r}")
        after = self.files[path] = before.replace(old, new)
        hunks: list[list[str]] = []
        diff = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
        for line in list(diff)[2:]:
            if line.startswith("@@"):
                hunks.append([])
            hunks[-1].append(line)
            if line[0] in "+-":
                self.changes.setdefault(path, [0, 0])["+-".index(line[0])] += 1
        return hunks

    def grep(self, pattern: str) -> str:
        return "\n".join(
            f"{path}:{number}:{line}"
            for path, text in sorted(self.files.items())
            for number, line in enumerate(text.splitlines(), 1)
            if re.search(pattern, line)
        )


class Log:
    def __init__(self, project: Project, start: str, seed: str) -> None:
        self.project = project
        self.now = datetime.fromisoformat(start).replace(tzinfo=UTC)
        self.records: list[dict] = []
        self._seed = seed
        self._drawn = 0
        self.id = self.new_uuid()

    def new_hex(self, length: int) -> str:
        self._drawn += 1
        return hashlib.sha256(f"{self._seed} {self._drawn}".encode()).hexdigest()[:length]

    def new_uuid(self) -> str:
        return str(uuid.UUID(self.new_hex(32), version=4))

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds * (1 + int(self.new_hex(2), 16) / 4000))

    @property
    def timestamp(self) -> str:
        return self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def git_commit(self, branch: str, subject: str) -> tuple[str, str]:
        """The command that commits the project's changes, and its output."""
        output = _committed(branch, self.new_hex(7), subject, self.project.changes)
        self.project.changes = {}
        return f'git add -A && git commit -m "{subject}"', output

    def lines(self) -> bytes:
        return "".join(
            json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
            for record in self.records
        ).encode()

    def files(self) -> dict[str, bytes]:
        """Contents by path under examples/."""
        raise NotImplementedError


def _committed(branch: str, short_hash: str, subject: str, changes: dict[str, list[int]]) -> str:
    added, removed = (sum(counts) for counts in zip(*changes.values(), strict=True))
    parts = [
        f"{count} {noun}{'s' * (count != 1)}{suffix}"
        for count, noun, suffix in [
            (len(changes), "file", " changed"),
            (added, "insertion", "(+)"),
            (removed, "deletion", "(-)"),
        ]
        if count
    ]
    return f"[{branch} {short_hash}] {subject}\n {', '.join(parts)}"
