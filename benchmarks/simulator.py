"""Moves a second on one core, on mid-game 16x16 positions: bare, and with what training adds."""

import argparse
import time
from collections.abc import Callable

import numpy as np

import dqn_snake
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.pockets import stranded_cells
from dqn_snake.game.rules import PLAYING
from dqn_snake.game.simulator import Games
from dqn_snake.observations import OBSERVATIONS

OPENING, MOVES, PASSES = 1500, 400, 7


def mid_game_play(kind: Rules, count: int) -> tuple[Games, np.ndarray]:
    """The champion's positions after its opening, and its next actions as [move, game]."""
    agent, games = dqn_snake.load("champion"), simulator.new_games(kind, 0, range(count))
    for _ in range(OPENING):
        simulator.step(games, agent.choose(games))
    start, actions = games.copy(), []
    for _ in range(MOVES):
        actions.append(agent.choose(games))
        simulator.step(games, actions[-1])
    alive = games["outcome"] == PLAYING  # a finished game would count moves that cost nothing
    return start[alive], np.ascontiguousarray(np.array(actions)[:, alive])


def rate(start: Games, actions: np.ndarray, observe: Callable[[Games], object] | None) -> float:
    games = start.copy()
    began = time.thread_time()
    for row in actions:
        simulator.step(games, row)
        if observe:
            observe(games)
    return actions.size / (time.thread_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=512)
    parser.add_argument("--level")
    parser.add_argument("--wrap", action="store_true")
    arguments = parser.parse_args()
    kind = Rules.of(level=arguments.level, wrap=arguments.wrap)
    start, actions = mid_game_play(kind, arguments.games)
    length = start["length"].mean()
    print(f"{kind}: {len(start)} games of mean length {length:.0f}, median of {PASSES} passes")
    observers = {name: observation.observe for name, observation in OBSERVATIONS.items()}
    for name, observe in {"bare": None, **observers, "stranded": stranded_cells}.items():
        median = np.median([rate(start, actions, observe) for _ in range(PASSES)])
        print(f"{name:10}{median:14,.0f} moves a second")


if __name__ == "__main__":
    main()
