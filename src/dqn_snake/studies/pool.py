"""Jobs on this machine, in loky's processes, which need no `__main__` guard and work in notebooks.

One worker that dies fails every job of its executor, so each worker has an executor of its own.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from dqn_snake.streams import safe_streams
from dqn_snake.studies.jobs import Failure, Job, Report, Value, Work, attempt

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_DIED = Failure("its process died. If memory ran out, use fewer --workers")

_parent: Connection  # set in a worker's process


def run_in_pool(
    work: Work[Job, Value], jobs: Sequence[Job], workers: int, report: Report
) -> Generator[tuple[Job, Value | Failure], None, None]:
    """Yield each job as it ends. Closing the generator stops the workers at once.

    `report` is told how many jobs are done, with the shares of those in progress.
    """
    waiting, ended = deque(jobs), 0
    idle: list[_Worker] = []
    busy: dict[Future, tuple[_Worker, Job]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                worker, job = idle.pop() if idle else _Worker(), waiting.popleft()
                busy[worker.submit(work, job)] = worker, job
            for future in wait(busy, timeout=0.5, return_when=FIRST_COMPLETED).done:
                worker, job = busy.pop(future)
                ended += 1
                if isinstance(future.exception(), BrokenProcessPool):
                    worker.stop()
                    yield job, _DIED
                else:
                    idle.append(worker)
                    yield job, future.result()
            report(ended + sum(worker.share_done() for worker, _ in busy.values()))
    finally:
        for worker in (*idle, *(worker for worker, _ in busy.values())):
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self._pipe, far_end = Pipe()
        self._share = 0.0
        self._executor = ProcessPoolExecutor(
            1, initializer=_prepare, initargs=(far_end,), env=_ONE_THREAD
        )

    def submit(self, work: Work[Job, Value], job: Job) -> Future:
        self.share_done()  # drops what the last job sent
        self._share = 0.0
        try:
            return self._executor.submit(_attempt_and_report, work, job)
        except BrokenProcessPool as error:  # it died between two jobs
            failed: Future = Future()
            failed.set_exception(error)
            return failed

    def share_done(self) -> float:
        with suppress(EOFError, OSError):  # its future tells of a death
            while self._pipe.poll():
                self._share = self._pipe.recv()
        return self._share

    def stop(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._pipe.close()


def _prepare(parent: Connection) -> None:
    global _parent
    _parent = parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    with suppress(EOFError, OSError):
        _parent.recv()  # nothing is sent, so this ends when the parent does
    os._exit(1)


def _attempt_and_report(work: Work[Job, Any], job: Job) -> Any:
    sent = 0.0

    def report(share: float) -> None:
        nonlocal sent
        if share >= sent + 0.01:
            _parent.send(sent := share)

    with safe_streams():  # a plugin may print
        return attempt(work, job, report)
