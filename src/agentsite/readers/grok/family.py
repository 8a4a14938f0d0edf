"""Reads a Grok session together with its subagents and forks."""

from collections import Counter
from collections.abc import Hashable

from agentsite.model import Request, Session, session_key
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners, depths
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.values import text
from agentsite.readers.grok import (
    HISTORY,
    META,
    PROMPT_CONTEXT,
    READER,
    SUMMARY,
    UPDATES,
    identify,
    is_update,
    update_of,
)
from agentsite.readers.grok.history import History
from agentsite.readers.grok.updates import Updates

_COUNTS = ("input", "output", "cache_read", "cache_write", "recorded_cost")


def read_family(family: Family) -> list[Session]:
    summaries = {each.head.id: sidecar_fields(each.streams, SUMMARY) for each in family.captures}
    depth = depths(
        {
            each.head.id: each.head.parent_id
            or text(summaries[each.head.id].get("parent_session_id"))
            for each in family.captures
        }
    )
    owners = Owners(family)
    drafts: dict[str, Draft] = {}
    logs: list[Updates] = []
    for capture in sorted(family.captures, key=lambda each: depth[each.head.id]):
        summary = summaries[capture.head.id]
        draft = drafts[capture.head.id] = _start(capture, summary, family)
        human = not draft.session.parent and "subagent" not in text(summary.get("session_kind"))
        draft.session.automated |= not human and not draft.session.parent
        model = text(summary.get("current_model_id")) or None
        if UPDATES in capture.streams:
            logs.append(log := Updates(draft, model, human))
            take = owners.own_records(draft, _copied_as, log.take)
            draft.read(capture.streams[UPDATES], is_update, take)
            log.flush()
        else:
            history = History(draft, model, human, summary.get("inherited_prefix_len"))
            draft.read(capture.streams[HISTORY], history.is_record, history.take)
    _settle_subagents(logs, drafts)
    return [draft.finish() for draft in drafts.values()]


def _copied_as(record: Record) -> Hashable | None:
    update = update_of(record)
    return identify(record) or (update.get("usage") and text(update.get("prompt_id"))) or None


def _start(capture: Capture, summary: Record, family: Family) -> Draft:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    session, meta = draft.session, sidecar_fields(capture.streams, META)
    title = summary.get("generated_title") or summary.get("session_summary")
    session.name = text(meta.get("description") or title or summary.get("summary")) or None
    session.role = text(meta.get("subagent_type")) or None
    session.branch = text(summary.get("head_branch")) or None
    session.resume = ["grok", "--resume", session.parent_id or session.id]
    context = sidecar_fields(capture.streams, PROMPT_CONTEXT)
    session.automated = context.get("is_non_interactive") is True and not session.parent
    if not session.parent and (source := text(summary.get("parent_session_id"))):
        session.forked_from = session_key(READER.id, source)
    return draft


def _settle_subagents(logs: list[Updates], drafts: dict[str, Draft]) -> None:
    """A turn's usage includes the subagents that ended in it, and their own logs hold it too."""
    spent: dict[str, Counter[tuple[str | None, str]]] = {name: Counter() for name in drafts}
    for name, draft in drafts.items():
        for request in draft.session.requests:
            for field in _COUNTS:
                spent[name][request.model, field] += getattr(request, field) or 0
    for log in logs:
        for child_id, call_id in log.spawns.items():
            if child_id in drafts:
                log.draft.adopt(drafts[child_id], call_id)
        for child_id, requests in log.billed_with.items():
            for request in requests if child_id in drafts else ():
                _deduct(request, spent[child_id])


def _deduct(request: Request, spent: Counter[tuple[str | None, str]]) -> None:
    for field in _COUNTS:
        if (own := getattr(request, field)) is not None:
            setattr(request, field, max(own - spent[request.model, field], 0))
