"""Which archived sessions the settings allow, and each one's project and machine."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from agentsite.archive.discovery import is_excluded
from agentsite.archive.entry import Entry
from agentsite.archive.index import Indexed
from agentsite.config import Settings
from agentsite.model import Problem
from agentsite.readers.common.finish import Origin
from agentsite.readers.common.lineage import depths
from agentsite.readers.common.projects import (
    Checkout,
    Place,
    find_checkout,
    matches,
    place_of,
    place_of_copy,
)
from agentsite.readers.common.reader import Head


@dataclass
class Holdings:
    """The sessions of the archive that the settings allow, by key."""

    entries: dict[str, Indexed] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    # Why each of the others was left out.
    left_out: dict[str, str] = field(default_factory=dict)
    # The sessions in each log that was found.
    keys_by_source: dict[str, list[str]] = field(default_factory=dict)
    # Logs that their reader knows it cannot read, and why.
    unsupported: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


class SessionRules:
    """Applies the settings' aliases, labels and exclusions."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._find_checkout = cache(partial(find_checkout, home=Path.home()))
        self._place_of_folder = cache(partial(place_of, aliases=settings.aliases))

    def checkout(self, head: Head) -> Checkout | None:
        """The git checkout on this machine around the session's working folder."""
        return self._find_checkout(head.cwd) if head.cwd else None

    def origin(self, entry: Entry, live: bool) -> Origin:
        machine, copy = entry.machine, entry.head.copy
        # A portable session is not from this machine, but its source may be given a label.
        if copy and machine in (None, self._settings.machine):
            machine = copy.machine
        gone = not live and not os.path.exists(entry.source)
        return Origin(self._place(entry.head, entry.checkout), machine, gone)

    def left_out(
        self,
        archived: Mapping[str, Indexed],
        live: Sequence[tuple[Head, Checkout | None]],
        forgotten: set[str],
        excluded_ids: set[str],
    ) -> dict[str, str]:
        """The reason, by key. A subagent goes wherever its parent goes."""
        left_out = dict.fromkeys(forgotten, "forgotten")
        exclude = self._settings.exclude
        if not (forgotten or exclude.projects or exclude.sources):
            return left_out
        entries = [indexed.entry for indexed in archived.values()]
        known = [*((entry.head, entry.checkout) for entry in entries), *live]
        if exclude.projects:
            excluded = cache(partial(matches, patterns=exclude.projects))
            for head, checkout in known:
                # A log from elsewhere has no checkout, but may be a copy of one of this machine's.
                checkouts = {checkout, checkout or self.checkout(head)}
                if any(excluded(self._place(head, each).spellings) for each in checkouts):
                    left_out.setdefault(head.key, "excluded project")
        parents = {head.key: head.parent for head, _ in known}
        if exclude.sources:
            live_keys = {head.key for head, _ in live}
            for entry in entries:
                if entry.head.key not in live_keys and is_excluded(entry.source, exclude.sources):
                    left_out.setdefault(entry.head.key, "excluded source")
            for head, _ in known:
                if head.parent_id in excluded_ids and head.parent not in parents:
                    left_out.setdefault(head.key, "excluded source")
        for key in sorted(parents, key=depths(parents).__getitem__):
            if (parent := parents[key]) in left_out:
                left_out.setdefault(key, left_out[parent])
        return left_out

    def _place(self, head: Head, checkout: Checkout | None) -> Place:
        if head.copy:
            return place_of_copy(head, self._settings.aliases)
        return self._place_of_folder(head.cwd, head.remote_name, checkout)
