"""All of a portable session but its requests and steps."""

from typing import Annotated, get_args

from msgspec import Meta, Struct

from agentsite.model import Detail, Ending, Excerpt, Problem

FORMAT = "agentsite-session"
VERSION = 1

_AGENT = "[a-z][a-z0-9-]{0,31}"
KEY_END = "-(?:[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"

# A key becomes the name of files, so it must be one that `session_key` could have made.
Key = Annotated[str, Meta(pattern=rf"\A{_AGENT}{KEY_END}\Z")]
Name = Annotated[str, Meta(max_length=4096)]
Count = Annotated[int, Meta(ge=0, le=2**53)]


class Description(Struct, kw_only=True, omit_defaults=True):
    """The fields of `Session` that travel. A stranger's file has no say in a command or a path."""

    key: Key
    id: Name
    agent: Annotated[str, Meta(pattern=rf"\A{_AGENT}\Z")]
    agent_label: Name
    name: str | None = None
    cwd: str | None = None
    project: Name | None = None
    root: str | None = None
    worktree: Name | None = None
    branch: str | None = None
    agent_version: str | None = None
    context_window: Count | None = None
    pull_requests: list[str] = []
    automated: bool = False
    ending: Ending = "empty"
    parent: Key | None = None
    parent_id: str | None = None
    role: str | None = None
    forked_from: Key | None = None
    forked_at: Count | None = None
    excerpt: Excerpt | None = None
    machine: Name | None = None
    problems: list[Problem] = []
    problem_count: Count = 0


class Size(Struct, kw_only=True):
    """What tells the fuller of two copies, without reading their steps."""

    steps: Count
    last_at: float | None
    # Attachments and texts that were left out.
    withheld: Count


class Header(Struct, kw_only=True):
    format: str
    version: int
    session: Description
    size: Size
    # Hashes of ids in the original log. Logs that share history have some in common.
    ties: list[Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]] = []

    @property
    def fullness(self) -> tuple[float, ...]:
        """Of two copies of a session, the one with the greater value is shown."""
        session, size = self.session, self.size
        excerpt = session.excerpt or Excerpt("full")
        return (
            float(excerpt.turns is None),
            get_args(Detail).index(excerpt.detail),
            excerpt.turns[1] - excerpt.turns[0] if excerpt.turns else 0,
            size.last_at or size.steps,
            bool(session.parent) + bool(session.forked_from),
            -size.withheld,
        )

    def covers(self, other: "Header") -> bool:
        """Whether nothing is lost if this copy replaces the other."""
        ours, theirs = (each.session.excerpt or Excerpt("full") for each in (self, other))
        levels = get_args(Detail)
        has_turns = not ours.turns or bool(
            theirs.turns and ours.turns[0] <= theirs.turns[0] and theirs.turns[1] <= ours.turns[1]
        )
        has_detail = levels.index(ours.detail) >= levels.index(theirs.detail)
        return has_turns and has_detail and self.fullness >= other.fullness
