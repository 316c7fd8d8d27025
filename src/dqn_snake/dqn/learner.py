"""The learner: an online network, its target, the loss and the optimiser."""

import copy
from collections.abc import Callable, Iterable, Sequence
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

Each = Callable[[Callable[[Optimizer], None], Sequence[Optimizer]], Iterable[None]]


class Lesson(NamedTuple):
    gradients: Sequence[Tensor]
    loss: float
    errors: Tensor  # of each move, summed over the heads


def architecture_for(settings: Settings, inputs: int, actions: int) -> Architecture:
    return Architecture(
        inputs, actions, settings.hidden, settings.layer_norm, settings.dueling, settings.risk_weight
    )


def _optimizers(settings: Settings, weights: list[Tensor], dtype: torch.dtype) -> list[Optimizer]:
    """SOAP takes the hidden layers' matrices, one optimiser each, and leaves the rest to Adam."""
    rate = settings.learning_rate
    matrices = [weight for weight in weights if weight.ndim == 2] if settings.optimizer == "soap" else []
    if settings.x.get("adamhead"):
        matrices = matrices[:-1]
    rest = [weight for weight in weights if not any(weight is matrix for matrix in matrices)]
    return [*(Soap([matrix], rate, dtype) for matrix in matrices), Adam(rest, rate, fused=True)]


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
        self._working = dict(zip(self._weights, self.online.parameters(), strict=True))
        self.optimizers = _optimizers(settings, self._weights, self.dtype)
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
        return Lesson(torch.autograd.grad(loss, list(self._working.values())), loss.item(), errors)

    def update(self, lessons: Sequence[Lesson], learning_rate: float, each: Each = map) -> None:
        """One optimiser step. `each` may spread the optimisers over threads."""
        # Both optimisers ignore the gradient's scale, so the sum serves as well as the mean.
        gradients = zip(*(lesson.gradients for lesson in lessons), strict=True)
        parts = dict(zip(self._weights, gradients, strict=True))

        @torch.no_grad()
        def step(optimizer: Optimizer) -> None:
            (group,) = optimizer.param_groups
            group["lr"] = learning_rate
            for weight in group["params"]:
                first, *others = parts[weight]
                weight.grad = sum(others, first.float())
            optimizer.step()
            for weight in group["params"]:
                self._working[weight].copy_(weight)

        list(each(step, self.optimizers))
        self.updates += 1
        if self.updates % self.settings.target_interval == 0:
            self.target.load_state_dict(self.online.state_dict())
