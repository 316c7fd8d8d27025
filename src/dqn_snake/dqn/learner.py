"""The learner: an online network, its target, the loss and the optimiser."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus
from torch.optim import Adam, Optimizer

from dqn_snake.dqn import targets
from dqn_snake.dqn.hardware import checked_device, training_dtype
from dqn_snake.dqn.network import FOOD, RISK, Architecture, QNetwork
from dqn_snake.dqn.replay import Batch
from dqn_snake.dqn.soap import Soap
from dqn_snake.settings import Settings

# The target network's outputs for a batch's next states, which another thread is computing.
AwaitedQ = Callable[[], Tensor]


class Lesson(NamedTuple):
    gradients: Sequence[Tensor]
    loss: float
    errors: Tensor  # of each move, summed over the heads


def architecture_for(settings: Settings, inputs: int, actions: int) -> Architecture:
    return Architecture(inputs, actions, settings.hidden, settings.dueling, settings.risk_weight)


def _optimizers(
    settings: Settings, weights: Sequence[Tensor], dtype: torch.dtype
) -> list[Optimizer]:
    rate = settings.learning_rate
    if settings.optimizer == "adam":
        return [Adam(weights, rate, fused=True)]
    matrices, vectors = ([weight for weight in weights if weight.ndim == n] for n in (2, 1))
    return [Soap(matrices, rate, dtype), Adam(vectors, rate, fused=True)]


def _fatal_losses(outputs: Tensor, crash_value: float) -> Tensor:
    """Each action's loss if it is fatal. Masked moves are never played, but their end is known.

    A risk head alone rules such a move out, which leaves the food head to tell good moves apart.
    """
    if len(outputs) > RISK:
        return softplus(-outputs[RISK])  # cross-entropy against certain death
    return (outputs[FOOD] - crash_value).square()


class Learner:
    """An update is `study`, `step`, `publish`. Another thread may play during the first two."""

    def __init__(self, settings: Settings, inputs: int, actions: int) -> None:
        self.settings = settings
        self.device = checked_device(settings.device)
        self.dtype = training_dtype(settings.precision, self.device)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self.network = QNetwork(architecture_for(settings, inputs, actions)).to(self.device)
        # `network` keeps the float32 weights that small updates need; `online` is its working copy.
        self.online = copy.deepcopy(self.network).with_precision(self.dtype)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self._weights = list(self.network.parameters())
        self._working = list(self.online.parameters())
        self.optimizers = _optimizers(settings, self._weights, self.dtype)
        self.updates = 0

    @torch.no_grad()
    def target_values(self, batch: Batch, await_next_q: AwaitedQ | None = None) -> Tensor:
        """y for each head and move. The risk head's is a probability."""
        heads = self.network.architecture.heads
        online_next_q = self.online(batch.next_inputs) if self.settings.double else None
        next_q = await_next_q() if await_next_q else self.target(batch.next_inputs)
        chooser = self.online.worth(next_q if online_next_q is None else online_next_q)
        if heads > RISK:
            next_q[RISK].sigmoid_()
        fatal = batch.next_fatal if self.settings.mask_fatal else None
        return targets.td_target(
            batch.reward[:heads], batch.discount[:heads], next_q, chooser, fatal
        )

    def study(
        self, batch: Batch, crash_value: float = 0.0, await_next_q: AwaitedQ | None = None
    ) -> Lesson:
        """The gradient of a batch's loss. `crash_value` is the known Q of a fatal move."""
        if self.device.type != "cpu":
            batch = Batch._make(None if part is None else part.to(self.device) for part in batch)
        settings, y = self.settings, self.target_values(batch, await_next_q)
        outputs = self.online(batch.inputs)
        q = targets.at_action(outputs, batch.action)
        if settings.action_gap:
            known = outputs.detach()
            best = targets.at_action(
                known, targets.best_action(self.online.worth(known), batch.fatal)
            )
            y[FOOD] = targets.widen_gap(y[FOOD], q[FOOD].detach(), best[FOOD], settings.action_gap)
        error = q[FOOD] - y[FOOD]
        losses, errors = error.square(), error.detach().abs()
        if len(q) > RISK:
            losses = losses + binary_cross_entropy_with_logits(q[RISK], y[RISK], reduction="none")
            errors += (q[RISK].detach().sigmoid() - y[RISK]).abs()
        if settings.mask_fatal and batch.fatal is not None:
            misses = _fatal_losses(outputs, crash_value) * batch.fatal
            losses = losses + settings.fatal_weight * misses.sum(dim=0)
        loss = (losses if batch.weight is None else losses * batch.weight).mean()
        return Lesson(torch.autograd.grad(loss, self._working), loss.item(), errors)

    def step(self, lesson: Lesson, learning_rate: float) -> None:
        """Change the weights. Play and learning go on with the old ones until `publish`."""
        for weight, gradient in zip(self._weights, lesson.gradients, strict=True):
            weight.grad = gradient.float()
        for optimizer in self.optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()

    def publish(self) -> None:
        for working, weight in zip(self._working, self._weights, strict=True):
            working.detach().copy_(weight.detach())
        self.updates += 1
        if self.updates % self.settings.target_interval == 0:
            self.target.load_state_dict(self.online.state_dict())
