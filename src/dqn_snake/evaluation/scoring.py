"""Scores an agent on numbered games, which are the same for every agent."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO

from dqn_snake.board import MAX_SEED, Board, Rules
from dqn_snake.cores import usable_cores
from dqn_snake.errors import UserError, check_range
from dqn_snake.evaluation.agents import load
from dqn_snake.evaluation.batches import play_in_turn, play_on_threads, split
from dqn_snake.evaluation.common_rules import common_rules
from dqn_snake.evaluation.playthrough import Played, Report, play
from dqn_snake.evaluation.results import Evaluation
from dqn_snake.file_kinds import check_replaceable
from dqn_snake.files import replacing
from dqn_snake.game import simulator
from dqn_snake.game.policy import Agent, Policy
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.plugins.loading import PluginSource
from dqn_snake.plugins.user_policy import as_agent
from dqn_snake.progress import Progress
from dqn_snake.settings.definition import MAX_EVALUATION_GAMES
from dqn_snake.streams import tell

_MOST_THREADS = 64


def default_games(board: Board) -> int:
    """1,000, or fewer on a board above 16x16, where a game's cost grows with cells squared."""
    return max(2, min(1000, round(1000 * (256 / board.cells) ** 2)))


def evaluate(
    agent: Policy | str | Path,
    board: str | tuple[int, int] | int | None = None,
    games: int | None = None,
    seed: int = 0,
    *,
    level: str | Path | None = None,
    wrap: bool | None = None,
    start_length: int | None = None,
    hunger_limit: int | None = None,
    record: str | Path | BinaryIO | None = None,
    lost_only: bool = False,
    force: bool = False,
    plugin: PluginSource = None,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """Play games 0 to `games` - 1 of `seed`, each to its end.

    Where no rule is given, a trained agent plays as it was trained, and others the usual 16x16.
    `record` is a file for the records of the games, or with `lost_only` of those not won. It
    replaces a file of another kind only with `force`.
    """
    player = load(agent, plugin) if isinstance(agent, str | Path) else as_agent(agent)
    rules = common_rules([player], board, level, wrap, start_length, hunger_limit)
    if lost_only and not record:
        raise UserError("lost_only chooses the games to record, so it needs record")
    if rules.unfillable and progress:
        tell(rules.unfillable)
    with ExitStack() as stack:
        if isinstance(record, str | Path):
            path = Path(record).expanduser()
            check_replaceable(path, "records", force)
            record = stack.enter_context(replacing(path))
        return score(player, rules, games, seed, record, lost_only, threads, progress)


def score(
    agent: Agent,
    rules: Rules,
    games: int | None,
    seed: int,
    record: BinaryIO | None = None,
    lost_only: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> Evaluation:
    """`evaluate`, under rules that the agent is known to play."""
    games = default_games(rules.board) if games is None else games
    threads = min(usable_cores(), _MOST_THREADS) if threads is None else threads
    check_range("games", games, 1, MAX_EVALUATION_GAMES)
    check_range("seed", seed, 0, MAX_SEED)
    check_range("threads", threads, 1, _MOST_THREADS)
    evaluation = Evaluation(agent.name, rules, int(seed))

    def move(batch: Games) -> Actions:
        actions = agent.choose(batch)
        simulator.step(batch, actions)
        return actions

    def play_batch(numbers: range, report: Report) -> Played:
        with agent.playing():
            return play(move, rules, int(seed), numbers, report, agent.name if record else None)

    parts = split(int(games), rules.board)
    with Progress(f"Evaluating {agent.name}", games, shown=progress) as bar:
        batches = (
            play_on_threads(play_batch, parts, bar.reach, threads)
            if agent.thread_safe
            else play_in_turn(play_batch, parts, bar.reach)  # the user's code, on the user's thread
        )
        with closing(batches):
            for played in batches:
                evaluation.add(played)
                if record:
                    kept = (r for r in played.records if not (lost_only and r.outcome == "won"))
                    record.writelines(game.to_line() for game in kept)
    return evaluation
