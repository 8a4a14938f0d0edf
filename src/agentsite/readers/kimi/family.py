"""Reads a Kimi session together with its subagents and forks."""

from collections import defaultdict
from functools import partial

from agentsite.model import Session
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.jsonl import RecordLines
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family, Record
from agentsite.readers.common.values import table, text, timestamp
from agentsite.readers.kimi import LOG, META, READER, STATE, identity, is_cli_record, is_record
from agentsite.readers.kimi.cli_wire import CliWire
from agentsite.readers.kimi.code_wire import CodeWire


def read_family(family: Family) -> list[Session]:
    mains = [capture for capture in family.captures if not capture.head.scoped]
    subagents = [capture for capture in family.captures if capture.head.scoped]
    if len(mains) > 1:
        mains.sort(key=_forking_order)
    order = {capture.head.id: place for place, capture in enumerate(mains)}
    subagents.sort(key=lambda capture: order.get(capture.head.parent_id or "", -1))
    with_own_log: dict[str | None, set[str]] = defaultdict(set)
    for capture in subagents:
        with_own_log[capture.head.parent_id].add(capture.head.id)
    owners = Owners(family)
    drafts: list[Draft] = []
    # By session and subagent id: the draft and the id of the call that started it.
    callers: dict[tuple[str | None, str], tuple[Draft, str]] = {}
    for capture in [*mains, *subagents]:
        session_id = capture.head.parent_id or capture.head.id
        draft = Draft(capture.head, READER.label, capture.source, family.spool)
        _describe(draft.session, capture)
        cli, code = CliWire(draft, with_own_log[session_id]), CodeWire(draft, capture.streams)

        def take(record: Record, cli: CliWire = cli, code: CodeWire = code) -> None:
            (cli if is_cli_record(record) else code).take(record)

        identify = partial(_copied_as, capture.head.id if capture.head.scoped else None)
        draft.read(capture.streams[LOG], is_record, owners.own_records(draft, identify, take))
        drafts += [draft, *cli.inline_subagents()]
        for agent_id, call_id in (cli.spawns | code.spawns).items():
            callers[session_id, agent_id] = (draft, call_id)
    for draft in drafts:
        if caller := callers.pop((draft.session.parent_id, draft.session.id), None):
            caller[0].adopt(draft, caller[1])
    return [draft.finish() for draft in drafts]


def _copied_as(subagent: str | None, record: Record) -> tuple[str | None, bytes] | None:
    """Subagents that start together can write equal records, which are not copies."""
    return (subagent, own) if (own := identity(record)) else None


def _forking_order(capture: Capture) -> tuple[bool, float, list[float], str]:
    state = sidecar_fields(capture.streams, STATE)
    copied = bool(state.get("forkedFrom")) or text(state.get("custom_title")).startswith(
        ("Fork: ", "Undo: ")
    )
    records = RecordLines(capture.streams[LOG], is_record)
    times = [timestamp(record.get("time") or record.get("timestamp")) or 0 for record in records]
    return copied, timestamp(state.get("createdAt")) or 0, times, capture.head.id


def _has_stand_in_title(state: Record) -> bool:
    """Until it is named, a session's title is a first prompt, which may be a subagent's."""
    if "titleKind" in state:
        return bool(state["titleKind"] == "replaceable")
    return False in (state.get("title_generated"), state.get("isCustomTitle"))


def _describe(session: Session, capture: Capture) -> None:
    state, meta = sidecar_fields(capture.streams, STATE), sidecar_fields(capture.streams, META)
    session.resume = ["kimi", "--session", session.parent_id or session.id]
    if session.parent:
        labels = table(table(table(state.get("agents")).get(session.id)).get("labels"))
        session.role = text(meta.get("subagent_type") or labels.get("profileName")) or None
        session.name = text(meta.get("description")) or None
    elif not _has_stand_in_title(state):
        session.name = text(state.get("custom_title") or state.get("title")) or None
