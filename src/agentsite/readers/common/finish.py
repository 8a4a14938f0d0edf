"""What every reader's sessions get: a place, a safe lineage and their configured labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from agentsite.model import Prompt, Session
from agentsite.model.steps import SessionKey
from agentsite.readers.common.lineage import depths
from agentsite.readers.common.projects import Place


class Origin(NamedTuple):
    """What the archive knows about a capture."""

    place: Place
    machine: str | None = None
    archived: bool = False


def finish_family(
    sessions: list[Session], origins: Mapping[str, Origin], automated_prefixes: Sequence[str]
) -> list[Session]:
    """Drop logs that hold no session, and put parents and fork sources first."""
    parents = {session.parent for session in sessions}
    kept = {
        session.key: session
        for session in sessions
        if _has_content(session) or session.problem_count or session.key in parents
    }
    depth = depths({key: session.parent or session.forked_from for key, session in kept.items()})
    ordered = sorted(kept.values(), key=lambda session: depth[session.key])
    known = dict(origins)
    done: dict[SessionKey | None, Session] = {}
    for session in ordered:
        _cut_loop(session, kept, done)
        parent = done.get(session.parent)
        # A subagent inside its parent's log has no capture of its own.
        origin = known.get(session.key) or known[parent.key if parent else next(iter(known))]
        known[session.key] = origin
        place = origin.place
        session.project = parent.project if parent and parent.project else place.project
        session.root, session.worktree = place.root, place.worktree
        session.machine, session.archived = origin.machine, origin.archived
        session.automated |= bool(parent and parent.automated)
        session.automated |= _opens_with(session, tuple(automated_prefixes))
        for request in session.requests:
            request.step = min(request.step, max(len(session.steps) - 1, 0))
        done[session.key] = session
    return ordered


def _has_content(session: Session) -> bool:
    """Logs of titles or settings alone hold none, nor does a fork that never went on."""
    return bool(session.requests) or any(
        getattr(step, "kind", None) != "mode" for step in session.steps
    )


def _cut_loop(
    session: Session, kept: Mapping[SessionKey, Session], done: Mapping[SessionKey | None, Session]
) -> None:
    if session.parent in kept and session.parent not in done:
        session.parent = session.parent_id = None
    if session.forked_from in kept and session.forked_from not in done:
        session.forked_from = session.forked_at = None


def _opens_with(session: Session, prefixes: tuple[str, ...]) -> bool:
    if not prefixes:
        return False
    first = next((step for step in session.steps if isinstance(step, Prompt)), None)
    return first is not None and first.text.lstrip().startswith(prefixes)
