"""The learner: an online network, its target, the loss and the optimiser."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from dqn_snake.dqn import targets
from dqn_snake.dqn.hardware import checked_device, training_dtype
from dqn_snake.dqn.network import FOOD, RISK, Architecture, QNetwork
from dqn_snake.dqn.replay import Batch
from dqn_snake.settings import Settings


class Lesson(NamedTuple):
    gradients: Sequence[Tensor]
    loss: float
    errors: Tensor  # of each move, summed over the heads


def architecture_for(settings: Settings, inputs: int, actions: int) -> Architecture:
    return Architecture(
        inputs, actions, settings.hidden, settings.layer_norm, settings.dueling, settings.risk_weight
    )


class Learner:
    """Any number of threads may call `study` at once; one then passes their lessons to `update`."""

    def __init__(self, settings: Settings, inputs: int, actions: int) -> None:
        self.settings = settings
        self.device = checked_device(settings.device)
        self.dtype = training_dtype(settings.precision, self.device)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self.network = QNetwork(architecture_for(settings, inputs, actions)).to(self.device)
        if settings.x.get("zero", 1) and settings.layer_norm:
            self.network.output.weight.data *= 0.1
        # `network` keeps the float32 weights that small updates need; `online` is its working copy.
        self.online = copy.deepcopy(self.network).with_precision(self.dtype)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self._weights = list(self.network.parameters())
        self._online_weights = list(self.online.parameters())
        self.optimizer = torch.optim.Adam(self._weights, settings.learning_rate, betas=tuple(settings.x.get("betas",(.9,.999))), fused=True)
        self.updates = 0

    @torch.no_grad()
    def target_values(self, batch: Batch) -> Tensor:
        """y for each head and move. The risk head's is a probability."""
        heads = self.network.architecture.heads
        next_q = self.target(batch.next_inputs)
        chooser = self.online.worth(self.online(batch.next_inputs) if self.settings.double else next_q)
        if heads > RISK:
            next_q[RISK].sigmoid_()
        fatal = batch.next_fatal if self.settings.mask_fatal else None
        return targets.td_target(batch.reward[:heads], batch.discount[:heads], next_q, chooser, fatal)

    def study(self, batch: Batch, crash_value: float = 0.0) -> Lesson:
        """The gradient of a batch's loss. `crash_value` is the known Q of a fatal move."""
        if self.device.type != "cpu":
            batch = Batch._make(None if part is None else part.to(self.device) for part in batch)
        y = self.target_values(batch)
        outputs = self.online(batch.inputs)
        q = targets.at_action(outputs, batch.action)
        error = q[FOOD] - y[FOOD]
        losses, errors = error.square(), error.detach().abs()
        x = self.settings.x
        if "huber" in x:
            losses = 2 * torch.nn.functional.huber_loss(q[FOOD], y[FOOD], reduction="none", delta=x["huber"])
        if len(q) > RISK:
            losses = losses + x.get("rw", 1.0) * binary_cross_entropy_with_logits(q[RISK], y[RISK], reduction="none")
            errors += (q[RISK].detach().sigmoid() - y[RISK]).abs()
        if self.settings.mask_fatal:
            misses = x.get("ff", 1.0) * (outputs[FOOD] - crash_value).square()
            if len(q) > RISK:
                misses = misses + x.get("rw", 1.0) * softplus(-outputs[RISK])  # cross-entropy against certain death
            losses = losses + self.settings.fatal_weight * (misses * batch.fatal).sum(dim=0)
        loss = (losses if batch.weight is None else losses * batch.weight).mean()
        return Lesson(torch.autograd.grad(loss, self._online_weights), loss.item(), errors)

    @torch.no_grad()
    def update(self, lessons: Sequence[Lesson], learning_rate: float) -> None:
        # Adam ignores the gradient's scale, so the sum serves as well as the mean.
        for weight, first, *others in zip(
            self._weights, *(lesson.gradients for lesson in lessons), strict=True
        ):
            weight.grad = sum(others, first.float())
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.step()
        self.refresh_online()
        self.updates += 1
        if self.updates % self.settings.target_interval == 0:
            self.target.load_state_dict(self.online.state_dict())

    @torch.no_grad()
    def refresh_online(self) -> None:
        for working, weight in zip(self._online_weights, self._weights, strict=True):
            working.copy_(weight)
