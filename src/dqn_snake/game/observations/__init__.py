"""The built-in observations, by name."""

from dqn_snake.game.observations.base import Observation
from dqn_snake.game.observations.classic import CLASSIC
from dqn_snake.game.observations.grid import GRID
from dqn_snake.game.observations.regions import REGIONS

OBSERVATIONS = {observation.name: observation for observation in (CLASSIC, REGIONS, GRID)}

__all__ = ["OBSERVATIONS", "Observation"]
