"""From the name of an agent to the agent."""

import re
from contextlib import suppress
from pathlib import Path

from dqn_snake.errors import UserError, suggestion
from dqn_snake.game.policy import Agent
from dqn_snake.game.random_agent import RandomAgent
from dqn_snake.plugins.loading import PluginSource, load_plugin
from dqn_snake.plugins.user_policy import load_policy
from dqn_snake.solvers import SOLVERS
from dqn_snake.training.curves import Curves
from dqn_snake.training.folder import RunFolder

_MODEL_FILES = Path(__file__).parents[1].glob("*.safetensors")
MODELS = dict(sorted((file.stem, file) for file in _MODEL_FILES))
CHAMPION = MODELS["champion"]
BUILT_IN = (*MODELS, *SOLVERS, "random")


def load(agent: str | Path, plugin: PluginSource = None) -> Agent:
    """A built-in agent by name, a run folder, a model file, or `file.py:name`.

    `plugin` is the file, or the functions, that a model's own observation or network needs. A
    built-in name wins over a folder of that name, which can be given as `./name`.
    """
    name = str(agent)
    if isinstance(agent, str):
        if agent == "random":
            return RandomAgent()
        if agent in SOLVERS:
            return SOLVERS[agent]()
    if re.search(r"\.py(:[^:/\\]*)?$", name, re.IGNORECASE):
        return load_policy(name)
    path = MODELS[agent] if isinstance(agent, str) and agent in MODELS else Path(agent).expanduser()
    folder = RunFolder(path) if path.is_dir() else None
    if folder:
        path = folder.model
        if not path.exists():
            raise UserError(f"{name} has no {path.name}, so it is not a run folder")
    elif not path.exists():
        raise UserError(
            f"there is no agent {name!r}. Give a run folder, a model file, FILE.py:NAME or one of "
            f"{', '.join(BUILT_IN)}.{suggestion(name, BUILT_IN)}"
        )
    from dqn_snake.dqn.model_file import load_model  # the other agents need no PyTorch

    player = load_model(path, load_plugin(plugin), name)
    if folder:
        with suppress(UserError):  # playing needs no metrics, so edited ones are no reason to stop
            player.curves = Curves(folder.metrics(), str(player.rules))
    return player
