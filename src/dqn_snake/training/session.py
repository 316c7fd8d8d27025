"""One sitting of a run: train, keep the folder up to date, and save however it ends."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.errors import UserError
from dqn_snake.files import explain
from dqn_snake.progress import Progress, in_notebook
from dqn_snake.settings import Settings
from dqn_snake.streams import tell
from dqn_snake.training.checkpoint import History
from dqn_snake.training.curves import Curves
from dqn_snake.training.folder import Row, RunFolder
from dqn_snake.training.interrupts import deferred_interrupts
from dqn_snake.training.recorder import Recorder
from dqn_snake.training.rescue import rescue
from dqn_snake.training.trainer import Diverged, Trainer

Callback = Callable[[Row], object]


class Run(NamedTuple):
    folder: RunFolder
    settings: Settings
    agent: DQNAgent


@dataclass
class Session:
    folder: RunFolder
    trainer: Trainer
    history: History
    shown: bool = True
    callback: Callback | None = None
    never_began: bool = False  # a plugin failed before any trained weights were kept

    def run(self) -> Run:
        trainer, settings = self.trainer, self.trainer.settings
        if self.shown and not trainer.finished:
            if not in_notebook():  # where it would look like an error
                tell(f"Training to {settings.steps:,} moves in {self.folder.path}")
            if settings.rules.unfillable:
                tell(settings.rules.unfillable)
        try:
            with (
                deferred_interrupts() as interrupted,
                closing(Recorder(self.folder, trainer, self.history)) as recorder,
            ):
                self._train(recorder, interrupted)
        except Diverged as error:
            raise Diverged(
                f"{error}. The last good checkpoint is kept in {self.folder.path}. "
                "Start again with a lower learning_rate or reward_scale"
            ) from None
        if interrupted.is_set() and not trainer.finished:
            raise KeyboardInterrupt(
                f"Saved at move {trainer.moves:,}. Go on with: {self._go_on(self.folder)}"
            )
        agent = trainer.agent(str(self.folder.path))
        agent.curves = Curves(self.history.rows, str(settings.rules))
        return Run(self.folder, settings, agent)

    def _train(self, recorder: Recorder, interrupted: Event) -> None:
        trainer, raised = self.trainer, None
        try:
            recorder.begin()
            with (
                Progress("Training", trainer.settings.steps, trainer.moves, self.shown) as progress,
                closing(trainer.rounds()) as rounds,
            ):
                for _ in rounds:
                    row, stop = recorder.after_round(), False
                    if row and row["games"]:
                        progress.describe(_summary(row))
                    if row and self.callback:
                        try:
                            stop = bool(self.callback(dict(row)))
                        except BaseException as error:  # it is the caller's, after the run is saved
                            stop, raised = True, error
                    if stop or interrupted.is_set():
                        break
                    progress.reach(trainer.moves)
            recorder.save(last=True)
        except OSError as error:
            raise UserError(f"{explain(error)}. {self._salvage()}") from error
        except UserError as error:
            self.never_began = not (recorder.kept_progress or isinstance(error, Diverged))
            raise
        if raised:
            raise raised

    def _salvage(self) -> str:
        trainer = self.trainer
        saved = rescue(trainer, self.history) if trainer.learner.updates else None
        if saved and saved.checkpoint.exists():
            return (
                f"The run is saved at move {trainer.moves:,} in the temporary folder {saved.path}. "
                f"Move it somewhere safe, or go on with: {self._go_on(saved)}"
            )
        weights = f"The latest weights are in {saved.model}. " if saved else ""
        if not self.folder.checkpoint.exists():
            return f"{weights}No checkpoint could be written"
        return f"{weights}The last checkpoint is kept; go on with: {self._go_on(self.folder)}"

    def _go_on(self, folder: RunFolder) -> str:
        with_plugin = self.trainer.task.plugin_digest is not None
        if in_notebook():
            functions = ", and the same plugin or functions" if with_plugin else ""
            return f"dqn_snake.train(resume={str(folder.path)!r}){functions}"
        return f"dqn-snake train --resume {folder.quoted}{' --plugin FILE.py' * with_plugin}"


def _summary(row: Row) -> str:
    return f"score {row['mean_score']:.1f}, wins {row['win_rate']:.0%}"
