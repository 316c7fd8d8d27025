"""The built-in observations, by name."""

from dqn_snake.game.observations.base import Observation
from dqn_snake.game.observations.classic import CLASSIC

OBSERVATIONS = {observation.name: observation for observation in (CLASSIC,)}

__all__ = ["OBSERVATIONS", "Observation"]
