"""The built-in observations, by name."""

from dqn_snake.observations.base import Observation
from dqn_snake.observations.classic import CLASSIC
from dqn_snake.observations.grid import GRID
from dqn_snake.observations.raw import RAW
from dqn_snake.observations.regions import REGIONS, REGIONS2

OBSERVATIONS = {each.name: each for each in (CLASSIC, REGIONS, REGIONS2, RAW, GRID)}

__all__ = ["OBSERVATIONS", "Observation"]
