"""How an agent does inside other people's games, which start shorter and count no hunger.

    python benchmarks/other_games.py [AGENT] [--board 12x12]

Each game starts with a snake of one or two cells and a food, all at random places. The agent is
always told that its hunger is 0, and it loses once it has not eaten for 4 x cells moves.
"""

import argparse
import random
from collections import Counter

from many_games import finished_games

import dqn_snake
from dqn_snake import Position
from dqn_snake.board import Board
from dqn_snake.game import layout, simulator
from dqn_snake.game.rules import OUTCOMES
from dqn_snake.game.simulator import Actions, Games


def random_start(board: Board, length: int, chance: random.Random) -> Position:
    cells = [(x, y) for x in range(board.width) for y in range(board.height)]
    head = chance.choice(cells)
    neck = chance.choice([c for c in layout.neighbours(head, board, False) if c in cells])
    body = (head, neck)[:length]
    return Position(*board, body, chance.choice([cell for cell in cells if cell not in body]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agent", nargs="?", default="champion")
    parser.add_argument("--board", type=Board.parse, default="12x12")
    parser.add_argument("--games", type=int, default=500, help="for each start length")
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    agent, chance = dqn_snake.load(arguments.agent), random.Random(arguments.seed)

    def choose_unaware(games: Games) -> Actions:
        hunger, games["hunger"] = games["hunger"].copy(), 0
        actions = agent.choose(games)
        games["hunger"] = hunger
        return actions

    for length in (1, 2):
        positions = [random_start(arguments.board, length, chance) for _ in range(arguments.games)]
        starts = (simulator.start_from([p], arguments.seed, [i]) for i, p in enumerate(positions))
        endings = Counter(
            OUTCOMES[game["outcome"]] + (" before its third food" if game["score"] < 3 else "")
            for game in finished_games(choose_unaware, starts)
        )
        print(f"Start length {length}: {dict(endings.most_common())}", flush=True)


if __name__ == "__main__":
    main()
