"""The learner: an online network, its target network, and one update from a batch of moves."""

import copy
from typing import NamedTuple

import torch
from torch import Tensor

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
        self, network: QNetwork, settings: Settings, loss: losses.Loss | None = None
    ) -> None:
        """`loss` takes the place of the one that the settings name."""
        self.settings, self.online = settings, network
        self.target = copy.deepcopy(network).eval().requires_grad_(False)
        self.heads = network.architecture.heads(loss or losses.BUILT_IN[settings.loss])
        self.optimizers = Optimizers(network, settings.optimizer, network.precision)
        self.updates = 0

    def update(self, batch: Batch, learning_rate: float) -> Update:
        """One step down the gradient of the batch's mean loss."""
        if self.settings.noisy:
            draw_noise(self.online)
            draw_noise(self.target)
        outputs = self.online(batch.inputs)
        played = self.online.by_head(at_action(outputs, batch.action))
        heads = list(zip(self.heads, played, self.targets(batch, outputs), strict=True))
        each_move = [head.loss(q, y) for head, q, y in heads]
        if batch.fatal is not None:
            each_move.append(self.settings.fatal_weight * self._fatal_loss(batch, outputs))
        loss = (sum(each_move[1:], each_move[0]) * batch.weight).mean()

        loss.backward()
        self.optimizers.step(learning_rate)
        self.updates += 1
        if self.updates % self.settings.target_interval == 0:
            copy_weights(self.online, self.target)

        if not self.settings.prioritized:
            return Update(loss.item(), None)
        errors = torch.stack([head.error(q.detach(), y) for head, q, y in heads])
        return Update(loss.item(), errors.sum(dim=0))

    @torch.no_grad()
    def targets(self, batch: Batch, outputs: Tensor) -> list[Tensor]:
        """Each head's y. `outputs` are the online network's, for the batch's own states."""
        next_outputs = self.target(batch.next_inputs)
        # Double DQN (van Hasselt et al., 2016) lets the online network choose the next move.
        chooser = self.online(batch.next_inputs) if self.settings.double else next_outputs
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
