"""Keeps a run's folder up to date as it trains."""

import errno
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from dqn_snake.dqn.hardware import describe_hardware
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.files import FileInUse, replacing, write_whole
from dqn_snake.settings import read_toml, to_toml, validated
from dqn_snake.streams import tell
from dqn_snake.training.checkpoint import History, encode_checkpoint
from dqn_snake.training.curves import curves_png
from dqn_snake.training.folder import Row, RunFolder, metrics_csv
from dqn_snake.training.trainer import Trainer

ROWS = 100  # of metrics, at even shares of a schedule
SNAPSHOT_ROWS = (2, 10, 25, 45, 70, ROWS)
CHECKPOINT_SECONDS = 50.0
MODEL_SECONDS = 5.0
_LAST_TRIES, _SECONDS_BETWEEN_TRIES = 10, 0.2


class Recorder:
    """Every file is replaced whole, so none is ever torn.

    Windows refuses to replace a file that Excel or a viewer has open. Such a file is skipped and
    catches up at its next turn, since each write holds all that came before.
    """

    def __init__(self, folder: RunFolder, trainer: Trainer, history: History) -> None:
        self.folder, self.trainer, self.history = folder, trainer, history
        self._clock = self._checkpoint_time = self._model_time = time.monotonic()
        self._core_clock, self._rows_due = time.process_time(), self._share_done()
        self._disk = ThreadPoolExecutor(1)
        self._landing: Future[None] | None = None  # a checkpoint on its way to the disk
        self._board: Any = None  # TensorBoard's writer
        self.kept_progress = trainer.moves > 0  # whether the folder has weights worth keeping

    def begin(self) -> None:
        """The checkpoint goes before the settings, which alone would lose a parent's weights."""
        folder, trainer = self.folder, self.trainer
        for moves, path in folder.snapshots():
            if moves > trainer.moves:  # of training that was lost, and is now done anew
                with suppress(PermissionError):
                    path.unlink()
        going_further = trainer.moves == trainer.schedule.first_move > 0
        if going_further and not folder.snapshot(trainer.moves).exists():
            self.keep_snapshot()  # the finished run's model must outlive what follows
        if new := not folder.config.exists() and not trainer.finished:
            write_whole(folder.checkpoint, *encode_checkpoint(trainer, self.history))
        if not folder.config.exists() or validated(read_toml(folder.config)) != trainer.settings:
            write_whole(folder.config, to_toml(trainer.settings, trainer.parent).encode())
        if new:
            self._write_derived_files()
        elif not trainer.finished:
            self.save()
        if trainer.settings.tensorboard:
            from torch.utils.tensorboard import SummaryWriter

            self._board = SummaryWriter(str(folder.tensorboard), purge_step=trainer.moves + 1)

    def after_round(self) -> Row | None:
        """Write whatever is due. Returns the new row of metrics, if there is one."""
        now = time.monotonic()
        self.history.seconds += now - self._clock
        self._clock, before, self._core_clock = now, self._core_clock, time.process_time()
        if self.history.core_seconds is not None:
            self.history.core_seconds += self._core_clock - before
        row = self._add_row() if self._share_done() > self._rows_due else None
        if now - self._model_time >= MODEL_SECONDS:
            self._model_time, self.kept_progress = now, True
            self._write(self.folder.model, self._model())
        if now - self._checkpoint_time >= CHECKPOINT_SECONDS:
            self._checkpoint_time, self.kept_progress = now, True
            self.save_in_passing()
        return row

    def save_in_passing(self) -> None:
        """A checkpoint that reaches the disk while training goes on: that wait is most of it."""
        self._await_landing()
        self.trainer.check_finite()
        with suppress(FileInUse), ExitStack() as unfinished:
            file = unfinished.enter_context(replacing(self.folder.checkpoint))
            file.writelines(encode_checkpoint(self.trainer, self.history))
            self._landing = self._disk.submit(unfinished.pop_all().close)
        self._write_derived_files()

    def save(self, last: bool = False) -> None:
        """The checkpoint goes first, since the other files can all be made again from it."""
        self._await_landing()
        self.trainer.check_finite()
        folder, tries = self.folder, _LAST_TRIES if last else 1
        pieces = encode_checkpoint(self.trainer, self.history)
        saved = self._write(folder.checkpoint, *pieces, tries=tries)
        stale = self._write_derived_files(tries)
        if not last:
            return
        if not saved:
            stale.insert(0, folder.checkpoint)
        if stale:
            message = (
                f"{', '.join(map(str, stale))} could not be replaced and is out of date. Close the "
                f"program that has it open, then run: dqn-snake train --resume {folder.quoted}"
            )
            if folder.model in stale:  # or the user would go on to judge an older agent
                raise FileInUse(errno.EACCES, "it is open in another program", str(folder.model))
            tell(message)

    def close(self) -> None:
        self._disk.shutdown()
        if self._board:
            self._board.close()

    def _await_landing(self) -> None:
        landing, self._landing = self._landing, None
        if landing:
            with suppress(FileInUse):
                landing.result()

    def _write_derived_files(self, tries: int = 1) -> list[Path]:
        """Returns those that could not be replaced."""
        folder, rows = self.folder, self.history.rows
        files = {folder.model: self._model(), folder.metrics_file: metrics_csv(rows)}
        if rows:
            files[folder.curves] = curves_png(rows, str(self.trainer.settings.rules))
        return [path for path, data in files.items() if not self._write(path, data, tries=tries)]

    def _share_done(self) -> int:
        first, total = self.trainer.schedule.first_move, self.trainer.settings.steps
        return min((self.trainer.moves - first) * ROWS // (total - first), ROWS)

    def _add_row(self) -> Row:
        trainer = self.trainer
        now = trainer.schedule.at(trainer.moves)
        row: Row = {"moves": trainer.moves, "seconds": round(self.history.seconds, 2)}
        row |= trainer.take_stats().means()
        row |= {"epsilon": now.epsilon, "learning_rate": now.learning_rate}
        self.history.rows.append(row)
        self._write(self.folder.metrics_file, metrics_csv(self.history.rows))
        for column, value in row.items():
            if self._board and value is not None and column != "moves":
                self._board.add_scalar(column, value, trainer.moves)
        before, self._rows_due = self._rows_due, self._share_done()
        if any(before < mark <= self._rows_due for mark in SNAPSHOT_ROWS):
            self.keep_snapshot()
        return row

    def keep_snapshot(self) -> None:
        path = self.folder.snapshot(self.trainer.moves)
        path.parent.mkdir(exist_ok=True)
        self._write(path, self._model())

    def _model(self) -> bytes:
        self.trainer.check_finite()
        hardware = describe_hardware(self.trainer.device, self.trainer.learner.online.precision)
        cost = {"hardware": hardware, "core_seconds": self.history.core_seconds}
        return encode_model(self.trainer.agent(), cost)

    @staticmethod
    def _write(path: Path, *pieces: bytes | memoryview, tries: int = 1) -> bool:
        for attempt in range(tries):
            time.sleep(_SECONDS_BETWEEN_TRIES if attempt else 0)
            try:
                write_whole(path, *pieces)
            except FileInUse:
                continue
            return True
        return False
