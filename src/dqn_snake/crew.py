"""Threads that share a run's work. Kernels and PyTorch release the GIL, so they run at once.

A round hands out dozens of jobs of well under a millisecond each. A `ThreadPoolExecutor` holds
the GIL too long for each, and its waiting threads do no work.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from threading import Barrier, Lock, Thread, get_ident
from typing import Any, TypeVar

T = TypeVar("T")


class _Job:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.work, self.unfinished = work, Lock()
        self.result: Any = None
        self.error: BaseException | None = None
        self.unfinished.acquire()

    def run(self) -> None:
        try:
            self.result = self.work()
        except BaseException as error:  # raised again on the thread that waits for it
            self.error = error
        self.unfinished.release()


class Crew:
    """Outside `working`, and with one thread, the caller does every job itself, in order."""

    def __init__(self) -> None:
        self.threads = 1
        self._idle: list[None] = []  # an entry for each; a list, since append and pop are atomic
        self._lender: int | None = None  # a thread: see `side_by_side`
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()

    @contextmanager
    def working(self, threads: int, prepare: Callable[[], None]) -> Iterator[None]:
        """Each new thread calls `prepare` first."""
        count = threads if threads > 1 else 0
        workers = [Thread(target=self._serve, args=[prepare], daemon=True) for _ in range(count)]
        for worker in workers:
            worker.start()
        self.threads = threads
        try:
            yield
        finally:
            self.threads = 1
            for _ in workers:
                self._queue.put(None)
            for worker in workers:
                worker.join()

    def side_by_side(self, first: Callable[[], Any], second: Callable[[], Any]) -> list[Any]:
        """Two long jobs, which may call `map`. The caller sleeps until both are done.

        If the first has several jobs waiting, the second takes one over, once. That evens out the
        loads of two threads.
        """
        if self.threads == 1:
            return [first(), second()]
        both_taken = Barrier(2)  # or one, while it waits in `map`, might take on the other

        def begin(work: Callable[[], Any]) -> Any:
            if work is second:
                self._lender = get_ident()
            both_taken.wait()
            return work()

        try:
            return self._results(self._offer([partial(begin, first), partial(begin, second)]))
        except KeyboardInterrupt:
            both_taken.abort()  # the second may never have been offered
            raise

    def shares(self, count: int, most: int) -> list[slice]:
        """range(count) in nearly equal parts: one for each thread, but no more than `most`.

        While every thread is busy there is one part. So the work's result must not depend on them.
        """
        parts = max(min(self.threads, count, most if self._idle else 1), 1)
        return [slice(count * i // parts, count * (i + 1) // parts) for i in range(parts)]

    def map(
        self, function: Callable[..., T], arguments: Iterable[Any], alone: bool = False
    ) -> list[T]:
        """The function's result for each argument, in order. A tuple is several arguments.

        The caller takes jobs too, its own or older ones. `alone` keeps its own from the others.
        """
        calls = [partial(function, *(a if isinstance(a, tuple) else [a])) for a in arguments]
        if alone or self.threads == 1 or len(calls) == 1:
            if self._lender == get_ident() and self._queue.qsize() > 1:
                self._lender = None
                self._run_next()
            return [call() for call in calls]
        jobs = self._offer(calls)
        for job in jobs:
            while job.unfinished.locked() and self._run_next():
                pass
        return self._results(jobs)

    def _offer(self, calls: list[partial[Any]]) -> list[_Job]:
        jobs = [_Job(call) for call in calls]
        for job in jobs:
            self._queue.put(job)
        return jobs

    def _results(self, jobs: list[_Job]) -> list[Any]:
        for job in jobs:
            job.unfinished.acquire()
        for job in jobs:
            if job.error:
                raise job.error
        return [job.result for job in jobs]

    def _run_next(self) -> bool:
        try:
            job = self._queue.get_nowait()
        except Empty:
            return False
        if job is None:  # the order to stop is for a thread that is idle
            self._queue.put(None)
            return False
        job.run()
        return True

    def _serve(self, prepare: Callable[[], None]) -> None:
        prepare()
        while True:
            self._idle.append(None)
            job = self._queue.get()
            self._idle.pop()
            if job is None:
                return
            job.run()


ALONE = Crew()
