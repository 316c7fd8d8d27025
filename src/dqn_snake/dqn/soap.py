"""The SOAP optimiser (Vyas et al., 2024), for weight matrices.

It is Adam, run in the basis of the eigenvectors of the gradient's row and column covariances.
Our inputs are strongly correlated, and in that basis they are not, so the many faint directions
that tell two good moves apart are learned as fast as the few strong ones.
"""

import torch
from torch import Tensor

_MOMENTUM, _SQUARES_DECAY, _COVARIANCE_DECAY = 0.9, 0.99, 0.97
# The basis changes slowly, and finding it costs more than many steps.
_STEPS_PER_COVARIANCE, _STEPS_PER_BASIS = 4, 40
_SIDES = ("rows", "columns")
# A longer side keeps its own basis: another costs its cube in time and its square in memory.
MAX_SIDE = 1024


def soap_step(
    weight: Tensor, state: dict[str, Tensor], rate: float, precision: torch.dtype = torch.float32
) -> None:
    """Move `weight` along its `grad`. `state` begins empty.

    `precision` is that of the changes of basis, which are most of the work.
    """
    assert weight.grad is not None
    gradient = weight.grad.flatten(1)  # a convolution's kernel has a row for each output
    if not state:
        state |= _first_state(gradient)
    steps, gradient = int(state["step"].add_(1)) - 1, gradient.to(precision)
    if steps % _STEPS_PER_COVARIANCE == 0:
        for axis, vectors in enumerate((gradient, gradient.T)):
            if (covariance := state.get(f"{_SIDES[axis]}_covariance")) is not None:
                covariance.mul_(_COVARIANCE_DECAY).add_(vectors @ vectors.T)
                if steps % _STEPS_PER_BASIS == 0:
                    _refresh_basis(state, axis)

    rows, columns = state.get("rows_basis"), state.get("columns_basis")
    rotated = _product(_transposed(rows), gradient, columns).float()
    mean = state["mean"].lerp_(rotated, 1 - _MOMENTUM)
    squares = state["squares"].lerp_(rotated.square(), 1 - _SQUARES_DECAY)
    direction = (squares + 1e-20).rsqrt_().mul_(mean).to(precision)
    unbiased = (1 - _SQUARES_DECAY ** (steps + 1)) ** 0.5 / (1 - _MOMENTUM ** (steps + 1))
    step = _product(rows, direction, _transposed(columns))
    weight.detach().sub_(step.view(weight.shape), alpha=rate * unbiased)


def state_size(weight: Tensor) -> int:
    """How many numbers the bases and covariances of one weight take."""
    return sum(2 * side**2 for side in weight.flatten(1).shape if side <= MAX_SIDE)


def _transposed(basis: Tensor | None) -> Tensor | None:
    return None if basis is None else basis.T


def _product(left: Tensor | None, matrix: Tensor, right: Tensor | None) -> Tensor:
    """None is the identity."""
    if left is not None:
        matrix = left.to(matrix.dtype) @ matrix
    return matrix if right is None else matrix @ right.to(matrix.dtype)


def _first_state(matrix: Tensor) -> dict[str, Tensor]:
    state = {
        "step": torch.zeros(()),
        "mean": torch.zeros_like(matrix),
        "squares": torch.zeros_like(matrix),
    }
    for side, size in zip(_SIDES, matrix.shape, strict=True):
        if size <= MAX_SIDE:
            state[f"{side}_covariance"] = matrix.new_zeros(size, size)
            state[f"{side}_basis"] = torch.eye(size, device=matrix.device)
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
