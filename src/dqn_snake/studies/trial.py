"""One run of a study, as a worker does it: train, and measure on the way."""

import time

from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.studies.measurement import measure
from dqn_snake.studies.orders import Order
from dqn_snake.studies.results import CURVE_GAMES, Measurement, RunResult, Trained
from dqn_snake.training.limits import check_feasible
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

# Where the learning curve is measured, in fortieths of the run: closer where it climbs fastest.
_CURVE_POINTS = (1, 2, *range(4, 41, 4))


def run_trial(order: Order) -> Trained:
    started, settings = time.perf_counter(), order.settings
    with order.loaded_plugin() as plugin, torch_threads(1):
        task = task_for(settings, plugin)
        check_feasible(settings, task)
        trainer = Trainer(settings, task)

        def measured(games: int) -> Measurement:
            trainer.check_finite()
            discounting = trainer.schedule.at(trainer.moves).discounting
            return measure(trainer.agent(), task.step, discounting, games, order.evaluation_seed)

        due = [settings.steps * point / _CURVE_POINTS[-1] for point in _CURVE_POINTS]
        curve = []
        for _ in trainer.rounds():
            if trainer.moves >= due[0]:
                curve.append(measured(min(CURVE_GAMES, settings.eval_games)))
                due = [moves for moves in due if moves > trainer.moves]
        final = measured(settings.eval_games)
    result = RunResult(curve=curve, final=final, seconds=time.perf_counter() - started)
    return Trained(result, encode_model(trainer.agent(), {"settings": settings.model_dump()}))
