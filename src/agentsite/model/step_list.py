"""A list of steps that moves to disk when a log is too large to hold in memory."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO

import msgspec

from agentsite.model.steps import Step

# Bytes of log that a family may read before the steps made from them move to disk.
SPILL_AFTER = 24 * 2**20
BATCH_BYTES = 4 * 2**20

_Place = tuple[int, int]  # offset and length in the spool's file
_encode = msgspec.msgpack.Encoder().encode
_decode: Callable[[bytes], Step] = msgspec.msgpack.Decoder(Step).decode


class Spool:
    """The nameless temporary file that the step lists of one family share."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._lists: list[StepList] = []
        self._unspilled = 0

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self._lists.clear()
        if self._file:
            self._file.close()

    def new_list(self) -> "StepList":
        self._lists.append(steps := StepList(self))
        return steps

    def consumed(self, size: int) -> None:
        """Note that `size` bytes were read. Call it only while holding no step to change."""
        self._unspilled += size
        if self._unspilled > SPILL_AFTER:
            self._unspilled = 0
            for steps in self._lists:
                steps.spill()

    def store(self, step: Step) -> _Place:
        self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
        return self._file.seek(0, 2), self._file.write(_encode(step))

    def load(self, place: _Place) -> Step:
        assert self._file
        self._file.seek(place[0])
        return _decode(self._file.read(place[1]))


class StepList:
    """Steps in order. Reading may give a copy, so change them through `edit` or `rewrite`."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._items: list[Step | _Place] = []
        self._in_memory: list[int] = []

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> Step:
        item = self._items[index]
        return self._spool.load(item) if isinstance(item, tuple) else item

    def __iter__(self) -> Iterator[Step]:
        for item in self._items:
            yield self._spool.load(item) if isinstance(item, tuple) else item

    @property
    def on_disk(self) -> bool:
        """Whether any step is."""
        return len(self._in_memory) < len(self._items)

    def append(self, step: Step) -> int:
        """Add a step and return its index."""
        self._in_memory.append(index := len(self._items))
        self._items.append(step)
        return index

    def edit(self, index: int) -> Step:
        """The step itself, to change before the next record is read."""
        item = self._items[index]
        if isinstance(item, tuple):
            item = self._items[index] = self._spool.load(item)
            self._in_memory.append(index)
        return item

    def batches(self) -> Iterator[list[Step]]:
        """All steps, in runs that fit in memory."""
        batch: list[Step] = []
        loaded = 0
        for index, item in enumerate(self._items):
            batch.append(self[index])
            loaded += item[1] if isinstance(item, tuple) else 0
            if loaded > BATCH_BYTES:
                yield batch
                batch, loaded = [], 0
        if batch:
            yield batch

    def rewrite(self, change: Callable[[list[Step]], object]) -> None:
        """Let `change` alter each batch's steps in place."""
        start = 0
        for batch in self.batches():
            change(batch)
            for index, step in enumerate(batch, start):
                if isinstance(self._items[index], tuple):
                    self._items[index] = self._spool.store(step)
            start += len(batch)

    def retain(self, indexes: Iterable[int]) -> None:
        """Drop all other steps."""
        self._items = [self._items[index] for index in indexes]
        self._in_memory = [n for n, item in enumerate(self._items) if not isinstance(item, tuple)]

    def spill(self) -> None:
        for index in self._in_memory:
            self._items[index] = self._spool.store(self[index])
        self._in_memory.clear()
