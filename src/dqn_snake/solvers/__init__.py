"""The hand-written agents, by name."""

from dqn_snake.game.policy import Agent
from dqn_snake.solvers.cell_tree import CellTree
from dqn_snake.solvers.cycle import Cycle
from dqn_snake.solvers.greedy import Greedy
from dqn_snake.solvers.inputs_rule import InputsRule

SOLVERS: dict[str, type[Agent]] = {
    "cell-tree": CellTree,
    "cycle": Cycle,
    "greedy": Greedy,
    "inputs-rule": InputsRule,
}

__all__ = ["SOLVERS", "CellTree", "Cycle", "Greedy", "InputsRule"]
