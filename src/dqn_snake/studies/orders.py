"""What a worker is sent: all that one run needs, so that it needs no shared disk."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from dqn_snake.errors import UserError
from dqn_snake.plugins.loading import Plugin, load_plugin
from dqn_snake.settings import Settings
from dqn_snake.studies.results import Trained


@dataclass(frozen=True)
class PluginFile:
    """The file that the user named with --plugin, as it was when the command began."""

    path: str
    name: str
    source: bytes

    @classmethod
    def read(cls, path: str | Path) -> Self:
        file = Path(path).expanduser().resolve()
        return cls(str(file), file.name, file.read_bytes())

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()


@dataclass(frozen=True)
class Order:
    variant: int  # its place in the plan
    settings: Settings
    evaluation_seed: int
    plugin: PluginFile | None
    release: str

    @contextmanager
    def loaded_plugin(self) -> Iterator[Plugin]:
        if self.plugin is None:
            yield Plugin()
            return
        original = Path(self.plugin.path)
        if original.is_file() and original.read_bytes() == self.plugin.source:
            yield load_plugin(original)  # where it can import the files beside it
            return
        with TemporaryDirectory() as folder:
            copy = Path(folder, self.plugin.name)
            copy.write_bytes(self.plugin.source)
            yield load_plugin(copy)


def installed_release() -> str:
    return version("dqn-snake")


def fulfil(order: Order) -> Trained:
    if order.release != (here := installed_release()):
        raise UserError(f"the worker has DQN-Snake {here}, and this command has {order.release}")
    # Here, so that neither the command nor a Dask scheduler has to load PyTorch.
    from dqn_snake.studies.trial import run_trial

    return run_trial(order)
