"""Jobs on this machine, in a pool of processes.

The standard pools will not do: one worker that dies fails every job of a ProcessPoolExecutor and
hangs a multiprocessing.Pool. Here it fails its own job only.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil

from dqn_snake.studies.jobs import Failure, Job, Value, attempt

_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def usable_cores() -> int:
    process = psutil.Process()
    # A batch job may be given only some of the cores. macOS has no such limit.
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def run_in_pool(
    work: Callable[[Job], Value], jobs: Sequence[Job], workers: int
) -> Generator[tuple[Job, Value | Failure], None, None]:
    """Yield each job as it ends. Closing the generator stops the workers at once."""
    waiting = deque(jobs)
    pool = [_Worker() for _ in range(min(workers, len(jobs)))]
    busy: dict[Any, tuple[_Worker, Job]] = {}
    try:
        idle = list(pool)
        while waiting or busy:
            while waiting and idle:
                worker, job = idle.pop(), waiting.popleft()
                busy[worker.give(work, job)] = worker, job
            for pipe in wait(list(busy)):
                worker, job = busy.pop(pipe)
                idle.append(worker)
                yield job, worker.collect()
    finally:
        for worker in pool:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # OpenMP does not survive a fork
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()

    def give(self, work: Callable[[Job], Value], job: Job) -> Connection:
        """Start a job, and return the pipe that becomes readable when it ends."""
        if not self._process.is_alive():
            self.stop()
            self._start()
        with suppress(ConnectionError):  # `collect` reports the death
            self._pipe.send((work, job))
        return self._pipe

    def collect(self) -> Any:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return Failure(
                f"its process died with exit code {self._process.exitcode}. "
                "If memory ran out, use fewer --workers"
            )

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))  # read when the first job imports
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(attempt(*pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
