"""Recorded games as arrays, for imitation and offline learning."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from dqn_snake.board import Board
from dqn_snake.envs.inputs import PluginSource, as_plugin, choose_observation, for_four_actions
from dqn_snake.envs.rewards import choose_step
from dqn_snake.errors import UserError
from dqn_snake.game.playback import PLAYED, Playback, rig_food
from dqn_snake.game.records import GameRecord, read_records
from dqn_snake.game.rewards import RewardedStep
from dqn_snake.game.rules import GAME, TURNS
from dqn_snake.game.simulator import Games, fatal_moves
from dqn_snake.observations import Observation

# Games are cut into stretches that play side by side, so one long game is as quick as many short.
_STRETCH_MOVES, _STRETCHES_AT_ONCE = 256, 256
_BYTES_BESIDE_INPUTS = 32  # for each move


@dataclass(eq=False, repr=False)
class Transitions:
    """One entry for each move, game after game, as the environment would have given them."""

    observations: NDArray[np.float32]  # [move, input], before the move
    action_masks: NDArray[np.bool_]  # [move, action]: True unless it is an avoidable crash
    actions: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]  # True on each game's last move
    games: NDArray[np.int64]  # the place of the move's record among the records, from 0
    final_observations: NDArray[np.float32]  # [game, input], after the last move
    input_names: tuple[str, ...]

    @cached_property
    def next_observations(self) -> NDArray[np.float32]:
        """[move, input], after the move. Built on first use, since it doubles the memory."""
        _check_memory(self.observations.nbytes, "next_observations")
        following = np.roll(self.observations, -1, axis=0)
        following[self.terminated] = self.final_observations
        return following

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        games, inputs = self.final_observations.shape
        return f"<Transitions: {len(self):,} moves of {games:,} games, {inputs:,} inputs each>"


def transitions(
    records: str | os.PathLike[str] | GameRecord | Iterable[GameRecord],
    observation: str | None = None,
    plugin: PluginSource = None,
    rewards: Mapping[str, float] | None = None,
    relative_actions: bool = False,
) -> Transitions:
    """Every move of some records, or of a file of them. The options are the environment's."""
    loaded = as_plugin(plugin)
    seen, step = choose_observation(observation, loaded), choose_step(rewards, loaded)
    seen = seen if relative_actions else for_four_actions(seen)
    listed = _listed(records)
    result = _allocate(listed, seen, 3 if relative_actions else 4)
    played = np.empty(len(result), PLAYED)
    for games, first_rows, lengths in _stretches(listed, played):
        _play(games, first_rows, lengths, played, seen, step, result)
    return result


def _listed(records: Any) -> list[GameRecord]:
    if isinstance(records, str | os.PathLike):
        records = read_records(os.fspath(records))
    elif isinstance(records, GameRecord) or not isinstance(records, Iterable):
        records = [records]
    listed = list(records)
    if not all(isinstance(record, GameRecord) for record in listed):
        raise UserError("give a file of game records, or records from read_records")
    if not listed:
        raise UserError("there are no game records to turn into transitions")
    return listed


def _allocate(records: list[GameRecord], observation: Observation, choices: int) -> Transitions:
    boards = sorted({(record.width, record.height) for record in records})
    shapes = {observation.shape(board): board for board in map(Board.parse, boards)}
    if len(shapes) > 1:
        raise UserError(
            f"the {observation.name} observation has the board's size, so keep to one board; "
            f"these records have {' and '.join(map(str, shapes.values()))}"
        )
    [(inputs,)] = shapes
    lengths = [len(record.moves) for record in records]
    moves = sum(lengths)
    needed = (moves + len(records)) * (4 * inputs + _BYTES_BESIDE_INPUTS)
    _check_memory(needed, f"{moves:,} moves of {inputs:,} inputs")
    terminated = np.zeros(moves, np.bool_)
    terminated[np.cumsum(lengths) - 1] = True
    return Transitions(
        observations=np.empty((moves, inputs), np.float32),
        action_masks=np.empty((moves, choices), np.bool_),
        actions=np.empty(moves, np.int64),
        rewards=np.empty(moves, np.float32),
        terminated=terminated,
        games=np.repeat(np.arange(len(records)), lengths),
        final_observations=np.empty((len(records), inputs), np.float32),
        input_names=observation.input_names,
    )


def _check_memory(needed: int, what: str) -> None:
    free = psutil.virtual_memory().available
    if needed > free:
        raise UserError(
            f"{what} would take {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            "free. Pass fewer records at a time, such as itertools.islice(read_records(path), 100)"
        )


def _stretches(
    records: list[GameRecord], played: NDArray
) -> Iterator[tuple[Games, NDArray[np.int64], NDArray[np.int64]]]:
    """Batches of stretches: each one's start, first row and moves. Fills in their `played`."""
    games = np.zeros(_STRETCHES_AT_ONCE, GAME)
    as_bytes = games.view(np.uint8).reshape(len(games), -1)  # far quicker to copy than records
    first_rows, lengths = np.zeros((2, len(games)), np.int64)
    row = count = 0
    for record in records:
        playback = Playback(record)
        for move in range(0, len(record.moves), _STRETCH_MOVES):
            as_bytes[count] = playback.games.view(np.uint8)
            playback.advance(_STRETCH_MOVES)
            stretch = playback.played[move : move + _STRETCH_MOVES]
            played[row : row + len(stretch)] = stretch
            first_rows[count], lengths[count] = row, len(stretch)
            row, count = row + len(stretch), count + 1
            if count == len(games):
                yield games, first_rows, lengths
                count = 0
        playback.check_ending()
    if count:
        yield games[:count], first_rows[:count], lengths[:count]


def _play(
    games: Games,
    first_rows: NDArray[np.int64],
    lengths: NDArray[np.int64],
    played: NDArray,
    observation: Observation,
    step: RewardedStep,
    result: Transitions,
) -> None:
    order = np.argsort(-lengths, kind="stable")  # so that those still playing are a slice
    games, first_rows, lengths = games[order], first_rows[order], lengths[order]
    relative = result.action_masks.shape[1] == 3
    for move in range(lengths[0]):
        playing = games[: np.count_nonzero(lengths > move)]
        rows = first_rows[: len(playing)] + move
        actions = played["direction"][rows].astype(np.int64)
        turns = (TURNS[playing["heading"]] == actions[:, None]).argmax(axis=1)
        result.actions[rows] = turns if relative else actions
        result.observations[rows] = observation.observe(playing)
        result.action_masks[rows] = ~fatal_moves(playing, relative)
        rig_food(playing, actions, played[rows])
        result.rewards[rows] = step(playing, actions)
    last_rows = first_rows + lengths - 1
    ended = result.terminated[last_rows]
    result.final_observations[result.games[last_rows[ended]]] = observation.observe(games)[ended]
