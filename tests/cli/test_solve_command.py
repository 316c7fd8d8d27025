import csv

import numpy as np
import pytest
from PIL import Image

from dqn_snake.cli import main
from dqn_snake.studies.exact import Solution, approach, recipe
from dqn_snake.tabular.snake import tiny_snake


@pytest.fixture(scope="module")
def solution():
    return Solution(tiny_snake("3x3"), gamma=0.9)


def test_distance_is_measured_from_the_exact_answer(solution):
    best = solution.q[list(solution.snake.starts)].max(axis=1).mean()
    assert solution.distance(solution.q - 0.25) == pytest.approx((0.25, -0.25, best))
    # All ties go to "up", which eats one food in six and then meets the wall.
    assert solution.distance(np.zeros_like(solution.q)).start_value == pytest.approx(1 / 6 - 0.9)


def test_our_dqn_reaches_the_exact_answer(solution):
    *_, last = approach(solution, "DQN", recipe(gamma=0.9, steps=100_000)).values()
    # The values' mean size is 1.7. Learning with gamma 0.85 gives error 0.28 and bias -0.49.
    assert last.error < 0.12
    assert abs(last.bias) < 0.06
    assert last.start_value > 0.98 * solution.distance(solution.q).start_value


def test_solve_writes_its_figure_and_tables_and_overwrites_nothing(tmp_path, capsys):
    command = ["solve", "--steps", "640", "--seeds", "1", "--out", str(tmp_path)]
    assert main(command) == 0
    assert "1,708 states" in capsys.readouterr().out
    assert Image.open(tmp_path / "approach.png").width > 600
    assert len((tmp_path / "values.csv").read_text().splitlines()) == 1 + 1708
    with (tmp_path / "approach.csv").open() as file:
        errors = {row["method"]: row["error"] for row in csv.DictReader(file)}
    assert len(set(errors.values())) == 3
    assert main(command) == 2
    assert "exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "value", "message"), [("--board", "5x5", "too large"), ("--gamma", "2", "gamma")]
)
def test_solve_refuses_before_it_writes(tmp_path, capsys, option, value, message):
    assert main(["solve", option, value, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
