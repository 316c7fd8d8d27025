"""Saves a run somewhere else, when its own folder can no longer be written."""

import shutil
import tempfile

from dqn_snake.dqn.model_file import encode_model
from dqn_snake.files import write_whole
from dqn_snake.settings import to_toml
from dqn_snake.training.checkpoint import History, encode_checkpoint
from dqn_snake.training.folder import RunFolder
from dqn_snake.training.trainer import Trainer


def rescue(trainer: Trainer, history: History) -> RunFolder | None:
    """A new temporary folder with the model, and the checkpoint if it fits. Or None."""
    folder = None
    try:
        folder = RunFolder(tempfile.mkdtemp(prefix="dqn-snake-rescued-"))
        write_whole(folder.model, encode_model(trainer.agent()))
        write_whole(folder.config, to_toml(trainer.settings, trainer.parent).encode())
        write_whole(folder.checkpoint, *encode_checkpoint(trainer, history))
    except OSError:
        if folder and not folder.model.exists():
            shutil.rmtree(folder.path, ignore_errors=True)
            return None
    return folder
