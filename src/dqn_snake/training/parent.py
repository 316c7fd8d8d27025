"""Starting a run from the weights of an earlier model, its parent."""

import hashlib
from collections.abc import Mapping
from typing import Any

from torch.nn.functional import pad

from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.dqn.architecture import LAYER_SETTINGS
from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.choices import choice_count
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.dqn.network import QNetwork
from dqn_snake.errors import UserError
from dqn_snake.observations import OBSERVATIONS, Observation
from dqn_snake.settings import Settings, resolve
from dqn_snake.settings.presets import QUICK_PRESET_OF, nearest_preset
from dqn_snake.training.task import Task

_LAYOUT = ("network", "hidden", "channels", "dueling", "noisy", "atoms")


def preset_for(parent: DQNAgent) -> str:
    """The preset that the parent was trained with, or the quick one of its kind."""
    preset = nearest_preset(parent.provenance.get("settings", {}))
    return QUICK_PRESET_OF.get(preset, preset)


def inherited_settings(
    parent: DQNAgent, preset: str | None, chosen: Mapping[str, Any]
) -> dict[str, Any]:
    """What the new run has unless the user chooses otherwise."""
    architecture, rules = parent.network.architecture, parent.rules
    inherited = {key: getattr(architecture, key) for key in LAYER_SETTINGS}
    inherited |= {"observation": parent.observation.name}
    inherited |= {"curriculum_share": 0.0, "first_risk_share": 1.0}  # it is no beginner
    if preset is not None:  # it keeps its inputs, fit or not, unless the parent's include them
        asked = OBSERVATIONS[resolve(preset).observation]
        if not _added_inputs(asked, parent.observation):
            inherited["observation"] = asked.name
    if not chosen.keys() & {"board", "level"}:
        inherited |= {"board": str(rules.board), "level": rules.level_spec, "wrap": rules.wrap}
    return inherited


def describe_parent(parent: DQNAgent) -> dict[str, Any]:
    return {
        "agent": parent.name,
        "sha256": hashlib.sha256(encode_model(parent)).hexdigest(),
        "moves_trained": parent.moves_trained,
        "core_seconds": parent.provenance.get("core_seconds"),
        "settings": parent.provenance.get("settings"),
        "track": parent.track,
        "parent": parent.provenance.get("parent"),
    }


def network_from(parent: DQNAgent, settings: Settings, task: Task) -> QNetwork:
    """The new run's network, with the parent's weights. What does not fit is named."""
    theirs, ours = parent.observation, task.observation
    added = _added_inputs(theirs, ours)
    if not added and (theirs.name, theirs.version) != (ours.name, ours.version):
        raise UserError(
            f"{parent.name} takes the inputs of {theirs.name} (version {theirs.version}), "
            f"and this run has {ours.name} (version {ours.version})"
        )
    network = new_network(settings, task.shape, choice_count(ours), task.make_trunk)
    weights, own = parent.network.state_dict(), network.state_dict()
    if added:  # new inputs, as those of regions2 over regions, begin with no effect
        first = [key for key in ("trunk.0.weight", "trunk.0.weight_sigma") if key in weights]
        weights |= {key: pad(weights[key], (0, added)) for key in first}
    misfits = [
        f"{key} is {_shape(weights.get(key))} there and {_shape(own.get(key))} here"
        for key in dict.fromkeys([*weights, *own])
        if _shape(weights.get(key)) != _shape(own.get(key))
    ]
    if misfits:
        raise UserError(
            f"the layers of {parent.name} do not fit this run: {misfits[0]}. "
            + _cause(parent, network)
        )
    network.load_state_dict(weights)
    return network


def _added_inputs(narrow: Observation, wide: Observation) -> int:
    """How many inputs the second has after all those of the first, if it begins with them."""
    known = len(narrow.input_names)
    extends = known and wide.input_names[:known] == narrow.input_names
    return len(wide.input_names) - known if extends else 0


def _shape(tensor: Any) -> str:
    return "absent" if tensor is None else "x".join(map(str, tensor.shape))


def _cause(parent: DQNAgent, network: QNetwork) -> str:
    theirs, ours = parent.network.architecture, network.architecture
    changed = [key for key in _LAYOUT if getattr(theirs, key) != getattr(ours, key)]
    if bool(theirs.risk_weight) != bool(ours.risk_weight):
        changed.append("risk_weight")
    if changed:
        return "It has " + ", ".join(f"{key} = {getattr(theirs, key)}" for key in changed)
    return (
        f"It takes {theirs.inputs} inputs on {parent.rules.board}, and this run has {ours.inputs}"
    )
