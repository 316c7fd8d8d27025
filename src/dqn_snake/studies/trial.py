"""One run of a study, as a worker does it: train, and measure on the way."""

import time

from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.studies.jobs import Report
from dqn_snake.studies.measurement import measure
from dqn_snake.studies.results import CURVE_GAMES, FinishedRun, Measurement, RunResult
from dqn_snake.studies.spec import RunSpec, parts_in_use
from dqn_snake.training.limits import check_feasible
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

# Where the learning curve is measured, in fortieths of the run: closer where it climbs fastest.
_CURVE_POINTS = (1, 2, *range(4, 41, 4))


def run_trial(spec: RunSpec, report: Report) -> FinishedRun:
    started, settings = time.perf_counter(), spec.settings
    with spec.plugin.loaded() as plugin, torch_threads(1):
        task = task_for(settings, parts_in_use(plugin, settings))
        check_feasible(settings, task)
        trainer = Trainer(settings, task)

        def measured(games: int) -> Measurement:
            trainer.check_finite()
            discounting = trainer.schedule.at(trainer.moves).discounting
            return measure(trainer.agent(), task.step, discounting, games, spec.evaluation_seed)

        due = [settings.steps * point / _CURVE_POINTS[-1] for point in _CURVE_POINTS]
        curve = []
        for _ in trainer.rounds():
            report(min(trainer.moves / settings.steps, 1))
            if trainer.moves >= due[0]:
                curve.append(measured(min(CURVE_GAMES, settings.eval_games)))
                due = [moves for moves in due if moves > trainer.moves]
        final = measured(settings.eval_games)
    seconds = time.perf_counter() - started
    result = RunResult(curve=curve, final=final, seconds=seconds, release=spec.release)
    return FinishedRun(result, encode_model(trainer.agent()))
