"""How often agents keep to one-way lanes, by the snake's length.

    python benchmarks/lanes.py champion cell-tree

`cell-tree` runs each row and column one way only, and neighbours opposite ways. Nothing rewards a
learned agent for that. There are two such systems, mirror images, and the agent's commoner one
counts: 50% is no habit, and 100% is a rule.
"""

import argparse

import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

import dqn_snake
from dqn_snake.game import simulator
from dqn_snake.game.policy import Agent
from dqn_snake.game.rules import DOWN, PLAYING, RIGHT, UP

BOARD, BANDS = (16, 16), 4
CELLS = BOARD[0] * BOARD[1]


def shares_in_lane(agent: Agent, count: int, seed: int) -> NDArray[np.float64]:
    games = simulator.new_games(agent.rules_on(BOARD), seed, range(count))
    moves = np.zeros((BANDS, 2))  # [band of length, system]
    while len(games):
        simulator.step(games, agent.choose(games))
        heading = games["heading"]
        lane = np.where((heading == UP) | (heading == DOWN), games["head_x"], games["head_y"])
        system = (lane + ((heading == UP) | (heading == RIGHT))) % 2
        np.add.at(moves, ((games["length"] - 1) * BANDS // CELLS, system), 1)
        if (games["outcome"] != PLAYING).any():
            games = games[games["outcome"] == PLAYING]
    return moves[:, moves.sum(axis=0).argmax()] / moves.sum(axis=1)


def lanes_table(agents: list[Agent], games: int, seed: int) -> str:
    rows = [[agent.name, *shares_in_lane(agent, games, seed)] for agent in agents]
    bands = [f"to {CELLS * (band + 1) // BANDS}" for band in range(BANDS)]
    return tabulate(rows, ["Length", *bands], tablefmt="github", floatfmt=".0%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agents", nargs="+", metavar="AGENT")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    print(lanes_table(list(map(dqn_snake.load, arguments.agents)), arguments.games, arguments.seed))


if __name__ == "__main__":
    main()
