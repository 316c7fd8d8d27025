"""The training loop itself, with no files or display."""

import math
import copy
from collections.abc import Generator
from functools import partial

from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.learner import Learner
from dqn_snake.errors import UserError
from dqn_snake.runs.crew import Crew
from dqn_snake.runs.schedule import Schedule
from dqn_snake.runs.tally import Tally
from dqn_snake.runs.task import Task
from dqn_snake.runs.worker import Worker
from dqn_snake.settings import Settings


class Diverged(UserError):
    pass


class Trainer:
    def __init__(self, settings: Settings, task: Task, first_move: int = 0) -> None:
        self.settings, self.task = settings, task
        self.schedule = Schedule(settings, first_move)
        self.moves = first_move
        self.learner = Learner(settings, task.inputs, choice_count(task.observation))
        first = self.schedule.at(first_move)
        self.workers = [
            Worker(settings, task, self.learner, index, first, first_move)
            for index in range(settings.threads)
        ]

    @property
    def finished(self) -> bool:
        return self.moves >= self.settings.steps

    def rounds(self) -> Generator[None, None, None]:
        """Train to the end, pausing after each round: one move in every game, then one update.

        Threads meet at fixed points and their gradients are added in a fixed order, so a run repeats
        exactly. During a pause nothing is in flight, and the whole state can be saved.
        """
        with Crew(self.settings.threads) as crew:
            while not self.finished:
                now = self.schedule.at(self.moves)
                moves = self.moves + self.settings.games
                if moves - self.schedule.first_move < self.settings.learning_starts:
                    crew.map(partial(Worker.play, now=now), self.workers)
                else:
                    lessons = crew.map(partial(Worker.play_and_study, now=now), self.workers)
                    if not all(math.isfinite(lesson.loss) for lesson in lessons):
                        raise Diverged(f"training diverged at move {moves:,}: the loss is not finite")
                    self.learner.update(lessons, now.learning_rate, crew.map)
                self.moves = moves
                yield

    def check_finite(self) -> None:
        if not all(weight.isfinite().all() for weight in self.learner.network.parameters()):
            raise Diverged(f"training diverged at move {self.moves:,}: a weight is not finite")

    def agent(self, name: str = "dqn") -> DQNAgent:
        """A player with a copy of the present weights."""
        network = copy.deepcopy(self.learner.network).cpu().requires_grad_(False)
        return DQNAgent(network, self.task.observation, self.settings.rules, self.moves, name)

    def take_tally(self) -> Tally:
        total = Tally()
        for worker in self.workers:
            total, worker.tally = total + worker.tally, Tally()
        return total
