"""The learner: an online network, its target network, and one update from a batch of moves."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor

from dqn_snake.crew import ALONE, Crew
from dqn_snake.dqn import losses
from dqn_snake.dqn.heads import FOOD, RISK
from dqn_snake.dqn.network import QNetwork, copy_weights
from dqn_snake.dqn.noisy import draw_noise
from dqn_snake.dqn.optimizers import Optimizers
from dqn_snake.dqn.replay import Batch
from dqn_snake.dqn.targets import at_action, best_action, gap_penalty
from dqn_snake.settings import Settings
from dqn_snake.state import State


class Update(NamedTuple):
    loss: float
    errors: Tensor | None  # of each move, summed over the heads, if replay is prioritized


class Learner:
    def __init__(
        self,
        network: QNetwork,
        settings: Settings,
        loss: losses.Loss | None = None,
        crew: Crew = ALONE,
    ) -> None:
        """`loss` takes the place of the one that the settings name. `crew` has the threads."""
        self.settings, self.online, self.crew = settings, network, crew
        self.target = copy.deepcopy(network).eval().requires_grad_(False)
        self.heads = network.architecture.heads(loss or losses.BUILT_IN[settings.loss])
        self.optimizers = Optimizers(network, settings.optimizer, network.precision)
        self.updates = 0

    def update(self, batch: Batch, learning_rate: float) -> Update:
        """One step down the gradient of the batch's mean loss."""
        if self.settings.noisy:
            draw_noise(self.online)
            draw_noise(self.target)
        outputs, next_outputs, chooser = self.passes(batch)
        played = self.online.by_head(at_action(outputs, batch.action))
        targets = self.targets(batch, outputs, next_outputs, chooser)
        heads = list(zip(self.heads, played, targets, strict=True))
        each_move = [head.loss(q, y) for head, q, y in heads]
        if batch.fatal is not None:
            each_move.append(self.settings.fatal_weight * self._fatal_loss(batch, outputs))
        loss = (sum(each_move[1:], each_move[0]) * batch.weight).mean()

        loss.backward()
        self.optimizers.step(learning_rate, self.crew)
        self.updates += 1
        if self.updates % self.settings.target_interval == 0:
            copy_weights(self.online, self.target)

        if not self.settings.prioritized:
            return Update(loss.item(), None)
        errors = torch.stack([head.error(q.detach(), y) for head, q, y in heads])
        return Update(loss.item(), errors.sum(dim=0))

    def passes(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs for the states, those for the next states, and those that choose there."""
        passes = [(self.online, batch.inputs, True), (self.target, batch.next_inputs, False)]
        if self.settings.double:  # the online network chooses (van Hasselt et al., 2016)
            passes.append((self.online, batch.next_inputs, False))

        def run(network: QNetwork, inputs: Tensor, with_gradient: bool) -> Tensor:
            with torch.set_grad_enabled(with_gradient):
                return network(inputs, self.crew)

        found = self.crew.map(run, passes, alone=not self.online.shares_work(len(batch.inputs)))
        return found[0], found[1], found[-1]

    @torch.no_grad()
    def targets(
        self, batch: Batch, outputs: Tensor, next_outputs: Tensor, chooser: Tensor
    ) -> list[Tensor]:
        """Each head's y."""
        next_action = best_action(self.online.q_values(chooser), batch.next_fatal)
        following = self.online.by_head(at_action(next_outputs, next_action))
        rewards = list(batch.reward)
        if self.settings.action_gap:
            rewards[FOOD] = rewards[FOOD] + self._gap_penalty(batch, outputs)
        return [
            head.target(rewards[i], batch.discount[i], following[i])
            for i, head in enumerate(self.heads)
        ]

    def _gap_penalty(self, batch: Batch, outputs: Tensor) -> Tensor:
        q = self.heads[FOOD].value(self.online.by_head(outputs)[FOOD])
        best = best_action(self.online.q_values(outputs), batch.fatal)
        return gap_penalty(at_action(q, batch.action), at_action(q, best), self.settings.action_gap)

    def _fatal_loss(self, batch: Batch, outputs: Tensor) -> Tensor:
        """Masked moves are never played, but their end is known: teach it as if they were.

        A risk head alone rules such a move out, which leaves the food head to rank the good moves.
        """
        assert batch.fatal is not None
        head, every_action = self.heads[-1], self.online.by_head(outputs)[-1].flatten(1)
        nothing = every_action.new_zeros(every_action.shape[1])
        reward = 1.0 if len(self.heads) > RISK else batch.crash_reward
        y = head.target(nothing + reward, nothing, every_action.detach())
        return (head.loss(every_action, y).view_as(batch.fatal) * batch.fatal).sum(dim=0)

    def get_state(self) -> State:
        return {
            "online": self.online.state_dict(),
            "target": self.target.state_dict(),
            "optimizers": self.optimizers.get_state(),
            "updates": self.updates,
        }

    def set_state(self, state: State) -> None:
        self.online.load_state_dict(state["online"])
        self.target.load_state_dict(state["target"])
        self.optimizers.set_state(state["optimizers"])
        self.updates = state["updates"]
