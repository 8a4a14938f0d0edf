"""Brings a site's search index up to date. js/search/index.js reads what this writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import deflate

from agentsite.cores import usable_cores
from agentsite.output.chunks import write_bytes_chunk, write_chunk
from agentsite.output.writer import Writer
from agentsite.search.pagefind import Index, build_index
from agentsite.search.plan import plan_shards
from agentsite.search.state import DIRECTORY_GROUP, RUNTIME_GROUP, Document, IndexState, Shard
from agentsite.search.volumes import Volume, fill_volumes

RUNTIME_SCRIPT = "assets/pagefind.js"
# Each takes up to 250 MB, and one thread prepares the text for all of them.
MOST_PROCESSES = 6


class _Job(NamedTuple):
    shard: Shard
    volume: Volume
    building: Future[Index]


def update_index(
    documents: Sequence[Document],
    previous: IndexState | None,
    writer_for: Callable[[str], Writer],
    load: Callable[[str], bytes],
    intact: Callable[[str], bool],
) -> IndexState:
    """Index the sessions that changed, and those that shared a shard with them.

    `writer_for` is called once for each group that is written, and a group is written whole.
    `intact` is asked only about groups of `previous`. All callbacks run on the calling thread.
    """
    before = previous.shards if previous else []
    kept, new = plan_shards(documents, before, intact)
    writers = {shard.name: writer_for(shard.name) for shard in new}
    index = None
    for shard, volume, building in _index_volumes(new, load):
        index = building.result()
        _write_volume(writers[shard.name], _volume_name(shard, shard.volumes), volume, index)
        shard.volumes += 1

    shards = kept + new
    if shards and not (before and intact(RUNTIME_GROUP)):
        _write_runtime(writer_for(RUNTIME_GROUP), index or build_index("runtime"))
    names = [_volume_name(shard, number) for shard in shards for number in range(shard.volumes)]
    directory = {"script": RUNTIME_SCRIPT, "volumes": sorted(names)}
    write_chunk(writer_for(DIRECTORY_GROUP), "search/directory", directory)
    return IndexState(shards)


def _index_volumes(shards: Iterable[Shard], load: Callable[[str], bytes]) -> Iterator[_Job]:
    """Jobs in order, preparing only as many ahead as can run."""
    processes = min(usable_cores(), MOST_PROCESSES)
    jobs: deque[_Job] = deque()
    with ThreadPoolExecutor(processes) as pool:
        for shard in shards:
            for volume in fill_volumes((key, load(key)) for key in shard.members):
                jobs.append(_Job(shard, volume, pool.submit(build_index, volume.take_text())))
                if len(jobs) > processes:
                    yield jobs.popleft()
        yield from jobs


def _volume_name(shard: Shard, number: int) -> str:
    return f"search/{shard.name}-{number}"


def _write_volume(writer: Writer, name: str, volume: Volume, index: Index) -> None:
    contents = {
        "keys": volume.keys,
        "sections": volume.sections,
        "chunkStarts": index.chunk_starts,
        "entry": index.entry,
        "meta": list(deflate.gzip_decompress(index.meta)),
    }
    write_chunk(writer, name, contents)
    for chunk, data in index.chunks.items():
        _write_gzipped(writer, f"{name}-{chunk}", data)


def _write_runtime(writer: Writer, index: Index) -> None:
    writer.write(RUNTIME_SCRIPT, index.script)
    _write_gzipped(writer, "search/wasm", index.wasm)


def _write_gzipped(writer: Writer, name: str, data: bytes) -> None:
    # One layer of gzip, the chunk's, which the browser undoes faster than Pagefind's script would.
    write_bytes_chunk(writer, name, bytes(deflate.gzip_decompress(data)))
