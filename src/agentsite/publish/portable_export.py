"""Writes portable sessions, changing a folder no more than it must."""

import filecmp
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from agentsite.analysis.summary import Summary
from agentsite.errors import AgentsiteError
from agentsite.model import Event, Prompt, Session, ToolCall
from agentsite.model.steps import SessionKey
from agentsite.publish.omissions import LEFT_OUT
from agentsite.publish.placing import check_replaceable, place
from agentsite.publish.scan import scan_folder
from agentsite.publish.source import SharedFamily, SharedSource
from agentsite.readers.common.lineage import depths
from agentsite.readers.common.reader import FileStream
from agentsite.readers.portable.document import Document, write_document
from agentsite.readers.portable.header import FORMAT, VERSION, Description, Header, Size


@dataclass
class Placed:
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    # These hold more than this export does, and were left as they were.
    fuller: list[Path] = field(default_factory=list)
    # Of sessions that the user has since hidden, forgotten or excluded.
    removed: list[Path] = field(default_factory=list)
    # Of such sessions too, but they are another machine's, and stay.
    foreign: list[Path] = field(default_factory=list)


class PortableExport:
    """One file for each session, made and scanned in an empty scratch folder."""

    def __init__(self, source: SharedSource, folder: Path, machine: str | None) -> None:
        entries = source.library.archive.index.entries
        ties = {each.key: entries[each.key].ties for each in source.selected if each.key in entries}
        families = source.map("Exporting", _PortableJob(folder, machine, ties))
        self.summaries = [summary for family in families for summary in family]
        scan_folder(folder, source)
        self.files = sorted(folder.iterdir())
        self._withdrawn = source.withdrawn
        self._outdated = source.relatives_of_withdrawn()
        self._known = {summary.key for summary in source.library.measure()}
        copies = {key for key, held in entries.items() if held.entry.head.copy}
        self._copies = copies & self._withdrawn
        # The setting is masked if it is the host's name.
        own = (each.machine for each in self.summaries if each.key not in copies)
        self._own_labels = {machine} if machine else {source.settings.machine, *own}

    def place_in(self, folder: Path, force: bool) -> Placed:
        """Also removes what was withdrawn. A session that is merely not selected stays."""
        placed = self.place({file: folder / file.name for file in self.files}, force)
        for path, label in self._withdrawn_in(folder).items():
            if label in self._own_labels or (label is None and path.stem not in self._copies):
                path.unlink()
                placed.removed.append(path)
            else:
                placed.foreign.append(path)
        return placed

    def place(self, targets: Mapping[Path, Path], force: bool) -> Placed:
        """Copy each file to its target. Every target is looked at before any is changed."""
        placed, changed = Placed(), {}
        for staged, target in targets.items():
            if target.is_file() and filecmp.cmp(staged, target, shallow=False):
                placed.unchanged.append(target)
                continue
            check_replaceable(target, force)
            if not force and target.is_file() and self._holds_more(target, staged):
                placed.fuller.append(target)
            else:
                changed[target] = staged
        for target, staged in changed.items():
            place(staged, target)
            placed.written.append(target)
        return placed

    def _withdrawn_in(self, folder: Path) -> dict[Path, str | None]:
        """With each one's machine. Only its file ties a subagent to a forgotten session."""
        sessions = {}
        for path in folder.glob("*.json") if self._withdrawn else ():
            if path.stem in self._withdrawn or path.stem not in self._known:
                with suppress(AgentsiteError, OSError):
                    sessions[path] = _header_of(path).session
        parents = {session.key: session.parent for session in sessions.values()}
        withdrawn = set(self._withdrawn)
        for key in sorted(parents, key=depths(parents).__getitem__):
            withdrawn.update([key] if parents[key] in withdrawn else ())
        return {
            path: session.machine
            for path, session in sessions.items()
            if session.key == path.stem and session.key in withdrawn
        }

    def _holds_more(self, target: Path, staged: Path) -> bool:
        if not target.stat().st_size:
            return False
        try:
            old = _header_of(target)
        except AgentsiteError as error:
            raise AgentsiteError(f"{target}: {error}. --force replaces it.") from None
        new = _header_of(staged)
        if new.session.key != old.session.key:
            raise AgentsiteError(f"{target} holds another session. --force replaces it.")
        is_same_kind = all(
            getattr(new.session, name) == getattr(old.session, name)
            for name in ("excerpt", "machine")
        )
        return not (new.covers(old) or (is_same_kind and new.session.key in self._outdated))


def _header_of(path: Path) -> Header:
    return Document(FileStream(str(path))).header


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
