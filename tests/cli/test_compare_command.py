import csv
import json
from pathlib import Path

import pytest
from filelock import FileLock

import dqn_snake
from dqn_snake.cli import main
from dqn_snake.studies import study
from dqn_snake.studies.folder import StudyFolder
from dqn_snake.studies.jobs import attempt

TINY = "--board 4x4 --steps 200 --games 5 --set games=50 --set learning_starts=0 --set batch_size=8"
TWO = f"{TINY} --vary double=false,true"


@pytest.fixture(autouse=True)
def trained(monkeypatch):
    """Trains in this process and draws nothing, to save time. Lists the runs that were trained."""
    runs = []

    def here(work, orders, _):
        for order in orders:
            runs.append((order.variant, order.settings.seed))
            yield order, attempt(work, order)

    monkeypatch.setattr(study, "run_in_pool", here)
    monkeypatch.setattr("dqn_snake.studies.figures.draw", lambda *_: {})
    return runs


def compare(folder, options="", *more):
    return main(["compare", "--out", str(folder), *options.split(), *map(str, more)])


def table(folder):
    with (folder / "runs.csv").open() as file:
        return [row | {"seconds": None} for row in csv.DictReader(file)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_run_of_a_study_is_the_run_that_train_makes(tmp_path, capsys):
    assert compare(tmp_path / "study", f"{TWO} --seeds 3 --eval-seed 7") == 0
    assert "Food eaten: " in capsys.readouterr().out
    settings = StudyFolder(tmp_path / "study").manifest().plan.variants[1].settings.model_dump()
    alone = dqn_snake.train("classic", tmp_path / "run", **settings | {"seed": 2})
    stored = dqn_snake.load(tmp_path / "study/runs/variant-1-seed-2.safetensors")
    assert stored.network.output.weight.equal(alone.network.output.weight)
    score = float(table(tmp_path / "study")[-1]["mean_score"])
    assert score == dqn_snake.evaluate(alone, games=5, seed=7).mean_score


def test_a_stopped_study_goes_on_and_takes_more_seeds(tmp_path, trained, monkeypatch):
    here = study.run_in_pool

    def interrupted(*arguments):
        yield next(here(*arguments))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(study, "run_in_pool", interrupted)
        assert compare(tmp_path / "a", f"{TWO} --seeds 1") == 130
    assert compare(tmp_path / "a", f"{TWO} --seeds 1") == 0
    assert compare(tmp_path / "a", "--seeds 2") == 0
    assert compare(tmp_path / "a", "--seeds 1") == 0
    assert trained == [(0, 0), (1, 0), (0, 1), (1, 1)]
    compare(tmp_path / "b", f"{TWO} --seeds 2")
    assert table(tmp_path / "a") == table(tmp_path / "b")


def test_a_failed_run_is_reported_and_tried_again(tmp_path, trained, capsys):
    for _ in range(2):
        with pytest.raises(SystemExit, match="1"):
            compare(tmp_path, f"{TINY} --vary device=cuda:99,cpu --seeds 1")
    assert trained == [(0, 0), (1, 0), (0, 0)]
    assert [row["variant"] for row in table(tmp_path)] == ["device=cpu"]
    assert "cuda:99 is not there" in capsys.readouterr().err
    assert "cuda:99 is not there" in (tmp_path / "report.html").read_text()


def test_a_different_study_or_a_second_command_is_refused(tmp_path, capsys):
    compare(tmp_path, f"{TWO} --seeds 1")
    before = contents(tmp_path)
    assert compare(tmp_path, f"{TWO} --set gamma=0.5") == 2
    assert "It has 0.95 for gamma" in capsys.readouterr().err
    with FileLock(tmp_path / ".study.lock"):
        assert compare(tmp_path, "--seeds 2") == 2
    assert "another command" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_study_goes_on_only_with_its_own_plugin(tmp_path, capsys):
    plugin, folder = tmp_path / "mine.py", tmp_path / "study"
    plugin.write_text("def reward(move): return move.ate * 1.0")
    assert compare(folder, f"{TWO} --seeds 1 --plugin", plugin) == 0
    assert compare(folder) == 2
    assert "--plugin" in capsys.readouterr().err
    assert compare(folder, "--plugin", plugin) == 0
    plugin.write_text("def reward(move): return move.ate * 2.0")
    assert compare(folder, "--plugin", plugin) == 2
    assert "plugin's SHA-256" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("report.html", "mine", "holds other files"),
        ("study.json", "[1]", "not from a study"),
        ("study.json", json.dumps({"format": 1}), "not from a study"),
        ("study.json", json.dumps({"format": 2}), "format 2"),
    ],
)
def test_other_files_are_left_alone(tmp_path, capsys, name, text, message):
    (tmp_path / name).write_text(text)
    assert compare(tmp_path, TWO) == 2
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


@pytest.mark.parametrize("options", ["--seeds 0", "--workers 0", "--games 0", "--preset clasic"])
def test_a_mistake_leaves_no_folder(tmp_path, options):
    assert compare(tmp_path / "study", options) == 2
    assert not (tmp_path / "study").exists()


def test_a_table_held_open_by_a_spreadsheet_does_not_cost_the_page(tmp_path, monkeypatch, capsys):
    replace = Path.replace

    def refuse_tables(source, target):
        if target.suffix == ".csv":
            raise PermissionError(13, "in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse_tables)
    assert compare(tmp_path, f"{TWO} --seeds 1") == 0
    assert "Could not update" in capsys.readouterr().err
    assert (tmp_path / "report.html").exists()
