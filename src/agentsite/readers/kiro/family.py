"""Reads each Kiro session from the newest form that it was captured in. Kiro logs no tokens."""

from agentsite.model import Session
from agentsite.readers.common.delegation import finish_with_subagents
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family
from agentsite.readers.common.values import timestamp
from agentsite.readers.kiro import EVENTS, HISTORY, LOG, READER, TURNS, cli, ide

_FORMS = {
    EVENTS: ide.read_events,
    LOG: cli.read_log,
    TURNS: cli.read_turns,
    HISTORY: ide.read_history,
}


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    captures = sorted(family.captures, key=_began)
    return finish_with_subagents(_read(capture, family, owners) for capture in captures)


def _began(capture: Capture) -> float:
    return timestamp(ide.chat_metadata(capture.streams).get("startTime")) or 0


def _read(capture: Capture, family: Family, owners: Owners) -> Draft:
    draft = Draft(capture.head, READER.label, capture.source, family.spool)
    if read := next((read for name, read in _FORMS.items() if name in capture.streams), None):
        read(draft, capture.streams)
    else:
        ide.read_chat(draft, capture.streams, owners)
    return draft
