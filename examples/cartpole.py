"""The tutorial's DQN loop, over the package's replay buffer and learner, on Gymnasium's CartPole.

python examples/cartpole.py [SEED ...]
"""

import sys

import gymnasium
import numpy as np
import torch

from dqn_snake.dqn.building import new_network
from dqn_snake.dqn.learner import Learner
from dqn_snake.dqn.replay import FINISHED, GOES_ON, NO_MOVE, Replay
from dqn_snake.settings import Settings
from dqn_snake.training.schedule import Schedule


@torch.no_grad()
def q_values(network, states):
    return network.q_values(network(torch.from_numpy(states))).T.numpy()  # [game, action]


def dqn(env_name, settings):
    games, rng = settings.games, np.random.default_rng(settings.seed)
    envs = gymnasium.make_vec(env_name, games)
    shape, choices = envs.single_observation_space.shape, int(envs.single_action_space.n)
    learner = Learner(new_network(settings, shape, choices), settings)
    replay = Replay(settings.replay_size, games, shape)

    states, _ = envs.reset(seed=settings.seed)
    replay.add_state(states)
    restarting = np.zeros(games, bool)
    for moves in range(0, settings.steps, games):
        now = Schedule(settings).at(moves)
        exploring = rng.random(games) < now.epsilon
        best = q_values(learner.online, states).argmax(axis=1)
        actions = np.where(exploring, rng.integers(choices, size=games), best)
        states, rewards, terminated, truncated, _ = envs.step(actions)

        ending = np.select([restarting, terminated], [NO_MOVE, FINISHED], GOES_ON)
        replay.add_move(actions, rewards, ending, exploring)
        replay.add_state(states)
        restarting = terminated | truncated

        if moves >= settings.learning_starts:
            batch = replay.sample(settings.batch_size, now.discounting, rng)
            learner.update(batch, now.learning_rate)
    return learner.online


SETTINGS = {
    "steps": 192_000,
    "games": 128,
    "batch_size": 256,
    "replay_size": 200_000,
    "learning_starts": 1_000,
    "hidden": (64, 64),
    "double": True,
    "dueling": True,
    "gamma": 0.99,
    "n_step": 16,  # a cart that drifts leaves the track only hundreds of moves later
    "reward_scale": 0.02,  # returns reach 100, and a network learns best near 1
    "target_interval": 10,
    "learning_rate": 8e-3,
    "decay_share": 0.7,  # the rate falls to 0, so that the last weights are settled ones
    "epsilon_end": 0.05,
}


def greedy_returns(network, episodes=100, seed=2027):
    """One episode in each environment: the first 100 to end would favour the short ones."""
    envs = gymnasium.make_vec("CartPole-v1", episodes)
    states, _ = envs.reset(seed=seed)
    earned, playing = np.zeros(episodes), np.ones(episodes, bool)
    while playing.any():
        actions = q_values(network, states).argmax(axis=1)
        states, rewards, terminated, truncated, _ = envs.step(actions)
        earned += rewards * playing
        playing &= ~(terminated | truncated)
    return earned


if __name__ == "__main__":
    torch.set_num_threads(1)  # more only slow so small a network down
    for seed in map(int, sys.argv[1:] or [0, 1, 2]):
        earned = greedy_returns(dqn("CartPole-v1", Settings(**SETTINGS, seed=seed)))
        print(f"seed {seed}: mean {earned.mean():.1f}, worst {earned.min():.0f}", flush=True)
