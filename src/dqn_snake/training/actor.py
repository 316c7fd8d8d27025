"""The playing side of training: it explores in many games at once and fills the replay buffer."""

from collections import defaultdict
from dataclasses import asdict
from math import prod

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.crew import Crew
from dqn_snake.dqn import choices, exploration
from dqn_snake.dqn.network import QNetwork
from dqn_snake.dqn.noisy import draw_noise
from dqn_snake.dqn.replay import DIED, FINISHED, GOES_ON, NO_MOVE, Replay
from dqn_snake.game import simulator
from dqn_snake.game.rules import BODY, GAME, PLAYING, WALL, WON
from dqn_snake.game.simulator import Actions, Purpose
from dqn_snake.observations import grid
from dqn_snake.settings import Settings
from dqn_snake.state import State
from dqn_snake.training.curriculum import Curriculum
from dqn_snake.training.episode_stats import EpisodeStats
from dqn_snake.training.game_state import games_from, games_state
from dqn_snake.training.rewinder import Rewinder
from dqn_snake.training.schedule import Hyperparameters, Schedule
from dqn_snake.training.task import Task

_KIND = GAME[["width", "height", "open_cells", "wrap", "start_length"]]
_ENDING = np.full(WON + 1, DIED, np.int8)
_ENDING[PLAYING], _ENDING[WON] = GOES_ON, FINISHED
# With less work than this, a thread's share of the games would be mostly Python.
_GAMES_TO_STEP, _INPUTS_TO_OBSERVE = 512, 40_000
OPENING_FOODS = 12


class Actor:
    def __init__(
        self,
        settings: Settings,
        task: Task,
        network: QNetwork,
        replay: Replay,
        schedule: Schedule,
        crew: Crew,
    ) -> None:
        self.settings, self.task, self.network, self.replay = settings, task, network, replay
        self.crew, self.observation = crew, task.observation
        if self.observation.name == "grid":  # so that smaller boards have the same shape
            self.observation = grid.padded(settings.rules.board)
        self.epsilon_factors = exploration.epsilon_factors(settings.games, settings.epsilon_spread)
        self.generator = np.random.default_rng([settings.seed, schedule.first_move])
        self.curriculum = Curriculum(settings)
        self.next_number = 2 * schedule.first_move  # past every game that can have begun before
        self.crash_reward = settings.reward_death + settings.reward_move
        self.stats = EpisodeStats()
        self.games = np.zeros(settings.games, GAME)
        self._start_games(np.arange(settings.games), schedule.at(schedule.first_move).grown)
        self.rewinder = Rewinder(self.games, settings.rewind)
        self._observe()

    def play(self, now: Hyperparameters) -> None:
        for _ in range(self.settings.moves_per_update):
            self._move(now)

    def _move(self, now: Hyperparameters) -> None:
        """Make one move in every game, and remember it."""
        inputs, fatal = self.replay.newest_state()
        epsilon, noise = now.epsilon * self.epsilon_factors, self.settings.value_noise
        choice, random = exploration.explore(self._q(inputs), fatal, epsilon, noise, self.generator)
        actions = choices.to_actions(self.observation, self.games, choice)
        cut = self._finished_openings()
        rewards = self._step(actions)
        outcomes = self.games["outcome"].copy()
        endings = _ENDING[outcomes]
        if len(cut):  # cut short, not ended: the move before keeps its future
            endings[cut], outcomes[cut] = NO_MOVE, PLAYING
            self._start_games(cut, now.grown)
        self.replay.add_move(choice, rewards, endings, random)
        self.rewinder.mark()
        (over,) = outcomes.nonzero()
        if len(over):
            self._count(over, outcomes[over], rewards[over])
            self._start_games(self.rewinder.rewind(over, self.generator), now.grown)
        self._observe()

    def _finished_openings(self) -> NDArray[np.int64]:
        """The first slots play only openings, which are otherwise a tiny share of the moves."""
        slots = round(self.settings.opening_share * len(self.games))
        return np.flatnonzero(self.games["score"][:slots] >= OPENING_FOODS)

    def _q(self, inputs: torch.Tensor) -> NDArray[np.float32]:
        network = self.network
        if self.settings.noisy:
            draw_noise(network, torch.Generator().manual_seed(int(self.generator.integers(2**63))))
        outputs = network(inputs, self.crew)
        return network.q_values(outputs).cpu().numpy()

    def _step(self, actions: Actions) -> NDArray[np.float32]:
        def step(slots: slice) -> NDArray[np.float32]:
            return self.task.step(self.games[slots], actions[slots])

        most = 1 if self.settings.reward == "plugin" else len(self.games) // _GAMES_TO_STEP
        return np.concatenate(self.crew.map(step, self.crew.shares(len(self.games), most)))

    def _observe(self) -> None:
        def observe(slots: slice) -> None:
            games, turned = self.games[slots], self.observation.turned
            fatal = self.settings.mask_fatal and simulator.fatal_moves(games, turned)
            self.replay.add_state(self.observation.observe(games), fatal, slots)

        most = len(self.games) * prod(self.task.shape) // _INPUTS_TO_OBSERVE
        most = 1 if self.settings.observation == "plugin" else most
        self.crew.map(observe, self.crew.shares(len(self.games), most))

    def _count(self, slots: NDArray[np.int64], outcomes: NDArray, rewards: NDArray) -> None:
        games, rules = self.games, self.settings.rules
        crashed = (outcomes == WALL) | (outcomes == BODY)
        if crashed.any():
            self.crash_reward = float(rewards[crashed].mean())  # a plugin's is known no other way
        usual = (*rules.board, rules.open_cells, rules.wrap, rules.start_length)
        as_asked = [kind == usual for kind in games.view(_KIND)[slots].tolist()]
        whole = slots[as_asked & ~self.rewinder.rewound[slots]]
        self.stats.add_games(games["score"][whole], games["moves"][whole], games["outcome"][whole])

    def _start_games(self, slots: NDArray[np.int64], grown: float) -> None:
        by_rules: defaultdict[Rules, list[int]] = defaultdict(list)
        for slot in slots.tolist():
            by_rules[self.curriculum.next_rules(slot, grown, self.generator)].append(slot)
        for rules, chosen in by_rules.items():
            numbers = self.next_number + np.arange(len(chosen))
            self.next_number += len(chosen)
            simulator.restart(
                self.games, chosen, rules, self.settings.seed, numbers, Purpose.TRAINING
            )

    def get_state(self) -> State:
        return {
            "games": games_state(self.games),
            "rewinder": self.rewinder.get_state(),
            "stats": asdict(self.stats),
            "generator": self.generator.bit_generator.state,
            "next_number": self.next_number,
            "crash_reward": self.crash_reward,
        }

    def set_state(self, state: State) -> None:
        self.games[:] = games_from(state["games"])
        self.rewinder.set_state(state["rewinder"])
        self.stats = EpisodeStats(**state["stats"])
        self.generator.bit_generator.state = state["generator"]
        self.next_number, self.crash_reward = state["next_number"], state["crash_reward"]
