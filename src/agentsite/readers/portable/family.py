"""Captures portable sessions, and reads them back into the model."""

import os
from typing import Any

import msgspec
from msgspec import Struct

from agentsite.errors import AgentsiteError
from agentsite.model import Event, Request, Session, Spool, Step, ToolCall, session_key
from agentsite.model.steps import SessionKey
from agentsite.readers import all_readers
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Capture, Copy, Family, FileStream, Head, Links, Source
from agentsite.readers.common.values import timestamp
from agentsite.readers.portable.document import ENDING, Document, is_key, place_of

_STREAM = "session.json"
_LARGEST_NUMBER = 2**53
_TIMES = ("at", "ended_at")


def capture(source: Source) -> Capture:
    stream = FileStream(source.path)
    document = Document(stream)
    # Its header would pass half a file off as the fuller copy.
    if document.in_lines and not _ends_properly(source.path):
        raise AgentsiteError("this portable session is cut short; export it again")
    session = document.header.session
    copy = Copy(
        key=SessionKey(session.key),
        parent=SessionKey(session.parent) if session.parent else None,
        project=session.project,
        root=session.root,
        worktree=session.worktree,
        machine=session.machine,
        fullness=tuple(map(float, document.header.fullness)),
    )
    head = Head(
        agent=session.agent, id=session.id, parent_id=session.parent_id, cwd=session.cwd, copy=copy
    )
    return Capture(head, source.path, {_STREAM: stream})


def _ends_properly(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - 64))
        return file.read().rstrip().endswith(b"\n" + ENDING)


def link(capture: Capture) -> Links:
    """Ids tie it to original logs, and keys to other portable sessions."""
    header = Document(capture.streams[_STREAM]).header
    session = header.session
    names = [session.key, session.parent, session.forked_from]
    for key, own_id in ((session.key, session.id), (session.parent, session.parent_id)):
        if own_id and key == session_key(session.agent, own_id):
            names.append(own_id)
    return Links(
        [name.encode() for name in names if name], hashed_ties=[int(tie, 16) for tie in header.ties]
    )


def read_family(family: Family) -> list[Session]:
    return [_read(capture, family.spool) for capture in family.captures]


def _read(capture: Capture, spool: Spool) -> Session:
    draft = Draft(capture.head, capture.head.agent, capture.source, spool)
    session = draft.session
    try:
        document = Document(capture.streams[_STREAM])
    except (AgentsiteError, OSError) as error:  # the archive's copy is damaged
        draft.report(str(error))
        return session
    for name, value in msgspec.structs.asdict(document.header.session).items():
        setattr(session, name, value)
    if reader := all_readers().get(session.agent):
        session.agent_label = reader.label
    for name, value, size, line in document.items():
        try:
            if name == "requests":
                session.requests.append(_checked(value, Request, session.agent))
            else:
                draft.steps.append(_checked(value, Step, session.agent))
        except ValueError as error:
            draft.report(f"one of the {name} has a bad {error}", line)
            if name == "steps":  # requests and forks count on the steps' numbers
                draft.steps.append(Event("notice", "This step could not be read"))
        spool.consumed(size)
    if len(draft.steps) < document.header.size.steps:
        draft.report("it holds fewer steps than its header says")
    return session


def _checked(value: Any, kind: Any, agent: str) -> Any:
    """Raises a `ValueError` that names the field."""
    try:
        item: Struct = msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ValueError(place_of(error)) from None
    for name in item.__struct_fields__:
        number = getattr(item, name)
        if type(number) in (int, float):
            lowest = -_LARGEST_NUMBER if name == "exit_code" else 0
            in_range = lowest <= number <= _LARGEST_NUMBER
            if not in_range or (name in _TIMES and timestamp(number) != number):
                raise ValueError(f"`{name}`")
    if isinstance(item, ToolCall) and not all(is_key(key, agent) for key in item.subagents):
        raise ValueError("`subagents`")
    return item
