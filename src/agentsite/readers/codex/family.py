"""Reads a thread together with its forks and subagents."""

from agentsite.model import Session, session_key
from agentsite.readers.codex.files import AGENT, LABEL, NAME, metadata, rollouts
from agentsite.readers.codex.inheritance import Inheritance, Owners
from agentsite.readers.codex.thread import Rollout, Thread
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import UNCERTAIN_COPY, depths
from agentsite.readers.common.reader import Capture, Family, Record, Stream, read_text
from agentsite.readers.common.values import integer, table, text

_AUTOMATED_THREADS = ("guardian_review", "memory_consolidation", "automation")

_File = tuple[str, Stream, Record]  # a rollout's id, bytes and metadata


def read_family(family: Family) -> list[Session]:
    files = {capture.head.id: _oldest_first(capture) for capture in family.captures}
    depth = depths(
        {
            capture.head.id: capture.head.parent_id or _fork_source(files[capture.head.id][0][2])
            for capture in family.captures
        }
    )
    ordered = sorted(
        family.captures,
        key=lambda capture: (
            depth[capture.head.id],
            text(files[capture.head.id][0][2].get("timestamp")),
            capture.head.id,
        ),
    )
    reading = _Reading(family, set(files))
    return [reading.thread(capture, files[capture.head.id]) for capture in ordered]


def _oldest_first(capture: Capture) -> list[_File]:
    files = [(name, stream, metadata(stream)) for name, stream in rollouts(capture).items()]
    bases = {name: _base(meta)[0] or None for name, _, meta in files}
    depth = depths(bases)

    def age(file: _File) -> tuple[bool, str, int, str]:
        return file[0] != capture.head.id, text(file[2].get("timestamp")), depth[file[0]], file[0]

    return sorted(files, key=age)


def _base(meta: Record) -> tuple[str, int | None]:
    """The rollout whose start this one continues, and the first ordinal that it leaves out."""
    base = table(meta.get("history_base"))
    return text(base.get("thread_id")), integer(base.get("end_ordinal_exclusive"))


def _fork_source(meta: Record) -> str | None:
    return text(meta.get("forked_from_id")) or _base(meta)[0] or None


class _Reading:
    def __init__(self, family: Family, thread_ids: set[str]) -> None:
        self._spool = family.spool
        self._thread_ids = thread_ids
        self._owners: Owners = {}
        self._responses: set[tuple[str, str]] = set()
        self._rollouts: dict[str, tuple[Session, Rollout]] = {}

    def thread(self, capture: Capture, files: list[_File]) -> Session:
        draft = Draft(capture.head, LABEL, capture.source, self._spool)
        session, first_meta = draft.session, files[0][2]
        _describe(session, first_meta)
        self._note_fork(session, first_meta)
        thread = Thread(draft, self._responses)
        thread.messages.human = not session.parent
        for name, stream, meta in files:
            inheritance = Inheritance(draft, meta, self._owners, len(self._thread_ids) > 1)
            self._rollouts[name] = session, thread.read(stream, meta, inheritance)
            source = _fork_source(meta) or session.parent_id
            if inheritance.copied and not inheritance.skipped and source not in self._thread_ids:
                draft.event("notice", None, "Uncertain totals", UNCERTAIN_COPY)
        if len(files) > 1:
            self._abandon_reverted(draft, files)
        given = (NAME in capture.streams and read_text(capture.streams[NAME])) or ""
        # Until a thread is renamed, the index calls it by its first prompt.
        if (thread.messages.first_prompt or "").split() != given.split():
            session.name = given.strip() or session.name
        return thread.finish()

    def _note_fork(self, session: Session, meta: Record) -> None:
        source = _fork_source(meta)
        if source and source != session.id and not session.parent:
            session.forked_from = session_key(AGENT, source)
            base, end = _base(meta)
            if base in self._rollouts:
                owner, rollout = self._rollouts[base]
                session.forked_from, session.forked_at = owner.key, rollout.steps_before(end).stop

    def _abandon_reverted(self, draft: Draft, files: list[_File]) -> None:
        """Only the newest file, and the parts of older ones that it builds on, are still live."""
        metas = {name: meta for name, _, meta in files}
        live: set[int] = set()
        name, end = files[-1][0], None
        while name in metas:
            live.update(self._rollouts[name][1].steps_before(end))
            name, end = _base(metas.pop(name))
        draft.abandon(index for index in range(len(draft.steps)) if index not in live)


def _describe(session: Session, meta: Record) -> None:
    source = meta.get("source")
    subagent = table(source).get("subagent")
    spawn = table(table(subagent).get("thread_spawn")) or meta
    names = (
        spawn.get("agent_nickname"),
        text(spawn.get("agent_path")).rpartition("/")[2],
        subagent,
    )
    session.role = next(filter(None, map(text, names)), None) if subagent else None
    session.branch = text(table(meta.get("git")).get("branch")) or None
    session.agent_version = text(meta.get("cli_version")) or None
    session.resume = ["codex", "resume", session.id]
    session.automated = (
        source == "exec"
        or meta.get("originator") == "codex_exec"
        or meta.get("thread_source") in _AUTOMATED_THREADS
        or subagent in ("compact", "memory_consolidation")
        or "internal" in table(source)
        or table(subagent).get("other") == "guardian"
    )
