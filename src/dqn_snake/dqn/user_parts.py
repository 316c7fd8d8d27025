"""A plugin's network and loss, checked, and with their faults traced to the user's code."""

import copy
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

from dqn_snake.dqn.hardware import plain_torch, seeded
from dqn_snake.errors import UserError
from dqn_snake.plugins.user_code import PickledByValue, UserFunction, blame


class UserTrunk(PickledByValue, nn.Module):
    def __init__(self, make: UserFunction, shape: tuple[int, ...]) -> None:
        super().__init__()
        self._make, module = make, make(shape)
        if not isinstance(module, nn.Module):
            raise make.mistake(f"a torch.nn.Module, not {type(module).__name__}")
        # Copied, since the function may hand out one module every time.
        self.module = copy.deepcopy(module).float()

    @classmethod
    def check(cls, make: UserFunction, shape: tuple[int, ...]) -> None:
        with plain_torch(), seeded(0):
            cls(make, shape).features(shape)

    def forward(self, inputs: Tensor) -> Tensor:
        doing = f"the network, on inputs of shape {tuple(inputs.shape)},"
        with blame(self._make.function, doing):
            return self.module(inputs.float())

    @torch.no_grad()
    def features(self, shape: tuple[int, ...]) -> int:
        """How many the module gives for one observation of this shape."""
        training, widths = self.training, set()
        self.eval()  # or a batch norm would learn from these zeros
        # Two sizes of batch, so that rows and columns cannot be swapped unnoticed.
        for count in (2, 3):
            rows = self(torch.zeros(count, *shape, dtype=torch.float32, device="cpu"))
            found = tuple(rows.shape) if isinstance(rows, Tensor) else type(rows).__name__
            widths.add(found[-1:])
            fits = isinstance(found, tuple) and len(found) == 2 and found[0] == count and found[1]
            if not fits or len(widths) > 1 or rows.dtype != torch.float32:
                raise self._make.mistake(
                    f"a module that maps inputs of shape {(count, *shape)} to float32 features of "
                    f"shape ({count}, features), not {found}. nn.Flatten() makes such rows"
                )
        self.train(training)
        return rows.shape[1]


@dataclass(frozen=True)
class UserLoss:
    function: UserFunction

    @classmethod
    def checked(cls, function: UserFunction) -> Self:
        loss = cls(function)
        with plain_torch():
            loss(torch.ones(3, requires_grad=True), torch.zeros(3))
        return loss

    def __call__(self, q: Tensor, y: Tensor) -> Tensor:
        losses = self.function(q, y)
        if not isinstance(losses, Tensor) or losses.shape != q.shape:
            found = tuple(losses.shape) if isinstance(losses, Tensor) else type(losses).__name__
            raise self.function.mistake(
                f"a tensor with one loss for each move, shape {tuple(q.shape)}, not {found}. "
                'PyTorch\'s own losses need reduction="none"'
            )
        if q.requires_grad and not losses.requires_grad:
            raise UserError(f"{self.function.place}: no gradient leads from the loss back to q")
        return losses
