"""One thread's share of training: its games, its replay buffer and its part of each batch."""

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.dqn import choices, exploration
from dqn_snake.dqn.learner import Learner, Lesson
from dqn_snake.dqn.replay import DIED, FINISHED, GOES_ON, Replay
from dqn_snake.game import simulator
from dqn_snake.game.rules import BODY, GAME, PLAYING, WALL, WON
from dqn_snake.game.simulator import Purpose
from dqn_snake.runs.schedule import Moment, scaled_rules
from dqn_snake.runs.tally import Tally
from dqn_snake.runs.task import Task
from dqn_snake.settings import Settings

_ENDING = np.full(WON + 1, DIED, np.int8)
_ENDING[PLAYING], _ENDING[WON] = GOES_ON, FINISHED


class Worker:
    def __init__(
        self, settings: Settings, task: Task, learner: Learner, index: int, first: Moment, moves: int
    ) -> None:
        """`moves` is above 0 when a finished run is trained further, which needs new games."""
        self.settings, self.task, self.learner = settings, task, learner
        # Slots are dealt out in turn, so every worker has the whole range of epsilons.
        mine = slice(index, None, settings.threads)
        self.epsilon_factors = exploration.epsilon_factors(settings.games, settings.epsilon_spread)[mine]
        self.batch_size = len(range(settings.batch_size)[mine])
        slots = len(self.epsilon_factors)
        self.generator = np.random.default_rng([settings.seed, index, moves])
        self.replay = Replay(
            settings.replay_size // settings.games * slots,
            slots,
            learner.network.architecture.inputs,
            learner.network.architecture.actions,
            learner.dtype,
            settings.priority_exponent if settings.prioritized else None,
        )
        self.first_kinds = [scaled_rules(settings, scale) for scale in settings.first_board_scales]
        self.kinds = [scaled_rules(settings, scale) for scale in settings.board_scales]
        self.board = settings.rules.board
        # Fewer games than moves have been played, so numbers from here on are unused.
        self.next_number = 2 * moves * settings.threads + index
        self.crash_reward = settings.reward_death + settings.reward_move
        self.tally = Tally()
        self.games = np.zeros(slots, GAME)
        self.rewound = np.zeros(slots, np.bool_)
        self._start_games(np.arange(slots), first.grown)
        self.earlier = np.stack([self.games, self.games]) if settings.rewind else None
        self._observe()

    def play(self, now: Moment) -> None:
        """Make one move in every game, and remember it."""
        inputs, fatal = self.replay.newest_state()
        with torch.no_grad():
            network = self.learner.online
            outputs = network(inputs.to(self.learner.device))
            worth = network.worth(outputs).cpu().numpy()
        choice, random = exploration.explore(
            worth, fatal, now.epsilon * self.epsilon_factors, self.settings.value_noise, self.generator
        )
        rewards = self.task.step(self.games, choices.to_actions(self.task.observation, self.games, choice))
        outcome = self.games["outcome"].copy()
        x = {}
        if {"trace", "luck", "regret"} & set(self.settings.x):
            food, ar = outputs[0].numpy(), np.arange(len(choice))
            x = dict(ate=self.games["ate"], taken=food[choice, ar], value=food[np.where(fatal.T, -np.inf, worth).argmax(0), ar])
        if "cv" in self.settings.x:
            x["luck"] = self._luck(outcome, now)
        self.replay.add_move(choice, rewards, _ENDING[outcome], random, **x)
        (over,) = outcome.nonzero()
        if len(over):
            self._finish_games(over, outcome[over], rewards[over], now.grown)
        if self.earlier is not None:
            span = self.settings.x.get("span", 4)
            (ate,) = self.games["ate"].nonzero()
            turn, rest = np.divmod(self.games["score"][ate], span)
            due = ate[rest == 0]
            self.earlier[turn[rest == 0] % 2, due] = self.games[due]
        self._observe()

    def play_and_study(self, now: Moment) -> Lesson:
        self.play(now)
        entries = self.replay.draw(self.batch_size, self.generator)
        batch = self.replay.batch(entries, now.horizon, now.importance)
        lesson = self.learner.study(batch, self.crash_reward * self.settings.reward_scale)
        self.replay.report_errors(entries, lesson.errors)
        self.tally.add_loss(lesson.loss)
        return lesson

    def _observe(self) -> None:
        observation = self.task.observation
        inputs = observation.observe(self.games).reshape(len(self.games), -1)
        masked = self.settings.mask_fatal and choices.fatal_choices(observation, self.games)
        self.replay.add_state(inputs, masked)

    def _finish_games(
        self, slots: NDArray[np.int64], outcome: NDArray, rewards: NDArray[np.float32], grown: float
    ) -> None:
        games = self.games
        crashed = (outcome == WALL) | (outcome == BODY)
        if crashed.any():
            self.crash_reward = float(rewards[crashed].mean())  # a plugin's is known no other way
        on_board = (games["width"][slots] == self.board.width) & (games["height"][slots] == self.board.height)
        counted = slots[on_board & ~self.rewound[slots]]
        self.tally.add_games(games["score"][counted], games["moves"][counted], games["outcome"][counted])
        self.rewound[slots] = False
        if self.earlier is not None:
            again = self.generator.random(len(slots)) < self.settings.rewind
            back, slots = slots[again], slots[~again]
            games[back] = self.earlier[self.generator.integers(2, size=len(back)), back]
            games["stream"][back] = self.generator.integers(2**63, size=len(back))
            games["ate"][back] = 0
            self.rewound[back] = True
        self._start_games(slots, grown)

    def _start_games(self, slots: NDArray[np.int64], grown: float) -> None:
        """A slot keeps its place in the mix, so the mix counts moves and not games."""
        by_kind: dict = {}
        for slot in slots.tolist():
            kinds = self.kinds if (slot * 0.6180339887) % 1 < grown else self.first_kinds
            by_kind.setdefault(kinds[slot % len(kinds)], []).append(slot)
        stride = self.settings.threads
        for kind, chosen in by_kind.items():
            numbers = self.next_number + stride * np.arange(len(chosen))
            self.next_number += stride * len(chosen)
            simulator.restart(self.games, chosen, kind, self.settings.seed, numbers, Purpose.TRAINING)

    def _luck(self, outcome, now):
        m = self.settings.x["cv"]
        luck = np.zeros(len(outcome), np.float32)
        (ate,) = ((self.games["ate"] == 1) & (outcome == 0)).nonzero()
        if not len(ate):
            return luck
        sub = self.games[ate]
        rows = [self.task.observation.observe(sub)]
        for _ in range(m):
            sub["stream"] = self.generator.integers(2**63, size=len(sub))
            _refood(sub)
            rows.append(self.task.observation.observe(sub))
        net = self.learner.online
        with torch.no_grad():
            o = net(torch.from_numpy(np.concatenate(rows)).to(self.learner.dtype))
            v = o[0].gather(0, net.worth(o).max(0).indices[None]).numpy().reshape(m + 1, -1)
        luck[ate] = now.horizon.gamma * (v[0] - v.mean(0))
        return luck


from dqn_snake.game import rules
from dqn_snake.game.compiled import kernel


@kernel
def _refood(games):
    for i in range(len(games)):
        rules.place_food(games[i])
