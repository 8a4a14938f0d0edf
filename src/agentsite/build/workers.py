"""Shares work among processes, when there is enough of it to pay for starting them."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from agentsite.build.reporter import Reporter
from agentsite.cores import usable_cores
from agentsite.errors import AgentsiteError
from agentsite.storage import scratch_folder

if TYPE_CHECKING:
    from concurrent.futures import Executor

# In bytes of log: the least work that is shared, and the most that is handed over at once.
_WORTH_SHARING = 6 * 2**20
_BATCH = 6 * 2**20
# What any task costs, however small its log.
_TASK_OVERHEAD = 40_000
# More workers than this gain little, and each holds its own copy of the code and theme.
_MOST_WORKERS = 12


class Sized(Protocol):
    @property
    def size(self) -> int: ...


Task = TypeVar("Task", bound=Sized)
Result = TypeVar("Result")


def _tune_interpreter() -> None:
    # A build makes millions of objects and next to no cycles, so most collections are wasted.
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)
    # Threads feed the pipes of workers and Pagefind, and wait this long for each turn.
    sys.setswitchinterval(0.0002)


class Workers(ExitStack):
    def __init__(self, jobs: int | None, reporter: Reporter) -> None:
        super().__init__()
        self._jobs = jobs or min(usable_cores(), _MOST_WORKERS)
        self._reporter = reporter
        _tune_interpreter()
        self._pool: Executor | None = None

    def map(
        self, label: str, job: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """Results come in any order. `job` is pickled before its first call, and may keep state."""
        total = sum(map(_weight, tasks))
        with self._reporter.progress(label, total) as advance:
            if self._jobs == 1 or len(tasks) < 2 or total < _WORTH_SHARING:
                for task in tasks:
                    yield job(task)
                    advance(_weight(task))
            else:
                yield from self._shared(job, _batches(tasks, total, self._jobs), advance)

    def release(self) -> None:
        """Let the other processes go, and their memory with them."""
        self.close()
        self._pool = None

    def _shared(
        self,
        job: Callable[[Task], Result],
        batches: list[list[Task]],
        advance: Callable[[int], None],
    ) -> Iterator[Result]:
        import multiprocessing
        import pickle
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

        def finished(batch: list[Task], results: Iterable[Result]) -> Iterator[Result]:
            yield from results
            advance(sum(map(_weight, batch)))

        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._jobs - 1, context, initializer=_start_worker)
            self.callback(self._pool.shutdown, cancel_futures=True)
        with scratch_folder() as folder:
            with open(job_file := os.path.join(folder, "job"), "wb") as file:
                pickle.dump(job, file)
            try:
                offered = {self._pool.submit(_run, job_file, batch): batch for batch in batches[1:]}
                # This process works too: it takes back each batch that no worker has begun.
                own = chain(batches[:1], (offered.pop(f) for f in list(offered) if f.cancel()))
                for batch in own:
                    yield from finished(batch, map(job, batch))
                    for future in [future for future in offered if future.done()]:
                        yield from finished(offered.pop(future), future.result())
                for future in as_completed(offered):
                    yield from finished(offered[future], future.result())
            except BrokenExecutor:
                raise AgentsiteError(
                    "A worker process was killed, perhaps for lack of memory. Try --jobs 1."
                ) from None
            except BaseException:
                # The locks are released next, so no worker may still be writing.
                self.release()
                raise


def _weight(task: Sized) -> int:
    return task.size + _TASK_OVERHEAD


def _batches(tasks: Sequence[Task], total: int, jobs: int) -> list[list[Task]]:
    """Large tasks first, and ever smaller batches, so that all workers finish together."""
    batches: list[list[Task]] = []
    room = 0
    for task in sorted(tasks, key=_weight, reverse=True):
        if room <= 0:
            batches.append([])
            room = min(_BATCH, total // (4 * jobs))
        batches[-1].append(task)
        room -= _weight(task)
        total -= _weight(task)
    return batches


def _run(job_file: str, batch: list[Any]) -> list[Any]:
    return list(map(_load(job_file), batch))


@lru_cache(maxsize=1)
def _load(job_file: str) -> Any:
    import pickle

    with open(job_file, "rb") as file:
        return pickle.load(file)


def _start_worker() -> None:
    """A worker ends when its parent does, even if that was killed. Ctrl+C is the parent's."""
    import multiprocessing
    import signal
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _tune_interpreter()
    atexit.register(os._exit, 0)  # its results are sent, and freeing its memory takes a while
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
