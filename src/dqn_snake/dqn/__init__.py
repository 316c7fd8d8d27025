"""The Deep Q-Network: network, targets, replay, exploration, learner and agent."""
