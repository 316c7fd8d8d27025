"""Evaluations as a table for the terminal."""

from dqn_snake.evaluation.table import results_table

__all__ = ["results_table"]
