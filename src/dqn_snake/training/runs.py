"""Starting and resuming runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.errors import UserError
from dqn_snake.plugins.loading import Plugin, PluginSource, gather, load_plugin
from dqn_snake.settings import Settings, read_toml, resolve, validated
from dqn_snake.training import parent as parents
from dqn_snake.training.checkpoint import Checkpoint, History
from dqn_snake.training.folder import RunFolder
from dqn_snake.training.limits import check_feasible
from dqn_snake.training.session import Callback, Run, Session
from dqn_snake.training.task import plugin_settings, task_for
from dqn_snake.training.trainer import Trainer

# These may differ when a run is resumed. Any other change would make it another run.
MAY_CHANGE = ("steps", "threads", "device", "eval_games", "tensorboard")


def train(
    preset: str | None = None,
    out: str | Path | None = None,
    *,
    plugin: PluginSource = None,
    init: str | Path | DQNAgent | None = None,
    resume: str | Path | None = None,
    callback: Callback | None = None,
    progress: bool = True,
    **settings: Any,
) -> DQNAgent:
    """Train an agent, with `settings` over the preset's (`default` if none), and return it.

    The run folder is `out`, or a new one under runs/. The agent's name is that folder.
    `init` is a model whose weights the run begins with; `resume` is a run folder to go on with.
    `callback` gets each row of metrics, and stops the run by returning True.
    `reward`, `observe`, `network` and `loss` may be functions, as in a plugin.
    """
    if callback is not None and not callable(callback):
        raise UserError(f"callback must be a function of one row of metrics, not {callback!r}")
    plugin, settings = gather(plugin, settings)
    if resume is None:
        return start(preset, [settings], out, plugin, progress, init, callback).agent
    for name, value in {"preset": preset, "out": out, "init": init}.items():
        if value is not None:
            raise UserError(f"resume keeps the run's settings and folder, so it takes no {name}")
    return go_on(resume, settings, plugin, progress, callback).agent


def start(
    preset: str | None,
    layers: list[dict[str, Any]],
    out: str | Path | None = None,
    plugin: PluginSource = None,
    progress: bool = True,
    init: str | Path | DQNAgent | None = None,
    callback: Callback | None = None,
) -> Run:
    """`layers` are the user's settings, of which the later win."""
    additions = load_plugin(plugin)
    layers = [*layers, plugin_settings(additions)]
    parent = None if init is None else _load_parent(init, plugin)
    if parent:
        chosen = {key: value for layer in layers for key, value in layer.items()}
        inherited = parents.inherited_settings(parent, preset, chosen)
        preset, layers = preset or parents.preset_for(parent), [inherited, *layers]
    preset = preset or "default"
    settings = resolve(preset, *layers)
    task = task_for(settings, additions)
    check_feasible(settings, task)
    if out is not None:
        RunFolder(out).check_unused()
    network = parents.network_from(parent, settings, task) if parent else None
    trainer = Trainer(settings, task, network=network)
    trainer.parent = parents.describe_parent(parent) if parent else None

    folder = RunFolder.new_under(Path("runs"), preset) if out is None else RunFolder(out)
    made = out is None or not folder.path.exists()
    folder.path.mkdir(parents=True, exist_ok=True)
    session = Session(folder, trainer, History(), progress, callback)
    try:
        with folder.locked():
            folder.check_unused()  # another process may have been quicker
            return session.run()
    finally:
        if session.never_began:
            folder.remove(whole=made)


def go_on(
    path: str | Path,
    changes: Mapping[str, Any] | None = None,
    plugin: PluginSource = None,
    progress: bool = True,
    callback: Callback | None = None,
) -> Run:
    """Resume from a run's last checkpoint. `steps`, among the `changes`, is a new total."""
    folder, changes = RunFolder(path), dict(changes or {})
    for key in sorted(changes.keys() - MAY_CHANGE):
        raise UserError(
            f"a resumed run keeps its {key}; only {', '.join(MAY_CHANGE)} may change. "
            "To go on from its weights with other settings, start a new run with --init"
        )
    if not (folder.config.is_file() or folder.checkpoint.is_file()):
        raise UserError(f"{folder.path} has no {folder.config.name}, so it is not a run folder")
    additions = load_plugin(plugin)
    with folder.locked():
        trainer, history = _restore(folder, changes, additions)
        return Session(folder, trainer, history, progress, callback).run()


def _restore(folder: RunFolder, changes: dict[str, Any], plugin: Plugin) -> tuple[Trainer, History]:
    # A run that was killed at its start may have only one of these two files.
    checkpoint = Checkpoint.read(folder.checkpoint) if folder.checkpoint.exists() else None
    if checkpoint is None and folder.model.exists():
        raise UserError(f"{folder.checkpoint} is missing, so the run cannot go on")
    if checkpoint and not folder.config.exists():
        wanted = validated(checkpoint.settings.model_dump() | changes)
    else:
        wanted = validated(read_toml(folder.config) | changes)
    task = task_for(wanted, plugin)
    check_feasible(wanted, task)
    if checkpoint is None:
        return Trainer(wanted, task), History()
    _check_same_run(folder, checkpoint, wanted)
    return checkpoint.restore(wanted, task), checkpoint.history


def _check_same_run(folder: RunFolder, checkpoint: Checkpoint, wanted: Settings) -> None:
    for key, stored in checkpoint.settings:
        if key not in MAY_CHANGE and getattr(wanted, key) != stored:
            raise UserError(
                f"{folder.config} has {key} = {getattr(wanted, key)!r}, but the run was trained "
                f"with {stored!r}. Put that back, or start a new run with --config"
            )
    if wanted.steps == checkpoint.settings.steps:
        return
    if wanted.steps <= checkpoint.moves:
        raise UserError(
            f"steps is a new total, so it must be more than the {checkpoint.moves:,} moves made"
        )
    refill = wanted.moves_before_learning
    begun = checkpoint.moves if checkpoint.finished else checkpoint.first_move
    if wanted.steps <= begun + refill:
        raise UserError(
            f"nothing would be learned: a finished run first spends {refill:,} moves on filling "
            f"its replay buffer again, so steps must be more than {begun + refill:,}"
        )


def _load_parent(init: str | Path | DQNAgent, plugin: PluginSource) -> DQNAgent:
    from dqn_snake.evaluation.agents import load  # it knows the built-in names

    parent = load(init, plugin) if isinstance(init, str | Path) else init
    if not isinstance(parent, DQNAgent):
        name = getattr(parent, "name", parent)
        raise UserError(f"{name} has no weights to start from. Give a run folder or a model")
    return parent
