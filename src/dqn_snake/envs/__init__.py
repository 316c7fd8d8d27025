"""Snake for Gymnasium: `gymnasium.make("dqn_snake:Snake-v0")` and `make_vec`. No PyTorch."""

from dqn_snake.envs.inputs import observe
from dqn_snake.envs.single import SnakeEnv
from dqn_snake.envs.vector import SnakeVectorEnv

__all__ = ["SnakeEnv", "SnakeVectorEnv", "observe"]
