import csv
import itertools
import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

import dqn_snake
from dqn_snake.cli import main
from dqn_snake.studies import running
from dqn_snake.studies.folder import StudyFolder

TINY = "--board 4x4 --steps 200 --games 5 --set games=50 --set learning_starts=0 --set batch_size=8"
TWO = f"{TINY} --vary double=false,true"

pytestmark = pytest.mark.usefixtures("study_runs")
STORED = Path(__file__).parents[1] / "fixtures" / "format-1" / "study"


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
    weights = zip(stored.network.parameters(), alone.network.parameters(), strict=True)
    assert all(ours.equal(theirs) for ours, theirs in weights)
    score = float(table(tmp_path / "study")[-1]["mean_score"])
    assert score == dqn_snake.evaluate(alone, games=5, seed=7).mean_score


def test_a_stopped_study_goes_on_and_takes_more_seeds(tmp_path, study_runs, monkeypatch):
    here = running.run_in_pool

    def interrupted(*arguments):
        yield next(here(*arguments))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(running, "run_in_pool", interrupted)
        assert compare(tmp_path / "a", f"{TWO} --seeds 1") == 130
    assert compare(tmp_path / "a", f"{TWO} --seeds 1") == 0
    assert compare(tmp_path / "a", "--seeds 2") == 0
    assert study_runs == [(0, 0), (1, 0), (0, 1), (1, 1)]
    compare(tmp_path / "b", f"{TWO} --seeds 2")
    assert table(tmp_path / "a") == table(tmp_path / "b")


def test_fewer_seeds_hold_and_the_other_runs_are_kept(tmp_path, study_runs, monkeypatch, capsys):
    here = running.run_in_pool

    def interrupted(*arguments):
        yield from itertools.islice(here(*arguments), 4)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(running, "run_in_pool", interrupted)
        assert compare(tmp_path, f"{TWO} --seeds 100") == 130
    assert compare(tmp_path, "--seeds 1") == 0
    assert "2 stored runs of later seeds are kept" in capsys.readouterr().err
    assert compare(tmp_path) == 0
    assert len(table(tmp_path)) == 2
    assert compare(tmp_path, "--seeds 2") == 0
    assert (len(table(tmp_path)), len(study_runs)) == (4, 4)


def test_a_study_of_release_0_3_opens_reports_and_goes_on(tmp_path, study_runs):
    folder = shutil.copytree(STORED, tmp_path / "old")
    assert compare(folder) == 0
    assert study_runs == []
    assert [float(row["mean_score"]) for row in table(folder)] == [0, 0.2, 0] * 2
    assert (
        dqn_snake.evaluate(folder / "runs/variant-1-seed-1.safetensors", games=5).mean_score == 0.2
    )
    first_command = f"{TWO} --steps 400 --set hidden=4"
    assert compare(folder, f"{first_command} --seeds 4") == 0
    assert study_runs == [(0, 3), (1, 3)]
    assert "0.3 or earlier" in (folder / "report.html").read_text("utf-8")


def test_a_study_holds_its_level_so_the_file_may_go(tmp_path):
    level = tmp_path / "nook.txt"
    level.write_text("##..\n....\n....\n....\n")
    assert compare(tmp_path / "a", f"{TWO} --seeds 1 --wrap --level", level) == 0
    level.unlink()
    assert compare(tmp_path / "a", "--seeds 2") == 0
    assert "4x4, level nook, wrap" in (tmp_path / "a/report.html").read_text()
    rules = dqn_snake.load(tmp_path / "a/runs/variant-1-seed-1.safetensors").rules
    assert (rules.walls, rules.wrap) == (((0, 0), (1, 0)), True)


def test_a_file_managers_litter_does_not_make_a_folder_used(tmp_path):
    for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
        (tmp_path / name).write_text("litter")
    assert compare(tmp_path, f"{TWO} --seeds 1 --steps 2e2") == 0


def test_a_failed_run_is_reported_and_tried_again(tmp_path, study_runs, capsys):
    for _ in range(2):
        with pytest.raises(SystemExit, match="1"):
            compare(tmp_path, f"{TINY} --vary device=cuda:99,cpu --seeds 1")
    assert study_runs == [(0, 0), (1, 0), (0, 0)]
    assert [row["variant"] for row in table(tmp_path)] == ["device=cpu"]
    assert "device=cuda:99, seed 0: FAILED" in capsys.readouterr().err
    assert "device=cuda:99, seed 0: " in (tmp_path / "report.html").read_text("utf-8")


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
        ("study.json", json.dumps({"format": 3}), "format 3"),
    ],
)
def test_other_files_are_left_alone(tmp_path, capsys, name, text, message):
    (tmp_path / name).write_text(text)
    assert compare(tmp_path, TWO) == 2
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: text}


@pytest.mark.parametrize(
    "options", ["--seeds 0", "--workers 0", "--games 0", "--preset clasic", "--set out=x"]
)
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
