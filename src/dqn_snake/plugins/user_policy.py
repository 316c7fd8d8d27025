"""The user's own policy as an Agent, with its mistakes traced to its code."""

import inspect
import reprlib
from collections.abc import Callable, Mapping, Set
from typing import Any

import numpy as np

from dqn_snake.errors import UserError, suggestion
from dqn_snake.game.policy import Agent
from dqn_snake.game.simulator import Actions, Games, to_positions
from dqn_snake.plugins.user_code import PickledByValue, blame, import_file, where


class UserAgent(PickledByValue, Agent):
    thread_safe = False

    def __init__(self, act: Callable[..., Any], name: str) -> None:
        self._act, self.name = act, name

    def choose(self, games: Games) -> Actions:
        positions = to_positions(games)
        with blame(self._act, f"the policy {self.name}"):
            answer = self._act(positions)
            actions = list(answer) if inspect.isgenerator(answer) else _plain(answer)
        if isinstance(actions, str | Mapping | Set) or not hasattr(actions, "__len__"):
            raise self._mistake(f"a list of actions, not {reprlib.repr(answer)}")
        if len(actions) != len(games):
            raise self._mistake(f"one action for each position: {len(games)}, not {len(actions)}")
        numbers = [_plain(action) for action in actions]
        for action in numbers:
            if type(action) is bool or not isinstance(action, int) or not 0 <= action <= 3:
                raise self._mistake(
                    f"actions 0 (up), 1 (down), 2 (left) or 3 (right), not {reprlib.repr(action)}"
                )
        return np.array(numbers, np.int64)

    def _mistake(self, wanted: str) -> UserError:
        return UserError(f"{where(self._act)}: the policy {self.name} must return {wanted}")


def _plain(value: Any) -> Any:
    """An array or tensor as Python values."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_agent(policy: object, name: str | None = None) -> Agent:
    """An Agent from anything with `act(positions)`, its class, or a function of the positions."""
    if isinstance(policy, Agent):
        return policy
    name = name or str(getattr(policy, "__name__", type(policy).__name__))
    if inspect.isclass(policy):
        with blame(policy, f"{policy.__name__}()"):
            policy = policy()
        if isinstance(policy, Agent):
            policy.name = getattr(policy, "name", name)
            return policy
    act = getattr(policy, "act", policy)
    if not callable(act):
        raise UserError(
            f"{name} is not a policy: give an object or a class with act(positions), "
            "or a function of the positions"
        )
    return UserAgent(act, name)


def load_policy(reference: str) -> Agent:
    """The agent for `file.py:name`."""
    path, _, name = reference.rpartition(":")  # a Windows path has a colon of its own
    if not (path and name.isidentifier()):
        raise UserError(f"a policy of your own is written FILE.py:NAME, not {reference!r}")
    names = vars(import_file(path))
    if name not in names:
        raise UserError(f"{path} does not define {name}.{suggestion(name, names)}")
    return as_agent(names[name], reference)
