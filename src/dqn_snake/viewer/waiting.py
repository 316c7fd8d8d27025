"""Waits for a run that has only just been started, whose folder and weights come seconds later."""

import re
import time
from contextlib import suppress
from pathlib import Path

import psutil

from dqn_snake.errors import suggestion
from dqn_snake.evaluation.agents import BUILT_IN
from dqn_snake.files import is_litter
from dqn_snake.streams import tell
from dqn_snake.training.folder import RunFolder

# For a trainer that cannot be seen by its command line, such as a script or a notebook.
GRACE_SECONDS = 10.0
_SECONDS_BETWEEN_LOOKS = 0.25
_FILE_NAME = re.compile(r".*\.(jsonl?|safetensors|onnx|py(:.*)?)", re.IGNORECASE)


def wait_for_run(name: str) -> None:
    """Returns once there are weights, or no reason to expect any. The caller then finds out."""
    folder = RunFolder(name)
    if name in BUILT_IN or _FILE_NAME.fullmatch(name) or folder.path.is_file():
        return
    unused = not folder.path.exists() or all(map(is_litter, folder.path.iterdir()))
    grace = GRACE_SECONDS if unused and not suggestion(name, BUILT_IN) else 0
    deadline, told = time.monotonic() + grace, False
    while not folder.model.exists():
        if not (time.monotonic() < deadline or folder.is_training() or _is_starting(folder.path)):
            return
        if not told:
            tell(f"{name} has no weights yet. Waiting for a run to write them; Ctrl-C stops.")
            told = True
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _is_starting(path: Path) -> bool:
    """Is there a `train --out` for this folder? Its first start can compile for a minute."""
    for process in psutil.process_iter(["cmdline"]):
        words = [part for word in process.info["cmdline"] or () for part in word.split("=", 1)]
        if "train" in words and "--out" in words[:-1]:
            with suppress(psutil.Error, OSError):
                out = Path(process.cwd(), words[words.index("--out") + 1])
                if out.resolve() == path.resolve():
                    return True
    return False
