"""Draws an agent's win rate on every board with sides from 5 to 24.

python benchmarks/win_map.py [AGENT] --out map.png
"""

import argparse
from itertools import product

import numpy as np
from many_games import finished_games
from matplotlib.figure import Figure

import dqn_snake
from dqn_snake.board import Rules
from dqn_snake.figure_style import figure_style, literal
from dqn_snake.game import simulator
from dqn_snake.game.rules import WON

SIDES = np.arange(5, 25)


def draw(wins: np.ndarray, games: int, name: str, path: str) -> None:
    """`wins` is [height, width]."""
    with figure_style():
        figure = Figure(figsize=(7.2, 6), layout="constrained")
        axes, rates = figure.subplots(), 100 * wins / games
        mesh = axes.pcolormesh(SIDES, SIDES, rates, vmin=0, vmax=100, cmap="Blues", ec="w", lw=0.5)
        for row, column in zip(*np.nonzero(wins < games), strict=True):
            rate = rates[row, column]
            style = {"ha": "center", "va": "center", "color": "w" if rate > 50 else "k", "size": 8}
            axes.text(SIDES[column], SIDES[row], f"{rate:.0f}", **style)
        axes.set(xlabel="Width", ylabel="Height", xticks=SIDES, yticks=SIDES, aspect="equal")
        title = f"{name}: wins in {games} games a board. A cell with no number is 100%."
        axes.set_title(literal(title), loc="left", fontsize=10)
        figure.colorbar(mesh, label="Wins, %", shrink=0.8)
        figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agent", nargs="?", default="champion")
    parser.add_argument("--games", type=int, default=10, help="on each board")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--out", required=True)
    arguments = parser.parse_args()
    agent, games = dqn_snake.load(arguments.agent), arguments.games
    boards = sorted(product(SIDES.tolist(), repeat=2), key=np.prod, reverse=True)  # long ones first
    starts = (
        simulator.new_games(Rules.of(board), arguments.seed, [number])
        for board, number in product(boards, range(games))
    )
    wins = np.zeros((len(SIDES), len(SIDES)))
    for game in finished_games(agent.choose, starts):
        wins[game["height"] - SIDES[0], game["width"] - SIDES[0]] += game["outcome"] == WON
    odd_sides = np.add.outer(SIDES % 2, SIDES % 2)
    for count in range(3):
        chosen = wins[odd_sides == count]
        print(f"{count} odd side(s): {chosen.sum():,.0f} wins in {chosen.size * games:,} games")
    draw(wins, games, agent.name, arguments.out)


if __name__ == "__main__":
    main()
