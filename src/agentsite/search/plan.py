"""Decides which sessions share a shard.

Pagefind cannot update an index, so a shard is redone whenever one of its sessions changes or goes.
Sessions that change gather in one small shard. What overflows from it is merged with shards no
larger than twice its size, so a session is indexed again only a logarithmic number of times.
"""

from collections.abc import Callable, Iterable, Sequence
from math import ceil

import xxhash

from agentsite.search.state import Document, Shard

# In bytes of index text. The recent shard may grow to twice its size before it is cut back.
RECENT_BYTES = 150_000
SHARD_BYTES = 5_000_000
_WORTH_HALVING = 600_000


def plan_shards(
    documents: Sequence[Document], previous: Sequence[Shard], intact: Callable[[str], bool]
) -> tuple[list[Shard], list[Shard]]:
    """The shards to keep as they are, and those to build."""
    current = {document.key: document for document in documents}

    def unchanged(shard: Shard) -> list[Document]:
        members = ((current.get(key), digest) for key, digest in shard.members.items())
        return [document for document, digest in members if document and document.digest == digest]

    indexed = {document.key for shard in previous for document in unchanged(shard)}
    changed = _latest_first(document for document in documents if document.key not in indexed)
    kept: list[Shard] = []
    recent: list[Document] = []
    homeless: list[Document] = []
    for shard in previous:
        members = unchanged(shard)
        disturbed = len(members) < len(shard.members) or (shard.recent and changed)
        if not disturbed and intact(shard.name):
            kept.append(shard)
        else:
            (recent if shard.recent else homeless).extend(members)

    recent = changed + recent
    if _size(recent) > 2 * RECENT_BYTES:
        fitting = _count_fitting(recent, RECENT_BYTES)
        recent, homeless = recent[:fitting], homeless + recent[fitting:]

    for shard in sorted(kept, key=lambda shard: _size(unchanged(shard))):
        members = unchanged(shard)
        if (
            homeless
            and not shard.recent
            and _size(members) < min(2 * _size(homeless), SHARD_BYTES / 2)
        ):
            kept.remove(shard)
            homeless += members

    # A clean build of a modest archive makes two shards, so that a second core has work.
    halves = not previous and _size(homeless) > _WORTH_HALVING
    most = min(_size(homeless) * 2 // 3, SHARD_BYTES) if halves else SHARD_BYTES
    new = [_shard(members, recent=False) for members in _pack(_latest_first(homeless), most)]
    return kept, [*new, _shard(recent, recent=True)] if recent else new


def _pack(documents: list[Document], most: int) -> Iterable[list[Document]]:
    """Runs of about equal size, and as few as a size of `most` allows."""
    while documents:
        size = _size(documents)
        share = ceil(size / (ceil(size / most) or 1))
        fitting = _count_fitting(documents, min(share + share // 8, most))
        yield documents[:fitting]
        documents = documents[fitting:]


def _count_fitting(documents: list[Document], room: int) -> int:
    """At least one."""
    for count, document in enumerate(documents):
        room -= document.size
        if room < 0:
            return count or 1
    return len(documents)


def _shard(documents: list[Document], recent: bool) -> Shard:
    members = {document.key: document.digest for document in documents}
    # Named by content, so that a browser never mixes cached files of two builds.
    return Shard(xxhash.xxh3_64_hexdigest(repr(members).encode()), members, recent)


def _latest_first(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: (-document.recency, document.key))


def _size(documents: Iterable[Document]) -> int:
    return sum(document.size for document in documents)
