import tempfile

import pytest

from dqn_snake.training import recorder


@pytest.fixture(autouse=True)
def quick_curves(monkeypatch):
    monkeypatch.setattr(recorder, "curves_png", lambda rows, _: b"%d rows" % len(rows))


@pytest.fixture(autouse=True)
def rescues(monkeypatch, tmp_path_factory):
    """Where a run is saved if its own folder fails."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder
