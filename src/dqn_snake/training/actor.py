"""The playing side of training: it explores in many games at once and fills the replay buffer."""

from collections import defaultdict

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.dqn import choices, exploration
from dqn_snake.dqn.learner import Learner
from dqn_snake.dqn.replay import DIED, FINISHED, GOES_ON, Replay
from dqn_snake.game import simulator
from dqn_snake.game.rules import BODY, GAME, PLAYING, WALL, WON
from dqn_snake.game.simulator import Purpose
from dqn_snake.settings import Settings
from dqn_snake.training.schedule import Hyperparameters, scaled_rules
from dqn_snake.training.tally import Tally
from dqn_snake.training.task import Task

_ENDING = np.full(WON + 1, DIED, np.int8)
_ENDING[PLAYING], _ENDING[WON] = GOES_ON, FINISHED
FOODS_BETWEEN_BOOKMARKS = 6
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1, unrelated to a slot's epsilon


class Actor:
    def __init__(
        self,
        settings: Settings,
        task: Task,
        learner: Learner,
        replay: Replay,
        now: Hyperparameters,
        moves: int,
    ) -> None:
        """`moves` is above 0 when a finished run is trained further, which needs new games."""
        self.settings, self.task, self.learner, self.replay = settings, task, learner, replay
        self.epsilon_factors = exploration.epsilon_factors(settings.games, settings.epsilon_spread)
        self.generator = np.random.default_rng([settings.seed, moves])
        self.first_kinds = [scaled_rules(settings, scale) for scale in settings.first_board_scales]
        self.kinds = [scaled_rules(settings, scale) for scale in settings.board_scales]
        self.board = settings.rules.board
        self.next_number = 2 * moves  # past every game that so many moves can have begun
        self.crash_reward = settings.reward_death + settings.reward_move
        self.tally = Tally()
        self.games = np.zeros(settings.games, GAME)
        self.rewound = np.zeros(settings.games, np.bool_)
        self._start_games(np.arange(settings.games), now.grown)
        # Two recent positions of each slot, for `rewind` to go back to.
        self.bookmarks = np.stack([self.games, self.games]) if settings.rewind else None
        self._observe()

    def play(self, now: Hyperparameters) -> None:
        for _ in range(self.settings.moves_per_update):
            self._move(now)

    def _move(self, now: Hyperparameters) -> None:
        """Make one move in every game, and remember it."""
        inputs, fatal = self.replay.newest_state()
        with torch.no_grad():
            network = self.learner.online
            worth = network.worth(network(inputs.to(self.learner.device))).cpu().numpy()
        epsilon, noise = now.epsilon * self.epsilon_factors, self.settings.value_noise
        choice, random = exploration.explore(worth, fatal, epsilon, noise, self.generator)
        actions = choices.to_actions(self.task.observation, self.games, choice)
        rewards = self.task.step(self.games, actions)
        outcomes = self.games["outcome"].copy()
        self.replay.add_move(choice, rewards, _ENDING[outcomes], random)
        self._bookmark()
        (over,) = outcomes.nonzero()
        if len(over):
            self._count(over, outcomes[over], rewards[over])
            self._start_games(self._rewind(over), now.grown)
        self._observe()

    def _observe(self) -> None:
        observation = self.task.observation
        inputs = observation.observe(self.games).reshape(len(self.games), -1)
        masked = self.settings.mask_fatal and choices.fatal_choices(observation, self.games)
        self.replay.add_state(inputs, masked)

    def _count(self, slots: NDArray[np.int64], outcomes: NDArray, rewards: NDArray) -> None:
        games, (width, height) = self.games, self.board
        crashed = (outcomes == WALL) | (outcomes == BODY)
        if crashed.any():
            self.crash_reward = float(rewards[crashed].mean())  # a plugin's is known no other way
        on_board = (games["width"][slots] == width) & (games["height"][slots] == height)
        whole = slots[on_board & ~self.rewound[slots]]
        self.tally.add_games(games["score"][whole], games["moves"][whole], games["outcome"][whole])

    def _bookmark(self) -> None:
        if self.bookmarks is not None:
            (fed,) = self.games["ate"].nonzero()
            turn, rest = np.divmod(self.games["score"][fed], FOODS_BETWEEN_BOOKMARKS)
            due = (rest == 0) & (self.games["outcome"][fed] == PLAYING)
            self.bookmarks[turn[due] % 2, fed[due]] = self.games[fed[due]]

    def _rewind(self, slots: NDArray[np.int64]) -> NDArray[np.int64]:
        """Take some finished games back a few foods, with new food to come. Returns the others."""
        if self.bookmarks is None:
            return slots
        again = self.rewound[slots] = self.generator.random(len(slots)) < self.settings.rewind
        back = slots[again]
        self.games[back] = self.bookmarks[self.generator.integers(2, size=len(back)), back]
        self.games["stream"][back] = self.generator.integers(2**63, size=len(back))
        return slots[~again]

    def _start_games(self, slots: NDArray[np.int64], grown: float) -> None:
        """A slot keeps its place in the mix of boards, so the mix counts moves and not games."""
        by_kind: defaultdict[Rules, list[int]] = defaultdict(list)
        for slot in slots.tolist():
            kinds = self.kinds if slot * _GOLDEN % 1 < grown else self.first_kinds
            by_kind[kinds[slot % len(kinds)]].append(slot)
        for kind, chosen in by_kind.items():
            numbers = self.next_number + np.arange(len(chosen))
            self.next_number += len(chosen)
            simulator.restart(
                self.games, chosen, kind, self.settings.seed, numbers, Purpose.TRAINING
            )
