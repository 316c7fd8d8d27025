"""Takes finished games back a few foods. Endgames and deaths are rare, and decide the win rate."""

import numpy as np
from numpy.typing import NDArray

from dqn_snake.game.rules import PLAYING
from dqn_snake.game.simulator import Games
from dqn_snake.state import State
from dqn_snake.training.game_state import games_from, games_state

FOODS_BETWEEN_BOOKMARKS = 6


class Rewinder:
    def __init__(self, games: Games, chance: float) -> None:
        self.games, self.chance = games, chance
        self.rewound = np.zeros(len(games), np.bool_)  # such games do not count in the metrics
        self._bookmarks = np.repeat(games[None], 2 if chance else 0, axis=0)  # [turn, slot]

    def mark(self) -> None:
        """Call it after every move, to keep two recent positions of each slot."""
        if self.chance:
            (fed,) = self.games["ate"].nonzero()
            turn, rest = np.divmod(self.games["score"][fed], FOODS_BETWEEN_BOOKMARKS)
            due = (rest == 0) & (self.games["outcome"][fed] == PLAYING)
            self._bookmarks[turn[due] % 2, fed[due]] = self.games[fed[due]]

    def rewind(self, slots: NDArray[np.int64], generator: np.random.Generator) -> NDArray[np.int64]:
        """Take some of these games back, with new food to come. Returns the others."""
        if not self.chance:
            return slots
        again = self.rewound[slots] = generator.random(len(slots)) < self.chance
        back = slots[again]
        self.games[back] = self._bookmarks[generator.integers(2, size=len(back)), back]
        self.games["stream"][back] = generator.integers(2**63, size=len(back))
        return slots[~again]

    def get_state(self) -> State:
        bookmarks = {str(turn): games_state(games) for turn, games in enumerate(self._bookmarks)}
        return {"rewound": self.rewound, "bookmarks": bookmarks}

    def set_state(self, state: State) -> None:
        self.rewound[:] = np.asarray(state["rewound"])
        for turn, games in enumerate(self._bookmarks):
            games[:] = games_from(state["bookmarks"][str(turn)])
