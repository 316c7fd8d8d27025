"""Scores an agent on numbered games, which are the same for every agent."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from dqn_snake.board import MAX_SEED, Board, Rules
from dqn_snake.errors import check_range
from dqn_snake.evaluation.agents import load
from dqn_snake.evaluation.playthrough import Played, play
from dqn_snake.evaluation.results import Evaluation
from dqn_snake.files import replacing
from dqn_snake.game.policy import Agent, Policy
from dqn_snake.plugins.user_policy import as_agent
from dqn_snake.progress import Progress
from dqn_snake.settings.definition import MAX_EVALUATION_GAMES

# Fixed, since a network's rounding depends on its batch and results must not depend on threads.
GAMES_AT_ONCE = 250
_MOST_THREADS = 4  # more only queue for the interpreter


def default_games(board: Board) -> int:
    """1,000, or fewer on a board above 16x16, where a game's cost grows with cells squared."""
    return max(2, min(1000, round(1000 * (256 / board.cells) ** 2)))


def evaluate(
    agent: Policy | str | Path,
    board: str | tuple[int, int] | int | None = None,
    games: int | None = None,
    seed: int = 0,
    *,
    record: str | Path | BinaryIO | None = None,
    plugin: str | Path | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """Play games 0 to `games` - 1 of `seed`, each to its end.

    Without `board`, a trained agent plays the board that it was trained for, and others 16x16.
    `record` is a file for the games' records.
    """
    player = load(agent, plugin) if isinstance(agent, str | Path) else as_agent(agent)
    rules = player.rules_on(board)
    games = default_games(rules.board) if games is None else games
    threads = min(os.cpu_count() or 1, _MOST_THREADS) if threads is None else threads
    check_range("games", games, 1, MAX_EVALUATION_GAMES)
    check_range("seed", seed, 0, MAX_SEED)
    check_range("threads", threads, 1, 64)
    evaluation = Evaluation(player.name, rules, int(seed))
    with ExitStack() as stack:
        if isinstance(record, str | Path):
            record = stack.enter_context(replacing(Path(record)))
        bar = stack.enter_context(Progress(f"Evaluating {player.name}", games, shown=progress))
        batches = _batches(
            player,
            rules,
            int(seed),
            games,
            bool(record),
            threads,
            lambda: bar.reach(evaluation.games),
        )
        for played in stack.enter_context(closing(batches)):
            evaluation.add(played)
            if record:
                record.writelines(game.to_line() for game in played.records)
    return evaluation


def _batches(
    agent: Agent,
    rules: Rules,
    seed: int,
    games: int,
    recording: bool,
    threads: int,
    show_life: Callable[[], None],
) -> Generator[Played, None, None]:
    """The games in order, with only a few batches in hand at a time."""
    stop = threading.Event()
    parts = (
        range(games)[first : first + GAMES_AT_ONCE] for first in range(0, games, GAMES_AT_ONCE)
    )

    def batch(numbers: range, each_move: Callable[[], None]) -> Played:
        with agent.playing():
            return play(agent, rules, seed, numbers, recording, each_move)

    if not agent.thread_safe:  # the user's code stays on the user's thread
        for numbers in parts:
            yield batch(numbers, show_life)
        return

    def result(future: Future[Played]) -> Played:
        show_life()
        while not wait([future], timeout=0.5).done:
            show_life()
        return future.result()

    def check_stop() -> None:
        if stop.is_set():
            raise CancelledError

    running: deque[Future[Played]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for numbers in parts:
                running.append(pool.submit(batch, numbers, check_stop))
                if len(running) > threads:
                    yield result(running.popleft())
            while running:
                yield result(running.popleft())
        finally:
            stop.set()
