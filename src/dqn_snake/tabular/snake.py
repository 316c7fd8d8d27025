"""Snake on a tiny board as a finite problem, found by playing every move in the simulator.

A state is a body and a food. The hunger clock is left out, as it would multiply the states by
4 x cells: every move is played by a snake that has just eaten.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dqn_snake.board import Board, Rules
from dqn_snake.errors import UserError
from dqn_snake.game import simulator
from dqn_snake.game.position import Cell, Position
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.rules import PLAYING
from dqn_snake.tabular.problem import Problem

MAX_CELLS = 16
ENDED = 0  # the absorbing state, which every finished game enters
_ACTIONS = 4
_STATES_AT_ONCE = 256

Body = tuple[Cell, ...]
State = tuple[Body, Cell]  # with the food


@dataclass(frozen=True)
class TinySnake:
    board: Board
    problem: Problem
    numbers: dict[State, int]  # every state that play can reach, from 1, in order
    starts: tuple[int, ...]  # the equally likely first states of a game

    def state_of(self, position: Position) -> int:
        if position.walls or position.wrap or (position.width, position.height) != self.board:
            raise UserError(f"this table is for the open {self.board} board, not for {position}")
        if position.food is None:
            return ENDED
        if (position.body, position.food) not in self.numbers:
            raise UserError(f"no game on {self.board} reaches {position}")
        return self.numbers[position.body, position.food]

    def inputs(self) -> NDArray[np.float32]:
        """Each whole state as a row for a network; ENDED is all zeros.

        For each cell: is it the head, the food, or body whose next cell toward the head lies up,
        down, left or right.
        """
        toward = {(0, -1): 2, (0, 1): 3, (-1, 0): 4, (1, 0): 5}
        planes = np.zeros((self.problem.states, *self.board, 6), np.float32)
        for (body, food), number in self.numbers.items():
            planes[number, *body[0], 0] = planes[number, *food, 1] = 1
            for (ahead_x, ahead_y), (x, y) in pairwise(body):
                planes[number, x, y, toward[ahead_x - x, ahead_y - y]] = 1
        return planes.reshape(len(planes), -1)


def tiny_snake(board: object = "3x3", rewards: Rewards | None = None) -> TinySnake:
    """Search outward from the start until no move leads to a new state."""
    kind = tiny_rules(board)
    cells = [(x, y) for y, x in product(range(kind.board.height), range(kind.board.width))]
    numbers: dict[State, int] = {}
    found: list[State] = []

    def number(state: State) -> int:
        if state not in numbers:
            found.append(state)
            numbers[state] = len(found)
        return numbers[state]

    def with_any_food(body: Body) -> list[int]:
        return [number((body, cell)) for cell in cells if cell not in body]

    starts = with_any_food(simulator.to_positions(simulator.new_games(kind, 0, [0]))[0].body)
    # For each state and action in turn: the equally likely next states, and the reward.
    successors, earned = [[ENDED]] * _ACTIONS, [0.0] * _ACTIONS
    explored = 0
    while batch := found[explored : explored + _STATES_AT_ONCE]:
        explored += len(batch)
        for after, ate, reward in _every_move(kind, batch, rewards or Rewards()):
            earned.append(reward)
            if after is None:
                successors.append([ENDED])
            else:
                successors.append(with_any_food(after[0]) if ate else [number(after)])

    counts = np.array([len(states) for states in successors])
    rows = np.repeat(np.arange(len(counts)), counts)
    P = sparse.csr_array((1 / counts[rows], (rows, np.concatenate(successors))))
    problem = Problem.decisions(P, np.reshape(earned, (-1, _ACTIONS)))
    return TinySnake(kind.board, problem, numbers, tuple(starts))


def tiny_rules(board: object) -> Rules:
    kind = Rules.of(board)
    if kind.board.cells > MAX_CELLS:
        raise UserError(
            f"{kind.board} is too large to solve exactly: a table needs a row for every body and "
            "food, which is about 142,000 on 4x4 and nearly doubles with each further cell. "
            f"Choose a board of at most {MAX_CELLS} cells, such as 3x3 or 4x4"
        )
    return kind


def _every_move(
    kind: Rules, states: list[State], rewards: Rewards
) -> Iterator[tuple[State | None, bool, float]]:
    """For each state and action: the next state (None at the end), whether it ate, the reward."""
    fixed = {**kind.board._asdict(), "hunger": 0, "hunger_limit": kind.hunger_limit}
    positions = [Position.unchecked(body=body, food=food, **fixed) for body, food in states]
    games = simulator.from_positions(positions).repeat(_ACTIONS)
    earned = rewards(games, np.tile(np.arange(_ACTIONS), len(states))).tolist()
    for after, outcome, ate, reward in zip(
        simulator.to_positions(games), games["outcome"], games["ate"], earned, strict=True
    ):
        state = (after.body, after.food) if outcome == PLAYING and after.food else None
        yield state, bool(ate), reward
