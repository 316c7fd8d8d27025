"""The hand-written agents."""
