"""The run folder: where each file lies, and who may write there."""

import csv
import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from dqn_snake.errors import UserError
from dqn_snake.files import PARTIAL, is_litter

Row = dict[str, float | None]
COLUMNS = (
    "moves",
    "seconds",
    "games",
    "mean_score",
    "win_rate",
    "mean_moves_to_win",
    "loss",
    "epsilon",
    "learning_rate",
)


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.config = self.path / "config.toml"
        self.metrics_file = self.path / "metrics.csv"
        self.curves = self.path / "curves.png"
        self.model = self.path / "model.safetensors"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.tensorboard = self.path / "tensorboard"
        self._snapshots = self.path / "snapshots"
        self._lock = self.path / "run.lock"

    @classmethod
    def new_under(cls, parent: Path, label: str) -> Self:
        """Make a folder that no other run has, even one that starts in the same second."""
        stem = f"{label}-{datetime.now():%Y%m%d-%H%M%S}"
        parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = parent / (stem if number == 1 else f"{stem}-{number}")
            try:
                path.mkdir()
            except FileExistsError:
                continue
            break
        return cls(path)

    def check_unused(self) -> None:
        if self.checkpoint.exists():
            raise UserError(
                f"{self.path} already holds a run. Choose another folder, or go on with: "
                f"dqn-snake train --resume {self.quoted}"
            )
        if self.path.exists() and not self.path.is_dir():
            raise UserError(f"{self.path} is a file; give a new or empty folder")
        # What a run leaves if it is killed before its first checkpoint does not count.
        ours = {self._lock.name, self.config.name + PARTIAL, self.checkpoint.name + PARTIAL}
        if any(path.name not in ours and not is_litter(path) for path in self.path.glob("*")):
            raise UserError(f"{self.path} holds other files; give a new or empty folder")

    def remove(self, whole: bool) -> None:
        """Take away the files of a run, and with `whole` the folder too if it then is empty."""
        files = (self.config, self.metrics_file, self.curves, self.model, self.checkpoint)
        for folder in (self._snapshots, self.tensorboard):
            shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            for file in (*files, self._lock):
                file.unlink(missing_ok=True)
            if whole:
                self.path.rmdir()

    @property
    def quoted(self) -> str:
        """The path as it can be typed in a shell."""
        text = str(self.path)
        return text if all(c.isalnum() or c in "-_./\\:" for c in text) else f'"{text}"'

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its process dies, so it is never stale."""
        try:
            held = FileLock(self._lock).acquire(timeout=0.5)  # `is_training` holds it for a moment
        except Timeout:
            raise UserError(f"another process is training in {self.path}") from None
        with held:
            yield

    def is_training(self) -> bool:
        if not self._lock.exists():
            return False
        try:
            with FileLock(self._lock, blocking=False):
                return False
        except Timeout:
            return True
        except OSError:  # a read-only folder
            return False

    def snapshot(self, moves: int) -> Path:
        return self._snapshots / f"{moves}.safetensors"

    def snapshots(self) -> list[tuple[int, Path]]:
        """Earlier models as (moves trained, file), oldest first."""
        files = self._snapshots.glob("*.safetensors")
        return sorted((int(path.stem), path) for path in files if path.stem.isdecimal())

    def metrics(self) -> list[Row]:
        if not self.metrics_file.exists():
            return []
        try:
            rows = csv.DictReader(self.metrics_file.read_text(encoding="utf-8-sig").splitlines())
            return [{key: float(row[key]) if row[key] else None for key in COLUMNS} for row in rows]
        except (ValueError, KeyError) as error:
            raise UserError(
                f"{self.metrics_file} is not as training wrote it ({error!r}). To write it again: "
                f"dqn-snake train --resume {self.quoted}"
            ) from None


def metrics_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
