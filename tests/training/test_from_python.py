import pickle
from contextlib import contextmanager

import numpy as np
import pytest
import torch

import dqn_snake
from dqn_snake import Position, UserError
from dqn_snake.training.checkpoint import Checkpoint
from dqn_snake.training.folder import RunFolder
from tests.training.support import results, resume, train

POSITIONS = [Position(6, 6, ((2, 2), (1, 2)), (x, 4)) for x in range(6)]


def test_a_callback_gets_every_row(tmp_path):
    rows = []
    agent = train(tmp_path, steps=320, callback=rows.append)
    assert rows == RunFolder(tmp_path).metrics() == agent.curves.rows
    assert dqn_snake.load(tmp_path).curves.rows == rows
    assert "data:image/png" in agent._repr_html_()


def test_a_callbacks_exception_reaches_the_caller_after_the_run_is_saved(tmp_path):
    def prune(row):
        if row["moves"] >= 160:
            raise LookupError("pruned")

    with pytest.raises(LookupError, match="pruned"):
        train(tmp_path, callback=prune)
    assert Checkpoint.read(RunFolder(tmp_path).checkpoint).moves == 160


@pytest.mark.parametrize("extra", [{"gamma": 0.5}, {"preset": "classic"}, {"init": "champion"}])
def test_resume_takes_nothing_that_would_make_another_run(tmp_path, extra):
    with pytest.raises(UserError, match=next(iter(extra))):
        resume(tmp_path, **extra)


@contextmanager
def doubles():
    torch.set_default_dtype(torch.float64)
    try:
        yield
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("preset", ["default", "cnn"])
def test_the_callers_pytorch_state_does_not_matter(tmp_path, preset):
    changes = {"steps": 240, "channels": 4, "noisy": True, "atoms": 3}
    q = train(tmp_path / "plain", preset, **changes).q_values(POSITIONS)
    states = {
        "doubles": doubles,
        "no_grad": torch.no_grad,
        "inference": torch.inference_mode,
        "autocast": lambda: torch.autocast("cpu"),
        "device": lambda: torch.device("meta"),
    }
    for name, state in states.items():
        random = torch.get_rng_state()
        with state():
            train(tmp_path / name, preset, callback=lambda row: row["moves"] == 160, **changes)
            resume(tmp_path / name)
            np.testing.assert_array_equal(dqn_snake.load(tmp_path / name).q_values(POSITIONS), q)
        assert results(tmp_path / name) == results(tmp_path / "plain")
        assert torch.equal(torch.get_rng_state(), random)


def test_a_pickled_agent_plays_on_alike():
    champion = dqn_snake.load("champion")
    copy = pickle.loads(pickle.dumps(champion))
    np.testing.assert_array_equal(copy.q_values(POSITIONS), champion.q_values(POSITIONS))
