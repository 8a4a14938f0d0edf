"""Reads a Qwen Code session together with its forks and subagents."""

from agentsite.model import Session, session_key
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners, depths
from agentsite.readers.common.reader import Family, Record
from agentsite.readers.common.values import text
from agentsite.readers.gemini.chat import read_chats
from agentsite.readers.qwen.files import AGENT, LABEL, LOG, META, first_record, fork_source
from agentsite.readers.qwen.transcript import Transcript
from agentsite.readers.qwen.usage import Ledger


def read_family(family: Family) -> list[Session]:
    logs = [capture for capture in family.captures if LOG in capture.streams]
    old = [capture for capture in family.captures if LOG not in capture.streams]
    sources = {each.head.id: fork_source(first_record(each)) or None for each in logs}
    depth = depths(sources)
    owners, ledger = Owners(family), Ledger()
    drafts: dict[str, Draft] = {}
    metas: dict[str, Record] = {}
    for capture in sorted(logs, key=lambda each: (each.head.scoped, depth[each.head.id])):
        head = capture.head
        drafts[head.key] = draft = Draft(head, LABEL, capture.source, family.spool)
        draft.session.resume = ["qwen", "--resume", head.parent_id or head.id]
        Transcript(draft, ledger).read(capture.streams[LOG], owners)
        if head.scoped:
            metas[head.key] = sidecar_fields(capture.streams, META)
        elif (source := sources[head.id]) and not draft.session.forked_from:
            draft.session.forked_from = session_key(AGENT, source)
    ledger.settle()
    for key, meta in metas.items():
        _join_to_caller(drafts[key], meta, drafts)
    sessions = [draft.finish() for draft in drafts.values()]
    return sessions + read_chats(family._replace(captures=old), LABEL)


def _join_to_caller(draft: Draft, meta: Record, drafts: dict[str, Draft]) -> None:
    child = draft.session
    child.role = text(meta.get("agentType")) or child.role
    child.name = text(meta.get("description")) or None
    above = session_key(AGENT, f"{child.parent_id}/agent-{text(meta.get('parentAgentId'))}")
    caller = drafts.get(above) or drafts.get(child.parent or "")
    if caller and caller.session is not child:
        # A subagent's id ends with that of its call.
        call_id = text(meta.get("toolUseId")) or child.id.removeprefix(f"agent-{child.role}-")
        caller.adopt(draft, call_id)
