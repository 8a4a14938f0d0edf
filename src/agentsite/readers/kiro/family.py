"""Reads each Kiro session from the newest form that it was captured in. Kiro logs no tokens."""

from agentsite.model import Session
from agentsite.readers.common.delegation import finish_with_named_subagents, finish_with_subagents
from agentsite.readers.common.documents import fields_of
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.folders import sidecar_fields
from agentsite.readers.common.lineage import Owners
from agentsite.readers.common.reader import Capture, Family
from agentsite.readers.common.values import table, timestamp
from agentsite.readers.kiro import ABOUT, CHAT, EVENTS, HISTORY, LOG, READER, TURNS, cli, ide
from agentsite.readers.kiro.events import read_events

_OLDER_FORMS = {LOG: cli.read_log, TURNS: cli.read_turns, HISTORY: ide.read_history}


def read_family(family: Family) -> list[Session]:
    owners = Owners(family)
    started: dict[Draft, dict[str, str]] = {}
    for capture in sorted(family.captures, key=_began):
        draft = Draft(capture.head, READER.label, capture.source, family.spool)
        streams, started[draft] = capture.streams, {}
        if EVENTS in streams:
            started[draft] = read_events(draft, streams, owners)
        elif form := next(filter(streams.__contains__, _OLDER_FORMS), None):
            _OLDER_FORMS[form](draft, streams)
        else:
            ide.read_chat(draft, streams, owners)
    finish = finish_with_named_subagents if any(started.values()) else finish_with_subagents
    return finish(started)


def _began(capture: Capture) -> float:
    if CHAT in capture.streams:
        began = table(fields_of(capture.streams[CHAT]).get("metadata")).get("startTime")
    else:
        began = sidecar_fields(capture.streams, ABOUT).get("createdAt")
    return timestamp(began) or 0
