"""The learning targets, as pure functions. States run along the last axis of every tensor."""

import torch
from torch import Tensor


def best_action(q: Tensor, fatal: Tensor | None = None) -> Tensor:
    """argmax of [action, state] over the actions, passing over the fatal ones."""
    if fatal is not None:
        q = q.masked_fill(fatal, -torch.inf)
    return q.max(dim=0).indices


def at_action(outputs: Tensor, action: Tensor) -> Tensor:
    """[..., action, state] to [..., state], at one action in each state."""
    return outputs.gather(-2, action.expand(*outputs.shape[:-2], 1, -1)).squeeze(-2)


def td_target(reward: Tensor, discount: Tensor, next_q: Tensor) -> Tensor:
    """y = r + gamma (1 - d) Q'(s', a'), where `discount` is gamma (1 - d) (Mnih et al., 2015)."""
    assert reward.shape == discount.shape == next_q.shape
    return reward + discount * next_q


def categorical_target(
    reward: Tensor, discount: Tensor, next_chances: Tensor, atoms: Tensor
) -> Tensor:
    """The distribution of r + gamma (1 - d) Z'(s', a'), as [atom, state] (Bellemare et al., 2017).

    `atoms` are evenly spaced returns. A return between two of them is shared by nearness.
    """
    assert next_chances.shape == (len(atoms), len(reward))
    returns = reward + discount * atoms[:, None]
    place = ((returns - atoms[0]) / (atoms[1] - atoms[0])).clamp(0, len(atoms) - 1)
    # NaN would be no index. It still reaches the loss, through `upward`.
    below = place.nan_to_num().floor().clamp(max=len(atoms) - 2)
    upward = next_chances * (place - below)
    y = torch.zeros_like(next_chances).scatter_add_(0, below.long(), next_chances - upward)
    return y.scatter_add_(0, below.long() + 1, upward)


def gap_penalty(q: Tensor, best_q: Tensor, alpha: float) -> Tensor:
    """alpha (Q(s, a) - Q(s, best move)): advantage learning adds it to r (Bellemare et al., 2016).

    The best move keeps its value, and the others end up 1 / (1 - alpha) times as far from it. One
    wasted move costs 0.3% of Q, which the network's own error would otherwise drown.
    """
    return alpha * (q - best_q)
