"""What the command line named: an agent, a run folder or a file of game records, and a game.

The page can choose among a subject's games and snapshots, but can never name a file.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dqn_snake.board import MAX_SEED, Rules
from dqn_snake.errors import UserError, check_range
from dqn_snake.evaluation.agents import BUILT_IN, load
from dqn_snake.game.policy import Agent
from dqn_snake.game.records import GameRecord, read_records
from dqn_snake.plugins.loading import PluginSource
from dqn_snake.training.folder import RunFolder
from dqn_snake.viewer.thoughts import has_network

RECORD_SUFFIXES = (".jsonl", ".json")


@dataclass(frozen=True)
class Deal:
    """The game that the user asked for. None leaves a choice to the agent."""

    board: object = None
    level: object = None
    wrap: bool | None = None
    seed: int = 0

    def champion(self) -> str:
        """The built-in network that suits this game."""
        rules = Rules.of(self.board, level=self.level, wrap=bool(self.wrap))
        unusual = rules.level or rules.wrap or any(side % 2 for side in rules.board)
        return "champion-any" if unusual else "champion"

    def rules_for(self, agents: Sequence[Agent]) -> Rules:
        """One kind of game for all. Built-in and untrained agents follow the user's networks."""
        check_range("seed", self.seed, 0, MAX_SEED)
        trained = [agent for agent in agents if has_network(agent) and agent.name not in BUILT_IN]
        leaders = trained or agents[:1]
        kinds = {agent.rules_on(self.board, self.level, self.wrap): agent for agent in leaders}
        if len(kinds) > 1:
            each = "; ".join(f"{agent.name} plays {kind}" for kind, agent in kinds.items())
            raise UserError(
                f"agents side by side play one game, but {each}. "
                "Choose a board, a level and wrap for all of them"
            )
        (rules,) = kinds
        for agent in agents:
            agent.check(rules)
        return rules


@dataclass(frozen=True)
class Records:
    name: str
    games: Sequence[GameRecord]

    @classmethod
    def read(cls, path: Path) -> Self:
        if not (games := list(read_records(path))):
            raise UserError(f"{path} holds no games")
        return cls(path.name, games)

    def check(self, deal: Deal) -> None:
        if deal != Deal():
            raise UserError(
                "a game record has its own board, level, wrap and seed: leave those options out"
            )


class Player:
    """An agent that never changes."""

    def __init__(self, agent: Agent) -> None:
        self.name = agent.name
        self._agent = agent

    def check(self, deal: Deal) -> None:
        deal.rules_for([self._agent])

    def agent(self) -> Agent:
        """The latest weights."""
        return self._agent

    def snapshot(self, moves: int) -> Agent | None:
        """The weights after this many moves of training, or None if they are no longer there."""
        raise UserError(f"{self.name} has no snapshot after {moves:,} moves")


class Run(Player):
    """A run folder, whose weights may be replaced at any time."""

    def __init__(self, folder: RunFolder, plugin: PluginSource) -> None:
        self.folder = folder
        self.edition = 0  # how often the latest weights have changed
        self._plugin = plugin
        self._stamp = stamp(folder.model)
        super().__init__(load(folder.path, plugin))

    def agent(self) -> Agent:
        if (now := stamp(self.folder.model)) != self._stamp:
            try:
                self._agent = load(self.folder.path, self._plugin)
            except (UserError, OSError):
                return self._agent  # caught while it was being replaced: the last weights play on
            self._stamp, self.edition = now, self.edition + 1
        return self._agent

    def snapshot(self, moves: int) -> Agent | None:
        path = dict(self.folder.snapshots()).get(moves)
        return load(path, self._plugin) if path else None


def stamp(path: Path) -> str | None:
    """Text that changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_mtime_ns}.{status.st_ino}"


def open_subject(name: str | Path, plugin: PluginSource = None) -> Player | Records:
    path = Path(name).expanduser()
    if path.is_dir() and name not in BUILT_IN:
        return Run(RunFolder(path), plugin)
    if path.suffix.lower() in RECORD_SUFFIXES:
        return Records.read(path)
    return Player(load(name, plugin))
