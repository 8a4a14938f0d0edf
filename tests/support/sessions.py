"""Sessions for tests that need no log, and unredacted sessions read from logs."""

import os
from pathlib import Path

from agentsite.build.library import Scope, open_library
from agentsite.build.reporter import Reporter
from agentsite.config import Settings
from agentsite.model import Event, Session, Spool, ToolCall, session_key


def make_session(steps=(), **fields):
    step_list = Spool().new_list()
    for step in steps:
        step_list.append(step)
    fields = {"id": "one", "agent": "claude", "agent_label": "Claude Code"} | fields
    fields.setdefault("key", session_key(fields["agent"], fields["id"]))
    return Session(steps=step_list, **fields)


def read_families(*paths, **settings):
    """The families in these logs or folders, by way of a scratch archive."""
    scope = Scope(Settings(**settings), [Path(os.fspath(path)) for path in paths], jobs=1)
    with open_library(scope, Reporter()) as library:
        families = [
            plan.read(library.archive.sessions, scope.settings, Spool()) for plan in library.plans
        ]
    return [family for family in families if family]


def read_sessions(*paths, **settings):
    return [session for family in read_families(*paths, **settings) for session in family]


def outline(session):
    """Each step as one short line."""

    def words(step):
        if isinstance(step, ToolCall):
            return step.kind, step.target, step.status
        if isinstance(step, Event):
            return step.kind, step.label, step.text
        return type(step).__name__.lower(), step.text

    return [" ".join(filter(None, words(step))) for step in session.steps]
