"""Recognises the history that a fork or subagent copied from its parent, with fresh times."""

import msgspec
import xxhash

from agentsite.model import Session
from agentsite.readers.common.draft import Draft
from agentsite.readers.common.reader import Record
from agentsite.readers.common.values import integer, text

# Who had a turn first, and how many steps that session had at the turn's end. Logs from before
# turns had ids are compared record by record.
Owners = dict[str | int, tuple[Session, int]]


class Inheritance:
    def __init__(self, draft: Draft, meta: Record, owners: Owners, has_relatives: bool) -> None:
        # The log holds a copy of another thread's history.
        self.copied = bool(meta.get("forked_from_id")) and not meta.get("history_base")
        self.skipped = False
        self._draft = draft
        self._owners = owners
        self._has_relatives = has_relatives
        self._own_from = integer(meta.get("subagent_history_start_ordinal"))
        self._turn = ""
        self._marker: str | int = ""
        self._own_history_began = False

    def is_inherited(self, record: Record, kind: str, payload: Record) -> bool:
        if self._own_from is not None and (ordinal := integer(record.get("ordinal"))) is not None:
            self.skipped |= ordinal < self._own_from
            if ordinal < self._own_from:
                return True
            self._own_history_began = True
        if not self._has_relatives:
            return False
        if kind in ("turn_context", "task_started", "turn_started"):
            self._turn = text(payload.get("turn_id")) or self._turn
        marker = self._turn or xxhash.xxh3_64_intdigest(msgspec.json.encode(payload))
        session = self._draft.session
        owner = self._owners.get(marker)
        if self.copied and not self._own_history_began and owner and owner[0] is not session:
            self.skipped = True
            if not session.parent:
                session.forked_from, session.forked_at = owner[0].key, owner[1]
            return True
        # Settings and instructions that come before the copy do not end it.
        self._own_history_began |= bool(self._turn) or (self.skipped and kind != "turn_context")
        self._marker = marker
        return False

    def note_progress(self) -> None:
        """Call after each of the thread's own records."""
        if self._has_relatives:
            session = self._draft.session
            if self._owners.get(self._marker, (session,))[0] is session:
                self._owners[self._marker] = (session, len(self._draft.steps))
