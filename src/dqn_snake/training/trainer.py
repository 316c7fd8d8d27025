"""The training loop itself, with no files or display."""

import copy
import math
from collections.abc import Generator
from functools import partial
from typing import Any

import numpy as np
import torch

from dqn_snake.crew import Crew
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.hardware import (
    checked_device,
    keep_freed_memory,
    plain_torch,
    prepare_thread,
    seeded,
    torch_threads,
    training_dtype,
    without_subnormals,
)
from dqn_snake.dqn.learner import Learner, Update
from dqn_snake.dqn.network import QNetwork, copy_weights
from dqn_snake.dqn.noisy import clear_noise
from dqn_snake.dqn.replay import Batch, Replay
from dqn_snake.errors import UserError
from dqn_snake.settings import Settings
from dqn_snake.state import State
from dqn_snake.training.actor import Actor
from dqn_snake.training.episode_stats import EpisodeStats
from dqn_snake.training.schedule import Hyperparameters, Schedule
from dqn_snake.training.task import Task


class Diverged(UserError):
    pass


class Trainer:
    @plain_torch()
    def __init__(
        self, settings: Settings, task: Task, first_move: int = 0, network: QNetwork | None = None
    ) -> None:
        """`first_move` is above 0 when a finished run is trained further."""
        self.settings, self.task, self.moves = settings, task, first_move
        self.schedule = Schedule(settings, first_move)
        self.parent: dict[str, Any] | None = None  # the model whose weights the run began with
        self.device, actions = checked_device(settings.device), choice_count(task.observation)
        network = network or new_network(settings, task.shape, actions, task.make_trunk)
        network.to(self.device).precision = training_dtype(settings.precision, self.device)
        self.crew = Crew()
        self.learner = Learner(network, settings, task.loss, self.crew)
        self.replay = Replay(
            settings.replay_size,
            settings.games,
            task.shape,
            network.precision,
            masked_actions=actions if settings.mask_fatal else 0,
            priority_exponent=settings.priority_exponent if settings.prioritized else None,
            device=self.device,
            crew=self.crew,
        )
        self.actor = Actor(settings, task, _frozen(network), self.replay, self.schedule, self.crew)

    @property
    def finished(self) -> bool:
        return self.moves >= self.settings.steps

    def rounds(self) -> Generator[None, None, None]:
        """Train to the end, pausing after each round: some moves in every game, and one update.

        The actor plays with its own copy of the weights while the learner changes the original,
        so a run repeats exactly on any number of threads. During a pause nothing is in flight,
        and the whole state can be saved.
        """
        settings, crew, prepare = self.settings, self.crew, partial(prepare_thread, self.device)
        keep_freed_memory()
        with plain_torch(), torch_threads(1), crew.working(settings.thread_count, prepare):
            batch = self._sample()
            while not self.finished:
                now = self.schedule.at(self.moves)
                self.moves += settings.round_moves
                for network in (self.learner.online, self.actor.network):
                    network.weigh_risk(now.risk_weight)
                with without_subnormals():
                    update, next_batch = crew.side_by_side(
                        partial(self._learn, batch, now), partial(self._play, now)
                    )
                if batch and update:
                    copy_weights(self.learner.online, self.actor.network)
                    self.actor.stats.add_loss(update.loss)
                    if update.errors is not None:
                        self.replay.report_errors(batch, update.errors, settings.moves_per_update)
                batch = self._sample() if settings.prioritized else next_batch
                yield

    def _play(self, now: Hyperparameters) -> Batch | None:
        """Also draws the next batch, unless that has to wait for this round's errors."""
        self.actor.play(now)
        return None if self.settings.prioritized else self._sample()

    def _learn(self, batch: Batch | None, now: Hyperparameters) -> Update | None:
        if batch is None:
            return None
        with seeded(hash((self.settings.seed, self.moves))):  # for noise and dropout
            update = self.learner.update(batch, now.learning_rate)
        if not math.isfinite(update.loss):
            raise Diverged(f"training diverged at move {self.moves:,}: the loss is not finite")
        return update

    def _sample(self) -> Batch | None:
        """The next round's batch, once learning has begun. Drawing it again gives the same."""
        settings = self.settings
        stored = self.moves - self.schedule.first_move
        if self.finished or stored < max(settings.learning_starts, 1):
            return None
        now = self.schedule.at(self.moves)
        generator = np.random.default_rng([settings.seed, self.moves, 1])
        batch = self.replay.sample(settings.batch_size, now.discounting, generator, now.importance)
        return batch._replace(crash_reward=self.actor.crash_reward * settings.reward_scale)

    def check_finite(self) -> None:
        if not all(weight.isfinite().all() for weight in self.learner.online.parameters()):
            raise Diverged(f"training diverged at move {self.moves:,}: a weight is not finite")

    def agent(self, name: str = "dqn") -> DQNAgent:
        """A player with a copy of the present weights, as wary of risk as training now is."""
        network = _frozen(self.actor.network).cpu()
        network.precision = torch.float32
        network.weigh_risk(self.schedule.at(self.moves).risk_weight)
        provenance = {"settings": self.settings.model_dump(), "parent": self.parent}
        observation = self.task.observation
        return DQNAgent(network, observation, self.settings.rules, self.moves, name, provenance)

    def take_stats(self) -> EpisodeStats:
        stats, self.actor.stats = self.actor.stats, EpisodeStats()
        return stats

    def get_state(self) -> State:
        """A finished run keeps no games or replay, which are nearly all of the size."""
        state = {"learner": self.learner.get_state()}
        if not self.finished:
            state |= {"actor": self.actor.get_state(), "replay": self.replay.get_state()}
        return state

    @plain_torch()
    def set_state(self, state: State) -> None:
        self.learner.set_state(state["learner"])
        copy_weights(self.learner.online, self.actor.network)
        if "actor" in state:
            self.actor.set_state(state["actor"])
            self.replay.set_state(state["replay"])


def _frozen(network: QNetwork) -> QNetwork:
    clear_noise(network)
    return copy.deepcopy(network).eval().requires_grad_(False)
