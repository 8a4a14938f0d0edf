"""Groups archived sessions into families: those that must be read together."""

from collections.abc import Mapping

from agentsite.archive.index import Indexed


def _unpacked(hashes: bytes) -> memoryview:
    return memoryview(hashes).cast("Q")


def form_families(entries: Mapping[str, Indexed]) -> list[list[str]]:
    """The keys of each family, in a fixed order."""
    leaders = {key: key for key in entries}

    def leader(key: str) -> str:
        while leaders[key] != key:
            leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    holders: dict[str, dict[int, str]] = {}
    for key, indexed in entries.items():
        holder = holders.setdefault(indexed.entry.head.agent, {})
        ties = dict.fromkeys(_unpacked(indexed.ties), key)
        for other in {holder[tie] for tie in ties.keys() & holder.keys()}:
            leaders[leader(other)] = leader(key)
        holder.update(ties)
    families: dict[str, list[str]] = {}
    for key in sorted(entries):
        families.setdefault(leader(key), []).append(key)
    return list(families.values())


def notes_by_session(entries: Mapping[str, Indexed]) -> dict[str, str]:
    """For each session, the note that any log has on the latest of its records."""
    notes = {record: note for key in sorted(entries) for record, note in entries[key].notes.items()}
    described = {}
    for key, indexed in entries.items() if notes else ():
        records = _unpacked(indexed.records)
        if not notes.keys().isdisjoint(records):
            described[key] = next(notes[record] for record in reversed(records) if record in notes)
    return described
