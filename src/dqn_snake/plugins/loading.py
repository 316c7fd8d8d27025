"""A plugin: a Python file, or a dict, that defines any of these.

def reward(move):    # a snapshot.Move; returns one number for each game
def observe(games):  # a snapshot.Snapshot; returns one row of numbers for each game
def network(shape):  # returns a torch.nn.Module from observations of that shape to rows of features
def loss(q, y):      # tensors; returns one loss for each move
INPUT_NAMES = [...]  # optional: a name for each number of `observe`
VERSION = 1          # optional; raise it when the meaning of the inputs changes
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dqn_snake.errors import UserError, check_range, suggestion
from dqn_snake.game.rewards import RewardedStep
from dqn_snake.observations.base import Observation
from dqn_snake.plugins.fingerprint import fingerprint
from dqn_snake.plugins.game_parts import UserStep, user_observation
from dqn_snake.plugins.user_code import UserFunction, import_file

PluginSource = str | Path | Mapping[str, Any] | None
_FUNCTIONS = ("reward", "observe", "network", "loss")
_NAMES = (*_FUNCTIONS, "INPUT_NAMES", "VERSION")


@dataclass(frozen=True)
class Plugin:
    name: str = ""  # for messages
    observation: Observation | None = None
    step: RewardedStep | None = None
    network: UserFunction | None = None
    loss: UserFunction | None = None
    digest: str | None = None  # changes when its code does


def load_plugin(source: PluginSource) -> Plugin:
    """None gives a plugin that changes nothing."""
    if source is None:
        return Plugin()
    if isinstance(source, Mapping):
        for key in sorted(map(str, source.keys() - _NAMES)):
            raise UserError(f"a plugin has no {key!r}.{suggestion(key, _NAMES)}")
        return _from_names("the plugin", source, fingerprint(source))
    if not isinstance(source, str | Path):
        raise UserError(
            f'a plugin is a file, or a dict such as {{"reward": function}}, not {source!r}'
        )
    module = import_file(source)
    file = Path(str(module.__file__))
    return _from_names(file.name, vars(module), hashlib.sha256(file.read_bytes()).hexdigest())


def gather(
    plugin: PluginSource, settings: Mapping[str, Any]
) -> tuple[PluginSource, dict[str, Any]]:
    """Takes functions that were given as settings, such as `reward=f`, into the plugin."""
    given = {key for key in (*_FUNCTIONS, "observation") if callable(settings.get(key))}
    if not given:
        return plugin, dict(settings)
    if isinstance(plugin, str | Path):
        raise UserError(f"give {min(given)} in the plugin's file, or leave out plugin=")
    functions = {"observe" if key == "observation" else key: settings[key] for key in given}
    return {**(plugin or {}), **functions}, {k: v for k, v in settings.items() if k not in given}


def _from_names(name: str, names: Mapping[str, Any], digest: str) -> Plugin:
    functions = {}
    for key in _FUNCTIONS:
        if (function := names.get(key)) is not None:
            if not callable(function):
                raise UserError(f"{key} in {name} must be a function, not {function!r}")
            functions[key] = UserFunction(function, key)
    if not functions:
        raise UserError(
            f"{name} defines none of reward(move), observe(games), network(shape) and loss(q, y)"
        )
    observation = None
    if "observe" in functions:
        version = names.get("VERSION", 1)
        check_range(f"VERSION in {name}", version, 0, 2**31 - 1)
        input_names = _input_names(name, names.get("INPUT_NAMES", ()))
        observation = user_observation(functions["observe"], int(version), input_names)
    step = UserStep(functions["reward"]) if "reward" in functions else None
    return Plugin(name, observation, step, functions.get("network"), functions.get("loss"), digest)


def _input_names(plugin: str, names: object) -> tuple[str, ...]:
    texts = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    if not (isinstance(names, list | tuple) and texts and len(set(names)) == len(names)):
        raise UserError(f"INPUT_NAMES in {plugin} must be a list of different strings")
    return tuple(names)
