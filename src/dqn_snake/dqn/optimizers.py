"""One step for every parameter of a network, whichever optimisers share them."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from dqn_snake.crew import ALONE, Crew
from dqn_snake.dqn.soap import soap_step

_ADAM = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0.0}


class Optimizers:
    """It calls the optimisers as functions: `torch.optim.Adam.step` takes twice as long."""

    def __init__(self, network: nn.Module, kind: str, precision: torch.dtype) -> None:
        """With `soap`, matrices and kernels go to SOAP, and all the rest still to Adam."""
        self._weights, self._precision = dict(network.named_parameters()), precision
        self._matrices = [n for n, w in self._weights.items() if kind == "soap" and w.ndim >= 2]
        self._states: dict[str, dict[str, Tensor]] = {name: {} for name in self._weights}

    def step(self, learning_rate: float, crew: Crew = ALONE) -> None:
        """Use up the parameters' gradients. The crew's threads take a matrix each."""
        moved = {name: weight for name, weight in self._weights.items() if weight.grad is not None}
        jobs = [
            partial(soap_step, moved[name], self._states[name], learning_rate, self._precision)
            for name in self._matrices
            if name in moved
        ]
        others = [name for name in moved if name not in self._matrices]
        jobs.append(partial(self._adam_step, others, learning_rate))
        crew.map(lambda job: job(), jobs, alone=not next(iter(moved.values())).is_cpu)
        for weight in moved.values():
            weight.grad = None

    @torch.no_grad()
    def _adam_step(self, names: list[str], learning_rate: float) -> None:
        weights, states = [self._weights[n] for n in names], [self._states[n] for n in names]
        for weight, state in zip(weights, states, strict=True):
            if not state:
                state["step"] = weight.new_zeros(())
                state["exp_avg"], state["exp_avg_sq"] = (torch.zeros_like(weight) for _ in range(2))
        gradients = [weight.grad for weight in weights]
        means, squares, steps = (
            [s[key] for s in states] for key in ("exp_avg", "exp_avg_sq", "step")
        )
        options = {"fused": True, "amsgrad": False, "maximize": False, "lr": learning_rate}
        adam(weights, gradients, means, squares, [], steps, **options, **_ADAM)  # type: ignore[arg-type]

    def get_state(self) -> dict[str, dict[str, Tensor]]:
        """By the parameter's name."""
        return {name: state for name, state in self._states.items() if state}

    def set_state(self, state: dict[str, dict[str, Tensor]]) -> None:
        for name, weight in self._weights.items():
            self._states[name] = {
                # SOAP reads its count on every step, which would wait for a GPU.
                key: value.to(
                    "cpu" if key == "step" and name in self._matrices else weight.device, copy=True
                )
                for key, value in state.get(name, {}).items()
            }
