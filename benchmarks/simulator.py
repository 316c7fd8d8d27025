"""Moves a second on one core, on mid-game 16x16 positions: bare, and with each observation.

    python benchmarks/simulator.py [--reference FILE.py]

The reference is the rules in plain Python: a file with a class
`Game(width, height, start_length, hunger_limit)`, such as an independent referee of game records.
"""

import argparse
import time
from collections import deque
from collections.abc import Callable

import numpy as np

import dqn_snake
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.rules import LETTERS, PLAYING
from dqn_snake.game.simulator import Games
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.plugins.user_code import import_file

GAMES, OPENING, MOVES = 512, 1500, 400


def mid_game_play() -> tuple[Games, np.ndarray]:
    """The champion's positions after its opening, and its next actions as [move, game]."""
    agent, games = dqn_snake.load("champion"), simulator.new_games(Rules.of(), 0, range(GAMES))
    for _ in range(OPENING):
        simulator.step(games, agent.choose(games))
    start, actions = games.copy(), []
    for _ in range(MOVES):
        actions.append(agent.choose(games))
        simulator.step(games, actions[-1])
    alive = games["outcome"] == PLAYING  # a finished game would count moves that cost nothing
    return start[alive], np.ascontiguousarray(np.array(actions)[:, alive])


def our_rate(start: Games, actions: np.ndarray, observe: Callable[[Games], object] | None) -> float:
    games = start.copy()
    began = time.perf_counter()
    for row in actions:
        simulator.step(games, row)
        if observe:
            observe(games)
    return actions.size / (time.perf_counter() - began)


def reference_rate(game_class: type, start: Games, actions: np.ndarray) -> float:
    """The same moves. The reference is handed each food, and is not charged for drawing it."""
    games, foods = start.copy(), []
    for row in actions:
        foods.append(games[["food_x", "food_y"]].tolist())
        simulator.step(games, row)
    seconds = 0.0
    for i, position in enumerate(simulator.to_positions(start)):
        game = game_class(16, 16, 3, position.hunger_limit)
        game.body, game.taken = deque(position.body), set(position.body)
        moves = [(food[i], LETTERS[row[i]]) for food, row in zip(foods, actions, strict=True)]
        began = time.perf_counter()
        for game.food, letter in moves:
            game.move(letter)
        seconds += time.perf_counter() - began
        assert len(game.body) == games["length"][i]
    return actions.size / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reference", metavar="FILE.py")
    reference = parser.parse_args().reference
    start, actions = mid_game_play()
    print(f"{len(start)} games of mean length {start['length'].mean():.0f}, median of 7 passes")
    observers = {"bare": None} | {n: OBSERVATIONS[n].observe for n in ("classic", "regions")}
    rates = {
        name: np.median([our_rate(start, actions, observe) for _ in range(7)])
        for name, observe in observers.items()
    }
    if reference:
        game_class = import_file(reference).Game
        rates["reference"] = np.median(
            [reference_rate(game_class, start, actions) for _ in range(7)]
        )
    for name, rate in rates.items():
        ratio = f"{rate / rates['reference']:8.2f} x the reference" if reference else ""
        print(f"{name:10}{rate:14,.0f} moves a second{ratio}")


if __name__ == "__main__":
    main()
