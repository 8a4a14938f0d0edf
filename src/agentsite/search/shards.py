"""Brings a site's search index up to date. js/search/index.js reads what this writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from agentsite.cores import usable_cores
from agentsite.output.chunks import write_chunk, write_gzipped_chunk
from agentsite.output.writer import Writer
from agentsite.search.document import read_index_text
from agentsite.search.pagefind import Index, build_index
from agentsite.search.plan import plan_shards
from agentsite.search.state import DIRECTORY_GROUP, RUNTIME_GROUP, Document, IndexState, Shard
from agentsite.search.volumes import Volume, fill_volumes

RUNTIME_SCRIPT = "assets/pagefind.js"
# Each takes up to 250 MB, and one thread prepares the text for all of them.
MOST_PROCESSES = 6

# A volume that Pagefind is at work on, after its writer and its name.
_Job = tuple[Writer, str, Volume, Future[Index]]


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
    index = None
    for writer, name, volume, building in _index_volumes(new, writer_for, load):
        index = building.result()
        _write_volume(writer, name, volume, index)

    shards = kept + new
    if shards and not (before and intact(RUNTIME_GROUP)):
        index, writer = index or build_index("runtime"), writer_for(RUNTIME_GROUP)
        writer.write(RUNTIME_SCRIPT, index.script)
        write_gzipped_chunk(writer, "search/wasm", index.wasm)
    volumes = dict(sorted((shard.name, shard.volumes) for shard in shards))
    directory = {"script": RUNTIME_SCRIPT, "volumes": volumes}
    write_chunk(writer_for(DIRECTORY_GROUP), "search/directory", directory)
    return IndexState(shards)


def _index_volumes(
    shards: Iterable[Shard], writer_for: Callable[[str], Writer], load: Callable[[str], bytes]
) -> Iterator[_Job]:
    """Jobs in order, preparing only as many ahead as can run. It counts each shard's volumes."""
    processes = min(usable_cores(), MOST_PROCESSES)
    jobs: deque[_Job] = deque()
    with ThreadPoolExecutor(processes) as pool:
        for shard in shards:
            writer = writer_for(shard.name)
            texts = {key: read_index_text(load(key)) for key in shard.members}
            for volume in fill_volumes(texts):
                name = f"search/{shard.name}-{shard.volumes}"
                shard.volumes += 1
                jobs.append((writer, name, volume, pool.submit(build_index, volume.take_text())))
                if len(jobs) > processes:
                    yield jobs.popleft()
            filters = {key: text.pair_filters for key, text in texts.items()}
            write_chunk(writer, f"search/{shard.name}-pairs", filters)
            messages = {
                key: text.messages for key, text in texts.items() if text.messages is not None
            }
            write_chunk(writer, f"messages/{shard.name}", messages)
        yield from jobs


def _write_volume(writer: Writer, name: str, volume: Volume, index: Index) -> None:
    contents = {
        "keys": volume.keys,
        "sections": volume.sections,
        "chunkStarts": index.chunk_starts,
        "entry": index.entry,
        "meta": list(index.meta),
    }
    write_chunk(writer, name, contents)
    # The browser then undoes Pagefind's gzip, faster than Pagefind's script would.
    for chunk, data in index.chunks.items():
        write_gzipped_chunk(writer, f"{name}-{chunk}", data)
