"""Reads a session together with its forks and subagents."""

import re
from functools import partial

from agentsite.model import Session, session_key
from agentsite.readers.claude.files import AGENT, LABEL, LOG, META, TOOL_RESULTS, is_record
from agentsite.readers.claude.model_side import Shared
from agentsite.readers.claude.transcript import Transcript
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.lineage import depths, would_loop
from agentsite.readers.common.reader import Capture, Family, Head, Record
from agentsite.readers.common.values import table, text, timestamp

# The harness starts these on its own account.
_HOUSEKEEPING = re.compile(r"agent-a(?:compact|prompt_suggestion)-")


def read_family(family: Family) -> list[Session]:
    sidecars = {
        name: stream
        for capture in family.captures
        for name, stream in capture.streams.items()
        if name.startswith(TOOL_RESULTS)
    }
    shared = Shared(sidecars)
    mains = [capture for capture in family.captures if not capture.head.scoped]
    subagents = [capture for capture in family.captures if capture.head.scoped]
    transcripts: list[Transcript] = []
    metas: dict[str, Record] = {}
    for capture in [*_owners_first(mains), *subagents]:
        transcripts += _read_log(capture, family, shared)
        metas[capture.head.key] = sidecar_fields(capture.streams, META)
    shared.ledger.settle()
    _link_subagents(transcripts, metas, shared)
    sessions = [
        transcript.finish(family.notes.get(transcript.session.key)) for transcript in transcripts
    ]
    for session in sessions:
        session.automated |= bool(_HOUSEKEEPING.match(session.id))
    return sessions


def _read_log(capture: Capture, family: Family, shared: Shared) -> list[Transcript]:
    head = capture.head

    def start(own_head: Head) -> Transcript:
        draft = Draft(own_head, LABEL, capture.source, family.spool)
        draft.session.resume = ["claude", "--resume", head.parent_id or head.id]
        return Transcript(draft, shared, is_subagent=own_head.scoped)

    main = start(head)
    inline: dict[str, Transcript] = {}
    chain_of: dict[str, str] = {}

    def take(record: Record) -> None:
        if head.scoped or record.get("isSidechain") is not True:
            main.take(record)
            if "forkedFrom" in record and not main.session.forked_from and not head.scoped:
                source_id = text(table(record["forkedFrom"]).get("sessionId"))
                main.session.forked_from = session_key(AGENT, source_id) if source_id else None
            return
        # The oldest layout keeps subagents in the session's own file, each as a separate chain.
        uuid = text(record.get("uuid"))
        chain = text(record.get("agentId")) or chain_of.get(text(record.get("parentUuid")), uuid)
        chain_of[uuid] = chain
        if chain not in inline:
            name = f"agent-{chain}"
            inline[chain] = start(
                Head(agent=AGENT, id=name, parent_id=head.id, scoped=True, cwd=head.cwd)
            )
        inline[chain].take(record)

    main.draft.read(capture.streams[LOG], is_record, take)
    # Its key must differ from that of a file with the same agent id.
    captured = {other.head.key for other in family.captures} if inline else set()
    for transcript in inline.values():
        if transcript.session.key in captured:
            transcript.session.key = session_key(AGENT, f"{transcript.session.key}/inline")
    return [main, *inline.values()]


def _owners_first(mains: list[Capture]) -> list[Capture]:
    """Order logs so that shared history is met first in the one that it belongs to."""
    if len(mains) < 2:
        return mains
    sources: dict[str, str | None] = {}
    traits: dict[str, tuple[bool, bool, list[float]]] = {}
    for capture in mains:
        own_id = capture.head.id
        sources[own_id] = None
        copied = background = False
        times: list[float] = []
        for record in RecordLines(capture.streams[LOG], is_record):
            if "uuid" in record:
                if "forkedFrom" in record:
                    sources[own_id] = text(table(record["forkedFrom"]).get("sessionId"))
                if not times:
                    copied = record.get("sessionId", own_id) != own_id
                    background = record.get("sessionKind") == "bg"
                times.append(timestamp(record.get("timestamp")) or 0)
        # Copies keep their times, so comparing the lists finds the log that went its own way first.
        traits[own_id] = (copied or sources[own_id] is not None, background, times)
    depth = depths(sources)
    return sorted(mains, key=lambda main: (depth[main.head.id], traits[main.head.id], main.head.id))


def _link_subagents(
    transcripts: list[Transcript], metas: dict[str, Record], shared: Shared
) -> None:
    """Join each subagent to the call that started it, which may be in another subagent."""
    callers = {
        call_id: transcript
        for transcript in reversed(transcripts)
        for call_id in transcript.model.spawn_calls
    }
    parents: dict[str, str | None] = {each.session.key: each.session.parent for each in transcripts}
    adopt = partial(_adopt, callers, parents)
    unlinked = []
    for child in transcripts:
        if not child.is_subagent:
            continue
        meta = metas.get(child.session.key, {})
        child.session.role = text(meta.get("name")) or text(meta.get("agentType")) or None
        child.session.name = text(meta.get("description")) or None
        folders = re.split(r"[/\\]", child.session.source)
        run = folders[-2] if folders[-3:-2] == ["workflows"] else ""
        agent_id = child.session.id.removeprefix("agent-")
        candidates = (text(meta.get("toolUseId")), *map(shared.spawns.get, (agent_id, run)))
        if not any(adopt(child, call_id) for call_id in candidates if call_id):
            unlinked.append((child, text(meta.get("name"))))
    if not unlinked:
        return
    # Failing all else, the instruction tells. Teammates often share one, and differ by name.
    by_prompt: dict[str, list[tuple[str, str]]] = {}
    for call_id, caller in reversed(callers.items()):
        if (call := caller.draft.call(call_id)) and not call.subagents:
            named = (call_id, text(call.arguments.get("name")))
            by_prompt.setdefault(call.text.strip(), []).append(named)
    for child, name in unlinked:
        said = child.user.instruction
        calls = by_prompt.get(said.strip(), []) if said else []
        chosen = next((call for call in calls if call[1] == name), calls[0] if calls else None)
        if chosen and adopt(child, chosen[0]):
            calls.remove(chosen)


def _adopt(
    callers: dict[str, Transcript], parents: dict[str, str | None], child: Transcript, call_id: str
) -> bool:
    caller = callers.get(call_id)
    call = caller and caller.draft.call(call_id)
    session = child.session
    if not caller or not call or would_loop(parents, session.key, caller.session.key):
        return False
    call.subagents.append(session.key)
    session.parent, session.parent_id = caller.session.key, caller.session.id
    session.role = session.role or call.target or None
    parents[session.key] = session.parent
    return True
