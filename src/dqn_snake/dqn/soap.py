"""The SOAP optimiser (Vyas et al., 2024), for weight matrices.

It is Adam, run in the basis of the eigenvectors of the gradient's row and column covariances.
Our inputs are strongly correlated, and in that basis they are not, so the many faint directions
that tell two good moves apart are learned as fast as the few strong ones.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _SQUARES_DECAY, _COVARIANCE_DECAY = 0.9, 0.99, 0.97
# The basis changes slowly, and finding it costs more than many steps.
_STEPS_PER_COVARIANCE, _STEPS_PER_BASIS = 4, 40
_SIDES = ("rows", "columns")


class Soap(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, dtype: torch.dtype) -> None:
        """`dtype` is the precision of the changes of basis, which are most of the work."""
        super().__init__(matrices, {"lr": lr})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                self._step_matrix(weight, self.state[weight], group["lr"])

    def _step_matrix(self, weight: Tensor, state: dict[str, Any], lr: float) -> None:
        if not state:
            state |= _first_state(weight)
        assert weight.grad is not None
        steps, gradient = int(state["step"]), weight.grad.to(self.dtype)
        state["step"] += 1
        if steps % _STEPS_PER_COVARIANCE == 0:
            for side, vectors in zip(_SIDES, (gradient, gradient.T), strict=True):
                state[f"{side}_covariance"].mul_(_COVARIANCE_DECAY).add_(vectors @ vectors.T)
        if steps % _STEPS_PER_BASIS == 0:
            for axis in range(2):
                _refresh_basis(state, axis)

        rows, columns = (state[f"{side}_basis"].to(self.dtype) for side in _SIDES)
        rotated = (rows.T @ gradient @ columns).float()
        mean = state["mean"].lerp_(rotated, 1 - _MOMENTUM)
        squares = state["squares"].lerp_(rotated.square_(), 1 - _SQUARES_DECAY)
        direction = (squares + 1e-20).rsqrt_().mul_(mean).to(self.dtype)
        unbiased = (1 - _SQUARES_DECAY ** (steps + 1)) ** 0.5 / (1 - _MOMENTUM ** (steps + 1))
        weight.sub_((rows @ direction @ columns.T).float(), alpha=lr * unbiased)


def _first_state(weight: Tensor) -> dict[str, Tensor]:
    state = {
        "step": torch.zeros(()),
        "mean": torch.zeros_like(weight),
        "squares": torch.zeros_like(weight),
    }
    for side, size in zip(_SIDES, weight.shape, strict=True):
        state[f"{side}_covariance"] = weight.new_zeros(size, size)
        state[f"{side}_basis"] = torch.eye(size, device=weight.device)
    return state


def _refresh_basis(state: dict[str, Tensor], axis: int) -> None:
    """One step of the power method, which follows the eigenvectors as they drift."""
    covariance, old = state[f"{_SIDES[axis]}_covariance"], state[f"{_SIDES[axis]}_basis"]
    # A little of the old basis keeps the directions that no gradient has touched.
    stretched = torch.addmm(
        old, covariance / (covariance.diagonal().mean() + 1e-30), old, beta=1e-6
    )
    order = (old * stretched).sum(dim=0).argsort(descending=True, stable=True)
    new = torch.linalg.qr(stretched[:, order]).Q.contiguous()
    change = old.T @ new
    state[f"{_SIDES[axis]}_basis"] = new
    state["mean"] = state["mean"] @ change if axis else change.T @ state["mean"]
    state["squares"] = (
        state["squares"] @ change.square() if axis else change.square().T @ state["squares"]
    )
