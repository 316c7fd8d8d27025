"""An untrained rule over the `regions` inputs: it shows what they give before any learning."""

from dqn_snake.game.policy import Agent
from dqn_snake.game.rules import TURNS
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations.regions import REGIONS

_SURVIVES, _TRAPPED, _EXTRA_FOOD_DISTANCE = (
    [REGIONS.input_names.index(f"{turn}.{fact}") for turn in ("left", "straight", "right")]
    for fact in ("survives", "trapped", "extra_food_distance")
)


class InputsRule(Agent):
    name = "inputs-rule"

    def choose(self, games: Games) -> Actions:
        rows = REGIONS.observe(games)
        worth = 100 * rows[:, _SURVIVES] - 10 * rows[:, _TRAPPED] - rows[:, _EXTRA_FOOD_DISTANCE]
        return TURNS[games["heading"], worth.argmax(axis=1)]
