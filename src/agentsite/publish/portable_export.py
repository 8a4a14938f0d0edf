"""Writes portable sessions, changing a folder no more than it must."""

import filecmp
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.model import Event, Prompt, Session, ToolCall
from agentsite.model.steps import SessionKey
from agentsite.publish.omissions import LEFT_OUT
from agentsite.publish.placing import check_replaceable, place
from agentsite.publish.source import SharedFamily, SharedSource
from agentsite.readers.common.reader import FileStream
from agentsite.readers.portable.document import Document, write_document
from agentsite.readers.portable.header import FORMAT, VERSION, Description, Header, Size


@dataclass
class Placed:
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    # These hold more than this export does, and were left as they were.
    fuller: list[Path] = field(default_factory=list)


def write_portable(source: SharedSource, folder: Path, machine: str | None) -> list[Summary]:
    """One file for each session, in an empty scratch folder."""
    entries = source.library.archive.index.entries
    ties = {each.key: entries[each.key].ties for each in source.selected if each.key in entries}
    families = source.map("Exporting", _PortableJob(folder, machine, ties))
    return [summary for family in families for summary in family]


def place_portable(targets: Mapping[Path, Path], force: bool) -> Placed:
    """Copy each staged file to its target. Every target is looked at before any is changed."""
    placed = Placed()
    for staged, target in targets.items():
        if target.is_file() and filecmp.cmp(staged, target, shallow=False):
            placed.unchanged.append(target)
            continue
        check_replaceable(target, force)
        is_kept = not force and target.is_file() and _holds_more(target, staged)
        (placed.fuller if is_kept else placed.written).append(target)
    changed = set(placed.written)
    for staged, target in targets.items():
        if target in changed:
            place(staged, target)
    return placed


def _holds_more(target: Path, staged: Path) -> bool:
    if not target.stat().st_size:
        return False
    try:
        old = Document(FileStream(str(target))).header
    except AgentsiteError as error:
        raise AgentsiteError(f"{target}: {error}. --force replaces it.") from None
    new = Document(FileStream(str(staged))).header
    if new.session.key != old.session.key:
        raise AgentsiteError(f"{target} holds another session. --force replaces it.")
    return not new.covers(old)


@dataclass
class _PortableJob:
    folder: Path
    machine: str | None
    ties: Mapping[SessionKey, bytes]

    def __call__(self, family: SharedFamily) -> list[Summary]:
        for session in family.sessions:
            session.machine = self.machine or session.machine
            # They would tell of a relative that is not shared.
            ties = b"" if session.key in family.orphans else self.ties.get(session.key, b"")
            with open(self.folder / f"{session.key}.json", "wb") as file:
                write_document(file, _header(session, ties), session)
        return family.summaries


def _header(session: Session, ties: bytes) -> Header:
    times = [request.at for request in session.requests]
    withheld = 0
    for step in session.steps:
        times.append(step.at)
        if isinstance(step, Prompt | ToolCall):
            withheld += sum(attachment.withheld for attachment in step.attachments)
        if isinstance(step, ToolCall):
            times.append(step.ended_at)
            withheld += step.note == LEFT_OUT
        elif isinstance(step, Event):
            withheld += step.text == LEFT_OUT
    last_at = max(filter(None, times), default=None)
    fields = {name: getattr(session, name) for name in Description.__struct_fields__}
    return Header(
        format=FORMAT,
        version=VERSION,
        session=Description(**fields),
        size=Size(steps=len(session.steps), last_at=last_at, withheld=withheld),
        ties=sorted({f"{tie:016x}" for tie in memoryview(ties).cast("Q")}),
    )
