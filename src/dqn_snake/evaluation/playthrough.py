"""Plays a batch of evaluation games, each to its end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.records import GameRecord
from dqn_snake.game.rules import LETTERS, OUTCOMES, WON
from dqn_snake.game.simulator import Actions, Games

_LETTER_CODES = np.frombuffer(LETTERS.encode(), np.uint8)

Move = Callable[[Games], Actions]  # plays one move in every game, and says which
Report = Callable[[float], None]  # is told how many games are done, and may stop them by raising


@dataclass
class Played:
    """Results by game."""

    scores: NDArray[np.int64]
    moves: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    eaten_at: NDArray[np.int64]  # [game, score]: the move on which that score was reached
    records: list[GameRecord]


def play(
    move: Move,
    rules: Rules,
    seed: int,
    numbers: range,
    report: Report = lambda _: None,
    record_as: str | None = None,
) -> Played:
    """With `record_as`, an agent's name, each game's record is kept too."""
    games = simulator.new_games(rules, seed, numbers)
    count, top_score = len(games), rules.open_cells - rules.start_length
    live = np.arange(count)  # which game stands in each place of the batch
    scores, moves, outcomes = np.zeros((3, count), np.int64)
    eaten_at = np.zeros((count, top_score + 1), np.int64)
    foods = np.zeros((count, top_score + 1, 2), np.int8)
    foods[:, 0, 0], foods[:, 0, 1] = games["food_x"], games["food_y"]
    letters = bytearray()  # [move, game]
    starts = [] if record_as is None else simulator.to_positions(games)
    done = 0.0  # a game counts for its share of the foods, and in full once it ends

    while len(games):
        report(done)
        actions = move(games)
        (ate,) = games["ate"].nonzero()
        meal = live[ate], games["score"][ate]
        eaten_at[meal] = games["moves"][ate]
        done += len(ate) / top_score
        if starts:
            foods[*meal, 0], foods[*meal, 1] = games["food_x"][ate], games["food_y"][ate]
            row = np.zeros(count, np.uint8)
            row[live] = _LETTER_CODES[actions]
            letters += row.tobytes()
        for place in games["outcome"].nonzero()[0][::-1]:
            game, index = games[place], live[place]
            scores[index], moves[index], outcomes[index] = game[
                ["score", "moves", "outcome"]
            ].item()
            done += 1 - scores[index] / top_score
            games[place], live[place] = games[-1], live[-1]
            games, live = games[:-1], live[:-1]

    records = [
        GameRecord.played(
            start,
            agent=str(record_as),
            seed=seed,
            game=numbers[i],
            foods=list(map(tuple, foods[i, : scores[i] + (outcomes[i] != WON)].tolist())),
            moves=letters[i : moves[i] * count : count].decode(),
            score=int(scores[i]),
            outcome=OUTCOMES[outcomes[i]],
        )
        for i, start in enumerate(starts)
    ]
    return Played(scores, moves, outcomes, eaten_at, records)
