"""`compare` from Python."""

import threading

import pandas as pd
import pytest
import torch

from dqn_snake import UserError, load
from dqn_snake.studies.comparing import compare

TINY = {"board": "4x4", "steps": 200, "eval_games": 5, "games": 50, "batch_size": 8}
TWO = {"vary": {"double": [False, True]}, "learning_starts": 0, **TINY}


def test_the_rows_make_a_data_frame_and_the_folder_opens_again(tmp_path, monkeypatch, study_runs):
    monkeypatch.chdir(tmp_path)
    study = compare(seeds=2, **TWO)
    frame = pd.DataFrame(study.rows)
    assert list(frame["variant"]) == ["double=false"] * 2 + ["double=true"] * 2
    assert list(frame["seed"]) == [0, 1, 0, 1]
    means = pd.DataFrame(study.summary).query("measure == 'mean_score'")["mean"]
    assert list(means) == pytest.approx(list(frame.groupby("variant")["mean_score"].mean()))
    assert pd.DataFrame(study.curves)["moves"].max() == 200
    assert study.report.is_file()
    assert compare(out=study.path).rows == study.rows
    assert len(study_runs) == 4


def test_functions_from_a_cell_reach_the_workers(tmp_path, monkeypatch):
    monkeypatch.setattr("dqn_snake.studies.panels.charts", lambda *_: {})  # to save time
    bonus = 7.0

    def network(shape):
        return torch.nn.Sequential(torch.nn.Linear(shape[0], 6), torch.nn.BatchNorm1d(6))

    parts = {"reward": lambda move: move.ate * 0 + bonus, "network": network}
    parts["loss"] = lambda q, y: (q - y).abs()
    options = TINY | {"learning_starts": 0, "gamma": 0, "seeds": 1, "workers": 1}
    study = compare(out=tmp_path, vary={"network": ["mlp", "plugin"]}, **options, **parts)
    assert [row["food_earned"] for row in study.rows] == [bonus, bonus]
    models = [load(tmp_path / f"runs/variant-{v}-seed-0.safetensors", parts) for v in (0, 1)]
    normed = [any(isinstance(m, torch.nn.BatchNorm1d) for m in a.network.modules()) for a in models]
    assert normed == [False, True]

    assert compare(out=tmp_path, **parts).rows == study.rows
    with pytest.raises(UserError, match="different study"):
        compare(out=tmp_path, **parts | {"loss": lambda q, y: (q - y) ** 2})


def holding_a_lock():
    lock = threading.Lock()
    return lambda move: move.ate * float(lock.locked())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"gamma": 0.9}}, "a list"),
        ({"vary": {"board": "6x6"}}, "a list"),
        ({"vary": "gamma=0.9,0.99"}, "a list"),
        ({"vary": {"gamma": []}}, "no values"),
        ({"variants": {"n_step": 3}}, "list of changes"),
        ({"vary": {"reward": [abs, round]}}, "a function cannot be varied"),
        ({"gama": 0.9}, "Did you mean 'gamma'"),
        ({"reward": holding_a_lock()}, "cannot be sent"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        compare(out=tmp_path / "study", **options)
    assert not (tmp_path / "study").exists()
