"""The two sides of a run, on one thread or two. Kernels and PyTorch release the GIL."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from dqn_snake.dqn.hardware import torch_threads

Job = Callable[[], Any]


@contextmanager
def side_by_side(threads: int) -> Iterator[Callable[[Job, Job], tuple[Any, Any]]]:
    """A function that does two independent jobs, and returns both results once both are done.

    The first job stays on the calling thread. Threads past two go to its matrix products.
    """
    helper = ThreadPoolExecutor(1, initializer=_prepare_helper)

    def both(first: Job, second: Job) -> tuple[Any, Any]:
        if threads == 1:
            return _without_subnormals(first), _without_subnormals(second)
        pending = helper.submit(_without_subnormals, second)
        return _without_subnormals(first), pending.result()

    with torch_threads(max(threads - 1, 1)), helper:
        yield both


def _prepare_helper() -> None:
    torch.get_num_threads()  # PyTorch's first call on a thread would undo the next line
    torch.set_num_threads(1)


def _without_subnormals(job: Job) -> Any:
    """The gradients of near-certain risks underflow, and such numbers are many times slower."""
    torch.set_flush_denormal(True)
    try:
        return job()
    finally:
        torch.set_flush_denormal(False)
