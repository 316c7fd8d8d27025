"""One step for every parameter of a network, whichever optimisers share them."""

import torch
from torch import Tensor, nn
from torch.optim import Adam, Optimizer

from dqn_snake.dqn.soap import Soap


class Optimizers:
    def __init__(self, network: nn.Module, kind: str, precision: torch.dtype) -> None:
        """With `soap`, matrices and kernels go to SOAP, and all the rest still to Adam."""
        self._names: dict[Tensor, str] = {
            weight: name for name, weight in network.named_parameters()
        }
        matrices = [w for w in self._names if kind == "soap" and w.ndim >= 2]
        others = [w for w in self._names if kind != "soap" or w.ndim < 2]
        self._parts: list[Optimizer] = [Adam(others, fused=True)]  # never empty: there is a bias
        if matrices:
            self._parts.append(Soap(matrices, precision=precision))

    def step(self, learning_rate: float) -> None:
        """Use up the parameters' gradients."""
        for optimizer in self._parts:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
        for weight in self._names:
            weight.grad = None

    def get_state(self) -> dict[str, dict[str, Tensor]]:
        """By the parameter's name."""
        return {self._names[w]: state for part in self._parts for w, state in part.state.items()}

    def set_state(self, state: dict[str, dict[str, Tensor]]) -> None:
        for optimizer in self._parts:
            names = [self._names[weight] for weight in optimizer.param_groups[0]["params"]]
            by_place = {place: state[name] for place, name in enumerate(names) if name in state}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": by_place})
