"""The playing side of training: it explores in many games at once and fills the replay buffer."""

from collections import defaultdict
from dataclasses import asdict

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.dqn import choices, exploration
from dqn_snake.dqn.network import QNetwork
from dqn_snake.dqn.noisy import draw_noise
from dqn_snake.dqn.replay import DIED, FINISHED, GOES_ON, Replay
from dqn_snake.game import simulator
from dqn_snake.game.rules import BODY, GAME, PLAYING, WALL, WON
from dqn_snake.game.simulator import Purpose
from dqn_snake.observations import grid
from dqn_snake.settings import Settings
from dqn_snake.state import State
from dqn_snake.training.curriculum import training_rules
from dqn_snake.training.episode_stats import EpisodeStats
from dqn_snake.training.game_state import games_from, games_state
from dqn_snake.training.rewinder import Rewinder
from dqn_snake.training.schedule import Hyperparameters, Schedule
from dqn_snake.training.task import Task

_ENDING = np.full(WON + 1, DIED, np.int8)
_ENDING[PLAYING], _ENDING[WON] = GOES_ON, FINISHED
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1, unrelated to a slot's epsilon


class Actor:
    def __init__(
        self, settings: Settings, task: Task, network: QNetwork, replay: Replay, schedule: Schedule
    ) -> None:
        self.settings, self.task, self.network, self.replay = settings, task, network, replay
        self.board, self.observation = settings.rules.board, task.observation
        if self.observation.name == "grid":  # so that smaller boards have the same shape
            self.observation = grid.padded(self.board)
        self.epsilon_factors = exploration.epsilon_factors(settings.games, settings.epsilon_spread)
        self.generator = np.random.default_rng([settings.seed, schedule.first_move])
        self.first_mix = [training_rules(settings, scale) for scale in settings.first_board_scales]
        self.mix = [training_rules(settings, scale) for scale in settings.board_scales]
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
        rewards = self.task.step(self.games, actions)
        outcomes = self.games["outcome"].copy()
        self.replay.add_move(choice, rewards, _ENDING[outcomes], random)
        self.rewinder.mark()
        (over,) = outcomes.nonzero()
        if len(over):
            self._count(over, outcomes[over], rewards[over])
            self._start_games(self.rewinder.rewind(over, self.generator), now.grown)
        self._observe()

    def _q(self, inputs: torch.Tensor) -> NDArray[np.float32]:
        network = self.network
        if self.settings.noisy:
            draw_noise(network, torch.Generator().manual_seed(int(self.generator.integers(2**63))))
        outputs = network(inputs.to(network.output.weight.device))
        return network.q_values(outputs).cpu().numpy()

    def _observe(self) -> None:
        turned = self.observation.turned
        fatal = self.settings.mask_fatal and simulator.fatal_moves(self.games, turned)
        self.replay.add_state(self.observation.observe(self.games), fatal)

    def _count(self, slots: NDArray[np.int64], outcomes: NDArray, rewards: NDArray) -> None:
        games, (width, height) = self.games, self.board
        crashed = (outcomes == WALL) | (outcomes == BODY)
        if crashed.any():
            self.crash_reward = float(rewards[crashed].mean())  # a plugin's is known no other way
        on_board = (games["width"][slots] == width) & (games["height"][slots] == height)
        whole = slots[on_board & ~self.rewinder.rewound[slots]]
        self.stats.add_games(games["score"][whole], games["moves"][whole], games["outcome"][whole])

    def _start_games(self, slots: NDArray[np.int64], grown: float) -> None:
        """A slot keeps its place in the mix of boards, so the mix counts moves and not games."""
        by_rules: defaultdict[Rules, list[int]] = defaultdict(list)
        for slot in slots.tolist():
            mix = self.mix if slot * _GOLDEN % 1 < grown else self.first_mix
            by_rules[mix[slot % len(mix)]].append(slot)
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
