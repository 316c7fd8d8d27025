"""Splits an evaluation's games into batches, and plays those on several threads."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial

from dqn_snake.board import Board
from dqn_snake.evaluation.playthrough import Played, Report

GAMES_AT_ONCE = 250  # at most
# Below this many cells in a batch, a move is mostly Python, which threads cannot share.
_FEWEST_CELLS = 50 * 256

PlayBatch = Callable[[range, Report], Played]


def split(games: int, board: Board) -> list[range]:
    """The games' numbers, batch by batch.

    A network's rounding depends on its batch, so the number of threads must play no part here.
    """
    batches = next((n for n in (8, 4, 2) if games * board.cells >= n * _FEWEST_CELLS), 1)
    size = min(-(-games // batches), GAMES_AT_ONCE)
    return [range(games)[first : first + size] for first in range(0, games, size)]


def play_in_turn(
    play: PlayBatch, batches: list[range], report: Report
) -> Generator[Played, None, None]:
    """Every batch on the caller's thread."""

    def report_from(first: int, done: float) -> None:
        report(first + done)

    for numbers in batches:
        yield play(numbers, partial(report_from, numbers.start))


def play_on_threads(
    play: PlayBatch, batches: list[range], report: Report, threads: int
) -> Generator[Played, None, None]:
    """The batches in order, with only a few in hand at a time. `report` stays on this thread."""
    stop, done = threading.Event(), [0.0] * len(batches)

    def note(batch: int, games: float) -> None:
        if stop.is_set():
            raise CancelledError
        done[batch] = games

    def result(future: Future[Played]) -> Played:
        report(sum(done))
        while not wait([future], timeout=0.5).done:
            report(sum(done))
        return future.result()

    running: deque[Future[Played]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for batch, numbers in enumerate(batches):
                running.append(pool.submit(play, numbers, partial(note, batch)))
                if len(running) >= 2 * threads:
                    yield result(running.popleft())
            while running:
                yield result(running.popleft())
        finally:
            stop.set()
