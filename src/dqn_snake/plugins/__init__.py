"""The user's own code: rewards, inputs, networks, losses and policies."""
