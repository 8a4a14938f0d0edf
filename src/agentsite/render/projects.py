"""A page for each project, and their index."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nsmallest

import xxhash
from msgspec import Struct

from agentsite.analysis.summary import Summary, known_sum
from agentsite.guidance.model import Guidance
from agentsite.output.writer import Writer
from agentsite.render.guidance import GuidanceLists
from agentsite.render.theme import Theme

MOST_EDITED = 8
PLAIN_LINKS = 10


class EditedFile(Struct, gc=False):
    path: str
    edits: int = 0
    added: int = 0
    removed: int = 0


class Project(Struct, kw_only=True):
    """Cost, files and commits include those of subagents. A count of sessions never does."""

    name: str | None
    page: str
    # The newest sessions and subagents, for readers without scripts.
    latest: list[Summary]
    sessions: int
    subagents: int
    folder: str | None
    agents: list[str]
    started_at: float | None
    ended_at: float | None
    active_seconds: float | None
    cost_usd: float | None
    cost_is_low: bool
    unpriced_models: int
    commits: int
    files_changed: int
    added: int
    removed: int
    most_edited: list[EditedFile]
    # Each with its number of sessions, the most recently used first.
    branches: list[tuple[str, int]]
    worktrees: list[tuple[str, int]]


def project_page(name: str | None) -> str:
    """The name is hashed, so that log text never chooses a file name."""
    stem = xxhash.xxh3_64_hexdigest(name.encode()) if name else "unknown"
    return f"projects/{stem}.html"


def render_projects(
    theme: Theme, summaries: Sequence[Summary], writer: Writer, guidance: Guidance
) -> None:
    by_name: dict[str | None, list[Summary]] = defaultdict(list)
    for summary in summaries:
        by_name[summary.project or None].append(summary)
    projects = [_describe(name, members) for name, members in by_name.items()]
    theme.write_page(writer, "browser/projects", "projects/index.html", projects=projects)
    lists = GuidanceLists(theme, guidance)
    for project in projects:
        theme.write_page(
            writer,
            "browser/project",
            project.page,
            project=project,
            own_guides=lists.of_project(project.name),
            global_guides=lists.beside_project(project.name),
        )


def _describe(name: str | None, summaries: list[Summary]) -> Project:
    sessions = [summary for summary in summaries if not summary.parent]
    files = _edited_files(summaries)
    folders = Counter(s.cwd for s in sessions if s.cwd and not s.worktree)
    return Project(
        name=name,
        page=project_page(name),
        latest=summaries[:PLAIN_LINKS],
        sessions=len(sessions),
        subagents=len(summaries) - len(sessions),
        folder=max(folders, key=folders.__getitem__) if name and folders else None,
        agents=[label for label, _ in Counter(s.agent_label for s in summaries).most_common()],
        started_at=min((s.started_at for s in summaries if s.started_at), default=None),
        ended_at=max((s.ended_at for s in summaries if s.ended_at), default=None),
        # A subagent works while its parent waits, so its time is in the parent's already.
        active_seconds=known_sum(s.active_seconds for s in sessions),
        cost_usd=known_sum(s.cost_usd for s in summaries),
        cost_is_low=any(s.total_cost_is_low for s in summaries),
        unpriced_models=len({model for s in summaries for model in s.unpriced_models}),
        commits=sum(len(s.commits) for s in summaries),
        files_changed=len(files),
        added=sum(file.added for file in files),
        removed=sum(file.removed for file in files),
        most_edited=nsmallest(MOST_EDITED, files, key=lambda file: (-file.edits, file.path)),
        branches=list(Counter(s.branch for s in sessions if s.branch).items()),
        worktrees=list(Counter(s.worktree for s in sessions if s.worktree).items()),
    )


def _edited_files(summaries: list[Summary]) -> list[EditedFile]:
    files: dict[str, EditedFile] = {}
    for summary in summaries:
        for touch in summary.files:
            if touch.edit_steps:
                file = files.get(touch.path) or files.setdefault(touch.path, EditedFile(touch.path))
                file.edits += len(touch.edit_steps)
                file.added += touch.added
                file.removed += touch.removed
    return list(files.values())
