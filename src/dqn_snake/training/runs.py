"""Starting and resuming runs."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.errors import UserError
from dqn_snake.files import write_whole
from dqn_snake.plugins.loading import load_plugin
from dqn_snake.progress import Progress
from dqn_snake.settings import Settings, read_toml, resolve, to_toml, validated
from dqn_snake.training.checkpoint import Checkpoint, History
from dqn_snake.training.folder import Row, RunFolder
from dqn_snake.training.interrupts import deferred_interrupts
from dqn_snake.training.limits import check_feasible
from dqn_snake.training.recorder import Recorder
from dqn_snake.training.task import plugin_settings, task_for
from dqn_snake.training.trainer import Diverged, Trainer

# These may be edited in a run's config.toml. Any other change would make it another run.
_MAY_CHANGE = {"steps", "threads", "device", "eval_games", "tensorboard"}


class Run(NamedTuple):
    folder: RunFolder
    settings: Settings
    agent: DQNAgent


def train(
    preset: str = "default",
    out: str | Path | None = None,
    *,
    plugin: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> DQNAgent:
    """Train an agent, with `settings` over the preset's, and return it.

    The run folder is `out`, or a new one under runs/. The agent's name is that folder.
    """
    return start(preset, settings, out, plugin, progress).agent


def start(
    preset: str,
    chosen: dict[str, Any],
    out: str | Path | None = None,
    plugin: str | Path | None = None,
    progress: bool = True,
) -> Run:
    additions = load_plugin(plugin)
    settings = resolve(preset, chosen, plugin_settings(additions))
    task = task_for(settings, additions)
    check_feasible(settings, task)
    if out is not None:
        RunFolder(out).check_unused()
    trainer = Trainer(settings, task)
    folder = RunFolder.new_under(Path("runs"), preset) if out is None else RunFolder(out)
    folder.path.mkdir(parents=True, exist_ok=True)
    with folder.locked():
        folder.check_unused()  # another process may have been quicker
        return _run(folder, trainer, History(), progress)


def resume(
    path: str | Path,
    steps: int | None = None,
    plugin: str | Path | None = None,
    progress: bool = True,
) -> Run:
    """Go on from a run's last checkpoint. `steps` is a new total."""
    folder = RunFolder(path)
    if not folder.config.is_file():
        raise UserError(f"{folder.path} has no {folder.config.name}, so it is not a run folder")
    wanted = validated(read_toml(folder.config) | ({} if steps is None else {"steps": steps}))
    task = task_for(wanted, load_plugin(plugin))
    check_feasible(wanted, task)
    with folder.locked():
        if not folder.checkpoint.exists():
            if folder.model.exists():
                raise UserError(f"{folder.checkpoint} is missing, so the run cannot go on")
            return _run(folder, Trainer(wanted, task), History(), progress)  # killed at its start
        checkpoint = Checkpoint.read(folder.checkpoint)
        _check_same_run(folder, checkpoint, wanted)
        trainer, history = checkpoint.restore(wanted, task), checkpoint.history
        del checkpoint  # a second copy of the replay buffer
        return _run(folder, trainer, history, progress)


def _check_same_run(folder: RunFolder, checkpoint: Checkpoint, wanted: Settings) -> None:
    for key, stored in checkpoint.settings:
        if key not in _MAY_CHANGE and getattr(wanted, key) != stored:
            raise UserError(
                f"{folder.config} has {key} = {getattr(wanted, key)!r}, but the run was trained "
                f"with {stored!r}. Put that back, or start a new run with --config"
            )
    if wanted.steps != checkpoint.settings.steps and wanted.steps <= checkpoint.moves:
        raise UserError(
            f"steps is a new total, so it must be more than the {checkpoint.moves:,} moves made"
        )


def _run(folder: RunFolder, trainer: Trainer, history: History, shown: bool) -> Run:
    settings = trainer.settings
    go_on = f"dqn-snake train --resume {folder.quoted}"
    if "plugin" in (settings.observation, settings.reward):
        go_on += " --plugin FILE.py"
    if shown and not trainer.finished:
        print(f"Training to {settings.steps:,} moves in {folder.path}", file=sys.stderr)
    try:
        with deferred_interrupts() as interrupted:
            if not folder.config.exists() or validated(read_toml(folder.config)) != settings:
                write_whole(folder.config, to_toml(settings).encode())
            with closing(Recorder(folder, trainer, history)) as recorder:
                going_further = trainer.moves == trainer.schedule.first_move > 0
                if going_further and not folder.snapshot(trainer.moves).exists():
                    recorder.keep_snapshot()  # the finished run's model must outlive what follows
                if not trainer.finished:
                    recorder.save()
                with (
                    Progress("Training", settings.steps, trainer.moves, shown) as progress,
                    closing(trainer.rounds()) as rounds,
                ):
                    for _ in rounds:
                        if (row := recorder.after_round()) and row["games"]:
                            progress.describe(_summary(row))
                        if interrupted.is_set():
                            break
                        progress.reach(trainer.moves)
                recorder.save(last=True)
    except Diverged as error:
        raise Diverged(
            f"{error}. The last good checkpoint is kept in {folder.path}. "
            "Start again with a lower learning_rate or reward_scale"
        ) from None
    except OSError as error:
        raise UserError(f"{error}. The last checkpoint is kept; go on with: {go_on}") from error
    if not trainer.finished:
        raise KeyboardInterrupt(f"Saved at move {trainer.moves:,}. Go on with: {go_on}")
    return Run(folder, settings, trainer.agent(str(folder.path)))


def _summary(row: Row) -> str:
    return f"score {row['mean_score']:.1f}, wins {row['win_rate']:.0%}"
