"""Redacts a family in two passes: one learns its secrets, and one masks them everywhere."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import xxhash

from agentsite.config import RedactSettings
from agentsite.model import Session
from agentsite.redact.assignments import in_value
from agentsite.redact.buffer import Replacement, TextBuffer
from agentsite.redact.fields import Entry, Fields
from agentsite.redact.finding import Finding, Rule
from agentsite.redact.homes import Homes
from agentsite.redact.known import KnownSecrets
from agentsite.redact.scanner import Scanner


class Redactor:
    """Make one for each process. A bad pattern in the settings raises `AgentsiteError`."""

    def __init__(self, settings: RedactSettings, home: Path) -> None:
        self._enabled = settings.enabled
        self._scanner = Scanner(settings)
        self._home = str(home)

    def redact(self, family: Sequence[Session]) -> dict[str, int]:
        """Change the sessions in place, and count the distinct secrets of each kind."""
        if not self._enabled:
            return {}
        known = KnownSecrets(vocabulary_of(family))
        redaction = Redaction(self._scanner, known, Homes(self._home, folders_of(family)))
        if not any(session.steps.on_disk for session in family):
            steps = (step for session in family for step in session.steps)
            redaction.mask([*family, *steps], learning=True)
            return known.counts()
        redaction.learn(family)
        for session in family:
            for batch in session.steps.batches():
                redaction.learn(batch)
        redaction.mask_family(family)
        return known.counts()

    def text(self, text: str) -> str:
        """Redact text that belongs to no session."""
        self.objects([holder := [text]])
        return holder[0]

    def objects(self, objects: Sequence[object]) -> None:
        """Redact, in place and together, structs or lists that belong to no session."""
        if self._enabled:
            redaction = Redaction(self._scanner, KnownSecrets(), Homes(self._home, ()))
            redaction.mask(objects, learning=True)


def folders_of(family: Sequence[Session]) -> list[str]:
    return [path for session in family for path in (session.cwd, session.root) if path]


def vocabulary_of(family: Sequence[Session]) -> set[str]:
    return {name.lower() for session in family for name in (session.agent, session.project) if name}


class Redaction:
    """One family's. Between the passes it keeps where the secrets are, and none of the text."""

    def __init__(
        self, scanner: Scanner, known: KnownSecrets, homes: Homes, others: Rule | None = None
    ) -> None:
        """`others` finds more to mask, which is no secret and is not learned."""
        self._others = others
        self._scanner = scanner
        self._known = known
        self._homes = homes
        self._scanned: dict[object, list[Finding]] = {}

    def learn(self, objects: Iterable[object]) -> bytes:
        """Returns the text that was read."""
        buffer, findings = self._scan(Fields(objects).entries())
        self._known.learn(buffer.plain, findings)
        return buffer.plain

    def mask_family(self, family: Sequence[Session]) -> None:
        self.mask(family)
        for session in family:
            session.steps.rewrite(self.mask)

    def mask(self, objects: Iterable[object], learning: bool = False) -> None:
        """With `learning`, these objects are all that there is, and one walk does both passes."""
        fields = Fields(objects)
        fields.update(self._changes(fields.entries(), learning))

    def _changes(self, entries: list[Entry], learning: bool) -> dict[Entry, bytearray]:
        buffer, findings = self._scan(entries)
        if learning:
            self._known.learn(buffer.plain, findings)
        data = buffer.plain
        recurrences = [
            found
            for found in self._known.find(data)
            if not self._scanner.allows(data[found.start : found.end])
        ]
        # A recurrence comes first, so that a secret has the same mask wherever it stands.
        others = list(self._others(data)) if self._others else []
        spans = [
            (found.start, found.end, b"[REDACTED:%b]" % found.kind.encode())
            for found in recurrences + findings + others
        ]
        spans += self._homes.find(data)
        return {entries[index]: text for index, text in buffer.replace(_merged(spans))}

    def _scan(self, entries: list[Entry]) -> tuple[TextBuffer, list[Finding]]:
        buffer = TextBuffer(entry if isinstance(entry, str) else entry[1] for entry in entries)
        names = tuple(entry[0] for entry in entries if not isinstance(entry, str))
        key = xxhash.xxh3_128_digest(buffer.plain), names
        if key not in self._scanned:
            named = (
                finding
                for name, (start, end) in zip(names, buffer.bounds(), strict=False)
                for finding in in_value(buffer.plain, start, end, name)
            )
            self._scanned[key] = self._scanner.scan(buffer.plain, named)
        return buffer, self._scanned[key]


def _merged(spans: list[Replacement]) -> Iterator[Replacement]:
    """In order and apart. A span that reaches past an earlier one replaces what is left of it."""
    done = 0
    for start, end, new in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > done:
            yield max(start, done), end, new
            done = end
