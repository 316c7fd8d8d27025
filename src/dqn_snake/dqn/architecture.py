"""What it takes to build a network again: the part of the settings that a model file keeps."""

from dataclasses import dataclass, fields
from typing import Self

from dqn_snake.dqn import losses
from dqn_snake.dqn.heads import CategoricalHead, Head, QHead, RiskHead
from dqn_snake.settings import Settings


@dataclass(frozen=True)
class Architecture:
    inputs: int  # the numbers in one observation
    actions: int
    # The rest are settings, under their own names.
    hidden: tuple[int, ...]
    dueling: bool = False
    risk_weight: float = 0.0
    network: str = "mlp"
    channels: tuple[int, ...] = Settings().channels
    noisy: bool = False
    atoms: int = 0
    lowest_atom: float = Settings().lowest_atom
    highest_atom: float = Settings().highest_atom

    @classmethod
    def of(cls, settings: Settings, inputs: int, actions: int) -> Self:
        return cls(inputs, actions, **{key: getattr(settings, key) for key in LAYER_SETTINGS})

    def heads(self, loss: losses.Loss = losses.squared) -> list[Head]:
        food: Head = QHead(loss)
        if self.atoms:
            food = CategoricalHead(self.atoms, self.lowest_atom, self.highest_atom)
        return [food, RiskHead()] if self.risk_weight else [food]


LAYER_SETTINGS = tuple(field.name for field in fields(Architecture))[2:]
