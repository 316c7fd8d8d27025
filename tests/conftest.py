import os

import pytest

# The tests already run on every core, and PyTorch's own threads would only fight them.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def study_runs(monkeypatch):
    """A study trains in this process and draws nothing, to save time. Lists the runs trained."""
    from dqn_snake.studies.jobs import attempt

    runs = []

    def here(work, specs, *_):
        for spec in specs:
            runs.append((spec.variant, spec.settings.seed))
            yield spec, attempt(work, spec)

    monkeypatch.setattr("dqn_snake.studies.running.run_in_pool", here)
    monkeypatch.setattr("dqn_snake.studies.panels.charts", lambda *_: {})
    return runs
