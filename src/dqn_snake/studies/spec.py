"""What a worker is sent: all that one run needs, so that it needs no shared disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle

from dqn_snake.errors import UserError
from dqn_snake.plugins.loading import Plugin, PluginSource, load_plugin
from dqn_snake.settings import Settings
from dqn_snake.studies.jobs import Report
from dqn_snake.studies.results import FinishedRun


@dataclass(frozen=True)
class PluginFile:
    """The file that the user named, as it was when the study was started."""

    path: str
    name: str
    source: bytes

    @contextmanager
    def loaded(self) -> Iterator[Plugin]:
        original = Path(self.path)
        if original.is_file() and original.read_bytes() == self.source:
            yield load_plugin(original)  # where it can import the files beside it
            return
        with TemporaryDirectory() as folder:
            copy = Path(folder, self.name)
            copy.write_bytes(self.source)
            yield load_plugin(copy)


@dataclass(frozen=True)
class PluginFunctions:
    """Functions from a notebook or a script, with the values that they use; or no plugin."""

    pickled: bytes

    @contextmanager
    def loaded(self) -> Iterator[Plugin]:
        yield load_plugin(cloudpickle.loads(self.pickled))


def pack(source: PluginSource) -> PluginFile | PluginFunctions:
    if isinstance(source, str | Path):
        file = Path(source).expanduser().resolve()
        return PluginFile(str(file), file.name, file.read_bytes())
    try:
        return PluginFunctions(cloudpickle.dumps(source))
    except Exception as error:
        raise UserError(
            f"your functions cannot be sent to the processes that train: {error}. "
            "Make that object inside the function, or put the functions in a plugin file"
        ) from error


def parts_in_use(plugin: Plugin, settings: Settings) -> Plugin:
    """The plugin without the parts for which this variant has a built-in choice."""
    return replace(
        plugin,
        observation=plugin.observation if settings.observation == "plugin" else None,
        step=plugin.step if settings.reward == "plugin" else None,
        network=plugin.network if settings.network == "plugin" else None,
        loss=plugin.loss if settings.loss == "plugin" else None,
    )


@dataclass(frozen=True)
class RunSpec:
    variant: int  # its place in the plan
    settings: Settings
    evaluation_seed: int
    plugin: PluginFile | PluginFunctions
    release: str


def installed_release() -> str:
    return version("dqn-snake")


def execute(spec: RunSpec, report: Report) -> FinishedRun:
    if spec.release != (here := installed_release()):
        raise UserError(f"the worker has DQN-Snake {here}, and this command has {spec.release}")
    # Here, so that a Dask scheduler does not have to load PyTorch.
    from dqn_snake.studies.trial import run_trial

    return run_trial(spec, report)
