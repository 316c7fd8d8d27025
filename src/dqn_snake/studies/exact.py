"""Q-learning, DQN and Double DQN on tiny Snake, measured against its exact values.

All three play the same way: epsilon-greedy, from states drawn uniformly, so that every state is
seen. The networks get the whole state as input, so the exact answer is within their reach.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.exploration import explore
from dqn_snake.dqn.hardware import plain_torch, torch_threads
from dqn_snake.dqn.heads import FOOD
from dqn_snake.dqn.learner import Learner
from dqn_snake.dqn.replay import FINISHED, GOES_ON, Replay
from dqn_snake.settings import Settings, resolve
from dqn_snake.tabular import follow, solve_bellman, value_iteration
from dqn_snake.tabular.problem import Values
from dqn_snake.tabular.sampling import Sampler
from dqn_snake.tabular.snake import ENDED, TinySnake
from dqn_snake.tabular.temporal_difference import QLearner
from dqn_snake.training.schedule import Schedule

METHODS = ("Q-learning", "DQN", "Double DQN")
_POINTS = 25
_RECIPE = {
    "hidden": (128, 128),
    "games": 64,
    "batch_size": 256,
    "learning_starts": 0,
    "learning_rate": 8e-3,
    "decay_share": 0.7,
    "target_interval": 20,
    "epsilon_start": 0.5,
    "epsilon_end": 0.5,
}


class Distance(NamedTuple):
    """How far a table of Q-values is from the exact one, over all states but the ended one."""

    error: float  # the mean of |Q - Q*|
    bias: float  # the mean of max Q - max Q*
    start_value: float  # what its greedy policy really earns from the start


@dataclass(frozen=True)
class Solution:
    snake: TinySnake
    gamma: float

    @cached_property
    def q(self) -> Values:
        problem = self.snake.problem
        return value_iteration(problem.transitions, problem.rewards, self.gamma)

    def distance(self, q: Values) -> Distance:
        problem, live = self.snake.problem, ~self.snake.problem.absorbing
        greedy = np.eye(problem.actions)[q.argmax(axis=1)]
        earned = solve_bellman(*follow(problem.transitions, problem.rewards, greedy), self.gamma)
        return Distance(
            error=float(np.abs(q - self.q)[live].mean()),
            bias=float((q.max(axis=1) - self.q.max(axis=1))[live].mean()),
            start_value=float(earned[list(self.snake.starts)].mean()),
        )


def recipe(**changes: object) -> Settings:
    return resolve("classic", _RECIPE, changes)


def approach(
    solution: Solution,
    method: str,
    settings: Settings,
    report: Callable[[float], None] = lambda share_done: None,
) -> dict[int, Distance]:
    """One run of one of the METHODS: its distance from the answer, by moves played."""
    if method == "Q-learning":
        tables = _tabular(solution.snake, settings)
    else:
        tables = _deep(solution.snake, settings.model_copy(update={"double": method != "DQN"}))
    with plain_torch(), torch_threads(1):
        distances = {}
        for moves, q in tables:
            distances[moves] = solution.distance(q)
            report(moves / settings.steps)
        return distances


def _stops(settings: Settings) -> list[int]:
    rounds = -(-settings.steps // settings.games)
    return sorted({settings.games * -(-rounds * n // _POINTS) for n in range(1, _POINTS + 1)})


def _tabular(snake: TinySnake, settings: Settings) -> Iterator[tuple[int, Values]]:
    learner = QLearner(
        snake.problem, settings.gamma, alpha=None, epsilon=settings.epsilon_end, seed=settings.seed
    )
    for moves, stop in pairwise([0, *_stops(settings)]):
        yield stop, learner.learn(stop - moves)


def _deep(snake: TinySnake, settings: Settings) -> Iterator[tuple[int, Values]]:
    """The learner, replay and exploration of `train`, with the table in the simulator's place."""
    problem, inputs, games = snake.problem, snake.inputs(), settings.games
    learner = Learner(new_network(settings, inputs.shape[1:], problem.actions), settings)
    replay = Replay(settings.replay_size, games, inputs.shape[1:])
    schedule, sampler, stops = Schedule(settings), Sampler(problem, settings.seed), _stops(settings)
    unmasked = np.zeros((games, problem.actions), np.bool_)

    @torch.no_grad()
    def q(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return learner.online(torch.from_numpy(rows))[FOOD].numpy()

    states = sampler.starts(games)
    replay.add_state(inputs[states])
    for moves in range(0, stops[-1], games):
        now = schedule.at(moves)
        epsilon = np.full(games, now.epsilon)
        actions, random = explore(q(inputs[states]), unmasked, epsilon, 0.0, sampler.generator)
        rewards, states = problem.rewards[states, actions], sampler.step(states, actions)
        ended = states == ENDED
        replay.add_move(actions, rewards, np.where(ended, FINISHED, GOES_ON), random)
        states[ended] = sampler.starts(int(ended.sum()))
        replay.add_state(inputs[states])
        batch = replay.sample(settings.batch_size, now.discounting, sampler.generator)
        learner.update(batch, now.learning_rate)
        if moves + games in stops:
            yield moves + games, q(inputs).T.astype(np.float64)
