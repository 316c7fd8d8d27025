"""The threads of a run."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Self, TypeVar

import torch

from dqn_snake.dqn.hardware import one_torch_thread

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crew:
    """The calling thread, and helpers to make up the count. Kernels and PyTorch release the GIL."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(
            max(threads - 1, 1), initializer=torch.set_num_threads, initargs=(1,)
        )
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(one_torch_thread())
        self._stack.enter_context(self._pool)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """The caller takes the first item and the helpers the rest. Results keep their order."""
        if self._threads == 1:
            return [function(item) for item in items]
        pending = [self._pool.submit(function, item) for item in items[1:]]
        return [function(items[0]), *(future.result() for future in pending)]
