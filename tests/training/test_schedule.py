"""The horizon and the weight of risk grow in a run. Each saved model plays with its own weight."""

import pytest

from dqn_snake import load
from dqn_snake import train as real_train
from dqn_snake.settings import Settings
from dqn_snake.training.folder import RunFolder
from dqn_snake.training.schedule import Schedule
from tests.training.support import results, resume, train

GROWING = {"risk_weight": 100.0, "first_risk_share": 0.04, "decay_share": 0.5}


def test_the_risk_weight_grows_while_the_learning_rate_falls():
    schedule = Schedule(Settings(steps=100_000, **GROWING))
    weights = [schedule.at(moves).risk_weight for moves in (0, 50_000, 75_000, 100_000, 100_100)]
    assert weights == pytest.approx([4, 4, 20, 100, 100])


def test_it_ends_whole_with_no_decay_and_stays_whole_in_further_training():
    settings = Settings(steps=100_000, **GROWING | {"decay_share": 0})
    assert Schedule(settings).at(100_000).risk_weight == 100
    assert Schedule(settings, first_move=60_000).at(60_000).risk_weight == 100


def test_the_horizon_is_whole_once_the_middle_boards_are_reached():
    curriculum = {"curriculum_share": 0.5, "middle_share": 0.6, "first_horizon": 0.25}
    schedule = Schedule(Settings(steps=100_000, gamma=0.99, **curriculum))
    gammas = [schedule.at(moves).discounting.gamma for moves in (0, 5000, 10_000, 45_000, 90_000)]
    assert gammas == pytest.approx([0.96, 0.98, 0.99, 0.99, 0.99])


def test_a_run_trains_with_the_weight_of_the_moment_and_saves_it(tmp_path):
    def first_half(name, **changes):
        train(tmp_path / name, callback=lambda row: row["moves"] >= 2000, **GROWING | changes)
        return results(tmp_path / name)[0]

    assert first_half("growing") == first_half("low", risk_weight=4.0, first_risk_share=1)
    assert first_half("high", first_risk_share=1) != results(tmp_path / "growing")[0]
    resume(tmp_path / "growing")
    first, *_, last = (load(path) for _, path in RunFolder(tmp_path / "growing").snapshots())
    assert [agent.network.architecture.risk_weight for agent in (first, last)] == [4, 100]


def test_a_child_starts_with_its_parents_whole_weight(tmp_path):
    tiny = {"steps": 3200, "games": 8, "replay_size": 2000, "progress": False}
    child = real_train(out=tmp_path, init="champion-raw", callback=lambda _: True, **tiny)
    parent = load("champion-raw")
    assert child.network.architecture.risk_weight == parent.network.architecture.risk_weight
