"""Imitation learning: a network copies the recorded moves of a solver, and never sees a reward.

python examples/imitation.py [GAMES [UPDATES]]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import nn

import dqn_snake
from dqn_snake.envs import observe

TEACHER, BOARD = "greedy", "10x10"


def lessons(games):
    with TemporaryDirectory() as folder:
        file = Path(folder, "games.jsonl")
        dqn_snake.evaluate(TEACHER, BOARD, games, seed=1, record=file)  # the exam is of seed 0
        moves = dqn_snake.transitions(dqn_snake.read_records(file), observation="classic")
    return torch.from_numpy(moves.observations), torch.from_numpy(moves.actions)


def imitate(games=100, updates=3_000):
    inputs, actions = lessons(games)
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(inputs.shape[1], 64), nn.ReLU(), nn.Linear(64, 4))
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-2)
    for batch in torch.randint(len(actions), (updates, 256)):
        optimizer.zero_grad()
        nn.functional.cross_entropy(network(inputs[batch]), actions[batch]).backward()
        optimizer.step()

    @torch.no_grad()
    def pupil(positions):
        return network(torch.from_numpy(observe(positions, "classic"))).argmax(dim=1).numpy()

    return pupil


if __name__ == "__main__":
    pupil = imitate(*map(int, sys.argv[1:]))
    # The pupil falls short: the solver sees the whole board, and these inputs do not.
    for name, agent in {"teacher": TEACHER, "pupil": pupil}.items():
        print(f"The {name} eats {dqn_snake.evaluate(agent, BOARD, games=50).mean_score:.1f}.")
