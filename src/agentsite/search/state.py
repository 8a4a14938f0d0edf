"""What a build tells the search index, and what it remembers of it."""

from msgspec import Struct

DIRECTORY_GROUP = "directory"
RUNTIME_GROUP = "runtime"


class Document(Struct, frozen=True, array_like=True, gc=False):
    """A session. `digest` and `size` are those of its index text, `recency` is a timestamp."""

    key: str
    digest: int
    size: int
    recency: float


class Shard(Struct, array_like=True, gc=False):
    """Sessions that are indexed together, and so indexed again together."""

    name: str
    # The digest of each session, by its key.
    members: dict[str, int]
    # The small shard that takes new and changed sessions.
    recent: bool
    # How many Pagefind indexes it took.
    volumes: int = 0


class IndexState(Struct):
    shards: list[Shard]

    @property
    def groups(self) -> list[str]:
        """Every group of files that the index uses."""
        groups = [DIRECTORY_GROUP, *(shard.name for shard in self.shards)]
        return [*groups, RUNTIME_GROUP] if self.shards else groups
