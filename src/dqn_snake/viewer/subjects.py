"""What the command line named: an agent, a run folder or a file of game records.

The page can choose among a subject's games and snapshots, but can never name a file.
"""

import sys
import time
from pathlib import Path

from dqn_snake.board import MAX_SEED
from dqn_snake.errors import UserError, check_range
from dqn_snake.evaluation.agents import BUILT_IN, load
from dqn_snake.game.policy import Agent
from dqn_snake.game.records import read_records
from dqn_snake.training.folder import RunFolder

RECORD_SUFFIXES = (".jsonl", ".json")


class Records:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.games = list(read_records(path))
        if not self.games:
            raise UserError(f"{path} holds no games")

    def check(self, board: str | None, seed: int) -> None:
        if board or seed:
            raise UserError("a game record has its own board and seed: leave those options out")


class Player:
    """An agent that never changes."""

    def __init__(self, agent: Agent) -> None:
        self.name = agent.name
        self._agent = agent

    def check(self, board: str | None, seed: int) -> None:
        check_range("seed", seed, 0, MAX_SEED)
        self._agent.rules_on(board)

    def agent(self, snapshot: int | None = None) -> Agent:
        """The latest weights, or the snapshot taken after this many moves of training."""
        if snapshot is not None:
            raise UserError(f"{self.name} has no snapshot after {snapshot:,} moves")
        return self._agent


class Run(Player):
    """A run folder, whose weights may be replaced at any time."""

    def __init__(self, folder: RunFolder, plugin: str | None) -> None:
        self.folder = folder
        self._plugin = plugin
        self._wait_for_weights()
        self._stamp = self._model_stamp()
        super().__init__(load(folder.path, plugin))

    def agent(self, snapshot: int | None = None) -> Agent:
        if snapshot is None:
            self._refresh()
        elif path := dict(self.folder.snapshots()).get(snapshot):
            return load(path, self._plugin)
        return super().agent(snapshot)

    def _refresh(self) -> None:
        stamp = self._model_stamp()
        if stamp != self._stamp:
            try:
                self._agent, self._stamp = load(self.folder.path, self._plugin), stamp
            except (UserError, OSError):
                return  # caught while it was being replaced: the last weights play on

    def _model_stamp(self) -> tuple[int, int] | None:
        try:
            status = self.folder.model.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ino

    def _wait_for_weights(self) -> None:
        if self.folder.model.exists() or not self.folder.is_training():
            return
        print("Waiting for the run's first weights...", file=sys.stderr)
        while not self.folder.model.exists() and self.folder.is_training():
            time.sleep(0.25)


def open_subject(name: str, plugin: str | None = None) -> Player | Records:
    path = Path(name).expanduser()
    if path.is_dir() and name not in BUILT_IN:
        return Run(RunFolder(path), plugin)
    if path.suffix.lower() in RECORD_SUFFIXES:
        return Records(path)
    return Player(load(name, plugin))
