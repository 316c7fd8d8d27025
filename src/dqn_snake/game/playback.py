"""Plays a record's moves with the record's foods, and refuses one that breaks the rules."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dqn_snake.board import MAX_SIDE
from dqn_snake.errors import UserError
from dqn_snake.game import rules, simulator
from dqn_snake.game.compiled import inline, kernel
from dqn_snake.game.rules import LETTERS, OUTCOMES, PLAYING, Game
from dqn_snake.game.simulator import Actions, Games

if TYPE_CHECKING:
    from dqn_snake.game.records import GameRecord

# What each move did: the way that the head really went, and where the food lay afterwards.
PLAYED = np.dtype([("direction", np.int8), ("food_x", np.int8), ("food_y", np.int8)])
_ACTION_OF_LETTER = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))
_FAIR, _BAD_FOOD, _OVERRUN = range(3)
_FOULS = {
    _BAD_FOOD: "its next food is missing or not on a free cell",
    _OVERRUN: "its moves go on after the end",
}


class Playback:
    """`games` is a batch of one that changes in place, and `played` fills up as it does."""

    def __init__(self, record: "GameRecord") -> None:
        self._record = record
        codes = record.moves.encode().translate(_ACTION_OF_LETTER)
        self._actions = np.frombuffer(codes, np.uint8).astype(np.int64)
        foods = np.array(record.foods, object).reshape(-1, 2)  # a file may hold any number
        self._foods = foods.clip(-1, MAX_SIDE).astype(np.int64)
        self.games = simulator.new_games(record.rules, 0, [0])
        self.played = np.zeros(len(record.moves), PLAYED)
        self.advance(0)

    def advance(self, moves: int) -> None:
        """Make this many more moves, or as many as are left."""
        foul = _advance(self.games, self._actions, self._foods, moves, self.played)
        if foul != _FAIR:
            raise self._foul(_FOULS[foul])

    def check_ending(self) -> None:
        game, record = self.games[0], self._record
        if (game["score"], OUTCOMES.get(game["outcome"])) != (record.score, record.outcome):
            raise self._foul(f"its moves do not end as {record.outcome} with score {record.score}")

    def _foul(self, reason: str) -> UserError:
        move = self.games["moves"][0]
        return UserError(f"game {self._record.game} breaks the rules at move {move}: {reason}")


@kernel
def _advance(games: Games, actions: NDArray, foods: NDArray, moves: int, played: NDArray) -> int:
    game: Game = games[0]
    if game.moves == 0 and not _serve(game, foods):
        return _BAD_FOOD
    for move in range(game.moves, min(game.moves + moves, len(actions))):
        if game.outcome != PLAYING:
            return _OVERRUN
        played[move].direction = rules.direction(game, actions[move])
        rules.move(game, actions[move])
        if game.ate and game.outcome == PLAYING and not _serve(game, foods):
            return _BAD_FOOD
        played[move].food_x, played[move].food_y = game.food_x, game.food_y
    return _FAIR


@inline
def _serve(game: Game, foods: NDArray) -> bool:
    if game.score >= len(foods):
        return False
    x, y = foods[game.score, 0], foods[game.score, 1]
    if not rules.on_board(game, x, y) or rules.wait(game, x, y) > 0:
        return False
    game.food_x, game.food_y = x, y
    return True


@kernel
def rig_food(games: Games, actions: Actions, played: NDArray) -> None:
    """Give each game that is about to eat a stream whose next food is the recorded one.

    An ordinary step then repeats the recorded move, so a reward may look at the new food.
    """
    for i in range(len(games)):
        game: Game = games[i]
        x, y = rules.beside_head(game, rules.direction(game, actions[i]))
        if x == game.food_x and y == game.food_y and played[i].food_x != rules.NO_FOOD:
            while rules.food_draw(game, game.score + 1, 0) != (played[i].food_x, played[i].food_y):
                game.stream += np.uint64(1)
