"""The learning targets, as pure functions. Tensors are [action, state] or [head, action, state]."""

import torch
from torch import Tensor


def best_action(worth: Tensor, fatal: Tensor | None = None) -> Tensor:
    """argmax over the actions, passing over the fatal ones."""
    if fatal is not None:
        worth = worth.masked_fill(fatal, -torch.inf)
    return worth.max(dim=0).indices


def at_action(outputs: Tensor, action: Tensor) -> Tensor:
    """Each head's output for one action in each state, as [head, state]."""
    return outputs.gather(1, action.expand(len(outputs), 1, -1)).squeeze(1)


def td_target(
    reward: Tensor, discount: Tensor, next_q: Tensor, chooser: Tensor, fatal: Tensor | None = None
) -> Tensor:
    """y = r + gamma (1 - d) Q'(s', argmax chooser(s', .)), where `discount` is gamma (1 - d).

    `next_q` is the target network's Q'(s', .). In plain DQN it is also the chooser, which makes
    the last term max Q'(s', .). In Double DQN the online network chooses.
    """
    return reward + discount * at_action(next_q, best_action(chooser, fatal))


def widen_gap(y: Tensor, q: Tensor, best_q: Tensor, alpha: float) -> Tensor:
    """Advantage learning: y + alpha (Q(s, a) - Q(s, best move)).

    The best move keeps its value, and the others end up 1 / (1 - alpha) times as far from it. One
    wasted move costs 0.3% of Q, which the network's own error would otherwise drown.
    """
    return y + alpha * (q - best_q)
