"""Training runs, their folders, and evaluation."""
