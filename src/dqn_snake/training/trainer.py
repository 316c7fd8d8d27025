"""The training loop itself, with no files or display."""

import copy
import math
from collections.abc import Callable, Generator
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.learner import Learner, Lesson
from dqn_snake.dqn.replay import Batch, Replay
from dqn_snake.errors import UserError
from dqn_snake.settings import Settings
from dqn_snake.training.actor import Actor
from dqn_snake.training.schedule import Hyperparameters, Schedule
from dqn_snake.training.tally import Tally
from dqn_snake.training.task import Task
from dqn_snake.training.threads import Job, helper_thread, without_subnormals

Drawn = tuple[NDArray[np.int64], Batch]  # the replay buffer's entries, and the batch made of them


class Diverged(UserError):
    pass


class Trainer:
    def __init__(self, settings: Settings, task: Task, first_move: int = 0) -> None:
        self.settings, self.task = settings, task
        self.schedule = Schedule(settings, first_move)
        self.moves = first_move
        actions = choice_count(task.observation)
        self.learner = Learner(settings, task.inputs, actions)
        exponent = settings.priority_exponent if settings.prioritized else None
        self.replay = Replay(
            settings.replay_size, settings.games, task.inputs, actions, self.learner.dtype, exponent
        )
        now = self.schedule.at(first_move)
        self.actor = Actor(settings, task, self.learner, self.replay, now, first_move)

    @property
    def finished(self) -> bool:
        return self.moves >= self.settings.steps

    def rounds(self) -> Generator[None, None, None]:
        """Train to the end, pausing after each round: some moves in every game, and one update.

        Jobs that run side by side never touch what the other writes, so a run repeats exactly.
        During a pause nothing is in flight, and the whole state can be saved.
        """
        with helper_thread(self.settings.threads) as hand_over:
            drawn = self._draw()
            while not self.finished:
                now = self.schedule.at(self.moves)
                self.moves += self.settings.round_moves
                if drawn is None:
                    drawn = hand_over(partial(self._play, now))()
                else:
                    drawn = self._play_and_learn(drawn, now, hand_over)
                yield

    def _play_and_learn(
        self, drawn: Drawn, now: Hyperparameters, hand_over: Callable[[Job], Job]
    ) -> Drawn | None:
        settings, learner, (entries, batch) = self.settings, self.learner, drawn
        crash_value = self.actor.crash_reward * settings.reward_scale
        next_q = None
        if settings.threads == 2 and learner.dtype == torch.float32 and settings.device == "cpu":
            # Here learning is the slower side, so the helper takes the target network's pass.
            next_q = hand_over(partial(learner.target, batch.next_inputs))
        # With priorities, the next batch has to wait for this one's errors.
        played = hand_over(partial(self.actor.play if settings.prioritized else self._play, now))
        lesson = without_subnormals(partial(self._learn, batch, now, crash_value, next_q))
        following: Drawn | None = played()
        learner.publish()
        self.actor.tally.add_loss(lesson.loss)
        if settings.prioritized:
            self.replay.report_errors(entries, lesson.errors, settings.moves_per_update)
            return self._draw()
        return following

    def _play(self, now: Hyperparameters) -> Drawn | None:
        self.actor.play(now)
        return self._draw()

    def _learn(
        self, batch: Batch, now: Hyperparameters, crash_value: float, next_q: Job | None
    ) -> Lesson:
        lesson = self.learner.study(batch, crash_value, next_q)
        if not math.isfinite(lesson.loss):
            raise Diverged(f"training diverged at move {self.moves:,}: the loss is not finite")
        self.learner.step(lesson, now.learning_rate)
        return lesson

    def _draw(self) -> Drawn | None:
        """The next round's batch, once learning has begun. Drawing it again gives the same."""
        settings = self.settings
        stored = self.moves - self.schedule.first_move
        if self.finished or stored < max(settings.learning_starts, 1):
            return None
        now = self.schedule.at(self.moves)
        entries = self.replay.draw(
            settings.batch_size, np.random.default_rng([settings.seed, self.moves, 1])
        )
        return entries, self.replay.batch(entries, now.discounting, now.importance)

    def check_finite(self) -> None:
        if not all(weight.isfinite().all() for weight in self.learner.network.parameters()):
            raise Diverged(f"training diverged at move {self.moves:,}: a weight is not finite")

    def agent(self, name: str = "dqn") -> DQNAgent:
        """A player with a copy of the present weights."""
        network = copy.deepcopy(self.learner.network).cpu().requires_grad_(False)
        return DQNAgent(network, self.task.observation, self.settings.rules, self.moves, name)

    def take_tally(self) -> Tally:
        tally, self.actor.tally = self.actor.tally, Tally()
        return tally
