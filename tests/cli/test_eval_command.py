import json
from pathlib import Path

import pytest

from dqn_snake import UserError, evaluate, load
from dqn_snake.board import Rules
from dqn_snake.cli import main
from dqn_snake.dqn.model_file import encode_model
from dqn_snake.game.records import read_records

TRAINED_FOR = {
    "odd": Rules.of(8, start_length=7, hunger_limit=12),
    "eight": Rules.of(8),
    "six": Rules.of(6),
    "ring": Rules.of(6, level="random", wrap=True),
}


@pytest.fixture(scope="module")
def models():
    agent, files = load("champion"), {}
    for name, rules in TRAINED_FOR.items():
        agent.rules = rules
        files[name] = encode_model(agent, {})
    return files


@pytest.fixture
def run(models, tmp_path, monkeypatch, capsys):
    """Runs `eval` among the models. Gives its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    for name, model in models.items():
        Path(name).write_bytes(model)
    return lambda words: (main(["eval", "--games=2", *words.split()]), *capsys.readouterr())


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("odd greedy --board 8x8", ("8x8", 7, 12, None, False)),
        ("champion greedy six", ("6x6", 3, 144, None, False)),
        ("greedy ring", ("6x6", 3, 144, "random", True)),
        ("odd six --board 5", ("5x5", 3, 100, None, False)),
        ("odd eight --start-length 4 --hunger-limit 1e1", ("8x8", 4, 10, None, False)),
        ("ring six --level none --no-wrap", ("6x6", 3, 144, None, False)),
        ("random greedy --board 4 --wrap", ("4x4", 3, 64, None, True)),
    ],
)
def test_one_table_means_the_same_games(run, words, rules):
    code, out, _ = run(f"{words} --json --record games.jsonl")
    keys = ("board", "start_length", "hunger_limit", "level", "wrap")
    assert (code, {tuple(map(json.loads(line).get, keys)) for line in out.splitlines()}) == (
        0,
        {rules},
    )
    starts = {(r.game, r.rules, r.foods[0]) for r in read_records("games.jsonl")}
    assert len(starts) == 2


@pytest.mark.parametrize(
    ("words", "flags"),
    [
        ("eight six greedy", "--board"),
        ("odd six --board 8x8", "--start-length and --hunger-limit"),
        ("ring six", "--level and --wrap or --no-wrap"),
    ],
)
def test_agents_that_disagree_are_refused_with_the_flags_to_choose(run, words, flags):
    code, out, err = run(words)
    assert (code, out) == (2, "")
    assert err.endswith(f"Choose with {flags}\n")


def test_the_table_shows_rules_that_are_not_the_usual_ones(run):
    assert run("odd greedy")[1].count("8x8, start length 7, hunger limit 12") == 2


def test_a_follower_that_cannot_play_the_level_says_why_before_any_game(run):
    code, out, err = run("ring cycle")
    assert (code, out, "cycle" in err) == (2, "", True)


def test_a_level_may_need_the_chosen_start_and_may_be_unfillable(run):
    Path("nook.txt").write_text("#.@.\n.#..\n....\n....\n")
    assert run("greedy --level nook.txt")[0] == 2
    code, out, err = run("greedy --level nook.txt --start-length 2")
    assert (code, "4x4, level nook" in out, err.count("cannot be filled")) == (0, True, 1)


@pytest.mark.parametrize("flag", ["--record=study.json", "--plot=study.png", "--plot=study.svg"])
def test_a_file_of_another_kind_is_replaced_only_by_force(run, flag):
    file = Path(flag.partition("=")[2])
    file.write_text('{"format": 1, "seeds": 5}')
    code, _, err = run(f"random {flag}")
    assert (code, "--force" in err, file.read_text()) == (2, True, '{"format": 1, "seeds": 5}')
    assert run(f"random {flag} --force")[0] == 0
    assert run(f"random {flag}")[0] == 0


def test_python_keeps_other_files_too(tmp_path):
    (file := tmp_path / "model.safetensors").write_bytes(b"\xff\x00weights")
    with pytest.raises(UserError, match="not a file of game records"):
        evaluate("random", games=1, record=file)
    with pytest.raises(UserError, match="is a folder"):
        evaluate("random", games=1, record=tmp_path, force=True)
    evaluate("random", games=1, record=file, force=True)
    assert len(list(read_records(file))) == 1


def test_only_the_lost_games_are_recorded_but_all_are_counted(run):
    run("greedy --board 5x4 --games 40 --record all.jsonl")
    _, out, _ = run("greedy --board 5x4 --games 40 --record lost.jsonl --lost-only --json")
    lost = [record for record in read_records("all.jsonl") if record.outcome != "won"]
    assert 0 < len(lost) < json.loads(out)["games"] == 40
    assert list(read_records("lost.jsonl")) == lost
    assert "needs --record" in run("greedy --lost-only")[2]


def test_a_missing_folder_is_named(run):
    assert "there is no folder nowhere" in run("random --record nowhere/games.jsonl")[2]
