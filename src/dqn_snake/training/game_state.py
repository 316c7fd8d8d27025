"""A batch of games as a part of a run's state: field by field, so that its layout may change."""

import numpy as np

from dqn_snake.game import simulator
from dqn_snake.game.simulator import Games
from dqn_snake.state import State


def games_state(games: Games) -> State:
    return {name: games[name] for name in games.dtype.names or ()}


def games_from(state: State) -> Games:
    fields = {name: np.asarray(values) for name, values in state.items()}
    return simulator.from_fields(fields | {"stream": fields["stream"].view(np.uint64)})
