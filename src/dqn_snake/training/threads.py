"""The two sides of a run, on one thread or two. Kernels and PyTorch release the GIL."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import torch

from dqn_snake.dqn.hardware import torch_threads

T = TypeVar("T")
Job = Callable[[], Any]


@contextmanager
def helper_thread(threads: int) -> Iterator[Callable[[Job], Job]]:
    """A function that hands a job to the helper, and returns a function that awaits its result.

    With one thread there is no helper, and a job is done when it is awaited. Threads past two go
    to the caller's matrix products.
    """
    helper = ThreadPoolExecutor(1, initializer=_prepare_helper)

    def hand_over(job: Job) -> Job:
        if threads == 1:
            return partial(without_subnormals, job)
        return helper.submit(without_subnormals, job).result

    with torch_threads(max(threads - 1, 1)), helper:
        yield hand_over


def _prepare_helper() -> None:
    torch.get_num_threads()  # PyTorch's first call on a thread would undo the next line
    torch.set_num_threads(1)


def without_subnormals(job: Callable[[], T]) -> T:
    """The gradients of near-certain risks underflow, and such numbers are many times slower."""
    torch.set_flush_denormal(True)
    try:
        return job()
    finally:
        torch.set_flush_denormal(False)
