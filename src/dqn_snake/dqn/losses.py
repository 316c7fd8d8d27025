"""The losses, as pure functions. Each gives one loss for each move."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

Loss = Callable[[Tensor, Tensor], Tensor]


def squared(q: Tensor, y: Tensor) -> Tensor:
    """(Q(s, a) - y)^2, the loss of DQN (Mnih et al., 2013)."""
    assert q.shape == y.shape
    return (q - y).square()


def huber(q: Tensor, y: Tensor) -> Tensor:
    """Half the squared error up to 1, and a line beyond: the clipped error of Mnih et al., 2015."""
    assert q.shape == y.shape
    error = (q - y).abs()
    return torch.where(error <= 1, error.square() / 2, error - 1 / 2)


def categorical(logits: Tensor, y: Tensor) -> Tensor:
    """KL(y || softmax(logits)), for [atom, move] (Bellemare et al., 2017)."""
    assert logits.shape == y.shape
    return (torch.xlogy(y, y) - y * logits.log_softmax(dim=0)).sum(dim=0)


def cross_entropy(logit: Tensor, y: Tensor) -> Tensor:
    """-y log p - (1 - y) log(1 - p), where p = sigmoid(logit) and y is a probability."""
    assert logit.shape == y.shape
    return binary_cross_entropy_with_logits(logit, y, reduction="none")


BUILT_IN: dict[str, Loss] = {"squared": squared, "huber": huber}
