"""`compare`: from what the user asks for to a finished study."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dqn_snake.errors import UserError
from dqn_snake.plugins.loading import Plugin, PluginSource, gather, load_plugin
from dqn_snake.streams import tell
from dqn_snake.studies.folder import StudyFolder
from dqn_snake.studies.plan import Changes, Plan, make_plan
from dqn_snake.studies.running import run_study
from dqn_snake.studies.spec import pack, parts_in_use
from dqn_snake.studies.study import Study
from dqn_snake.training.task import plugin_settings, task_for

DEFAULT_SEEDS = 5

Variations = Mapping[str, Iterable[Any]] | Sequence[tuple[str, Iterable[Any]]]


def compare(
    preset: str | None = None,
    out: str | Path | None = None,
    *,
    vary: Variations = (),
    one_at_a_time: bool = False,
    variants: Sequence[Changes] = (),
    seeds: int | None = None,
    eval_seed: int | None = None,
    plugin: PluginSource = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **settings: Any,
) -> Study:
    """Train variants of a preset (`classic` by default) on several seeds, and report on them.

    `vary` gives each setting's values to try, such as `{"gamma": [0.9, 0.99]}`, and each of
    `variants` is one more set of changes. `settings` hold in every variant; `reward`, `observe`,
    `network` and `loss` may be functions. The folder is `out`, or a new one under runs/. If it
    holds a study, the runs that it lacks are trained. A failed run is counted in `Study.failed`.
    """
    source, fixed = gather(plugin, settings)
    additions = load_plugin(source)
    folder = StudyFolder.new_under(Path("runs")) if out is None else StudyFolder(out)
    stored = folder.manifest()
    described = fixed or vary or variants or one_at_a_time or (preset, eval_seed) != (None, None)
    if stored and not described:
        plan = stored.plan
    else:
        plan = make_plan(
            "classic" if preset is None else preset,
            fixed,
            _listed(vary),
            one_at_a_time=one_at_a_time,
            extra=variants,
            evaluation_seed=eval_seed or 0,
            defaults=plugin_settings(additions),
        )
    plan = plan.model_copy(update={"plugin_digest": additions.digest})
    _check_plugin(plan, additions)
    if seeds is None:
        seeds = stored.seeds if stored else DEFAULT_SEEDS
    for note in dict.fromkeys(variant.rules.unfillable for variant in plan.variants):
        if note:
            tell(note)
    try:
        return run_study(
            plan,
            folder,
            seeds,
            pack(source),
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    except KeyboardInterrupt:
        raise KeyboardInterrupt(
            f"Interrupted. The finished runs are kept in {folder.path}, and a study that is given "
            "that folder goes on from them."
        ) from None


def _listed(vary: Variations) -> list[tuple[str, list[Any]]]:
    pairs = list(vary.items() if isinstance(vary, Mapping) else vary)
    for pair in pairs:
        values = pair[1] if isinstance(pair, tuple) and len(pair) == 2 else None
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise UserError(
                f"vary gives each setting a list, such as {{'gamma': [0.9, 0.99]}}, not {vary!r}"
            )
    return [(key, list(values)) for key, values in pairs]


def _check_plugin(plan: Plan, plugin: Plugin) -> None:
    """What would fail every run is refused at once."""
    for key in plugin_settings(plugin):
        if all(getattr(variant.settings, key) != "plugin" for variant in plan.variants):
            raise UserError(f"{plugin.name} has its own {key}, which no variant of this study uses")
    for variant in plan.variants:
        task_for(variant.settings, parts_in_use(plugin, variant.settings))
