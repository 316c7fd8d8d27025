"""How an observation's row is laid out for a network."""

from dqn_snake.board import Board
from dqn_snake.observations import grid
from dqn_snake.observations.base import Observation


def input_shape(network: str, observation: Observation, board: Board) -> tuple[int, ...]:
    """Of one observation, as this kind of network takes it. A perceptron takes one row."""
    if observation.name == "grid" and network != "mlp":
        return len(grid.PLANES), board.height, board.width
    return observation.shape(board)
