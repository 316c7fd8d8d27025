"""Snake itself: rules, the batched simulator, observations and records. No PyTorch."""
