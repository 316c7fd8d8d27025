from pathlib import Path

import pytest

from dqn_snake import UserError
from dqn_snake.settings import PRESETS, Settings, parse_assignment, read_toml, resolve, to_toml
from dqn_snake.settings.reference import settings_help, settings_table
from dqn_snake.training.curriculum import training_rules
from dqn_snake.training.schedule import Schedule


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("board", ["16x16", "64x33"])
def test_a_config_file_gives_every_setting_back_over_any_preset(preset, board, tmp_path):
    settings = resolve(preset, {"board": board})
    (tmp_path / "c.toml").write_text(to_toml(settings), encoding="utf-8")
    assert read_toml(tmp_path / "c.toml").keys() == Settings.model_fields.keys()
    assert resolve("default", read_toml(tmp_path / "c.toml")) == settings


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    (tmp_path / "c.toml").write_bytes('\ufeffboard = "12×18"\r\n# 注释\r\ngamma = 0.9\r\n'.encode())
    settings = resolve("default", read_toml(tmp_path / "c.toml"))
    assert (settings.board, settings.gamma) == ("12x18", 0.9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"gamma = 0,9", "not valid TOML.*line 1"),
        ("gamma = 0.9".encode("utf-16"), "not UTF-8"),
        (b"format = 4", "format 4"),
        (b"#" * 2_000_000, "over 1,048,576 bytes"),
    ],
    ids=["syntax", "utf-16", "newer", "huge"],
)
def test_a_bad_file_is_named_with_the_cause(content, cause, tmp_path):
    (tmp_path / "c.toml").write_bytes(content)
    with pytest.raises(UserError, match=f"c.toml.*{cause}"):
        read_toml(tmp_path / "c.toml")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("gamma=0.9", 0.9),
        ("double = true", True),
        ("double=False", False),
        ("steps=2e6", 2_000_000),
        ("steps=2_000_000", 2_000_000),
        ("hidden=32,8", (32, 8)),
        ("hidden=[32, 8]", (32, 8)),
        ("steps=2,000,000", 2_000_000),
        ("hidden=64,128", (64, 128)),
        ("board_scales=.5,1", (0.5, 1)),
        ("hidden=32", (32,)),
        ("board=10X12", "10x12"),
        ("board=10", "10x10"),
        ("device=cuda:1", "cuda:1"),
    ],
)
def test_set_takes_values_as_people_type_them(text, value):
    key, parsed = parse_assignment(text)
    assert getattr(resolve("default", {key: parsed}), key) == value


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"gama": 0.9}, "unknown setting 'gama'. Did you mean 'gamma'"),
        ({"gamma": 1.5}, "gamma = 1.5.*less than or equal to 1"),
        ({"gamma": float("nan")}, "gamma = nan"),
        ({"gamma": True}, "gamma = True"),
        ({"reward_food": float("inf")}, "reward_food = inf"),
        ({"board": "65x3"}, "3 to 64"),
        ({"board": "big"}, "WIDTHxHEIGHT"),
        ({"hidden": [64, 5000]}, "hidden.*4096"),
        ({"games": 20_000}, "games.*16384"),
        ({"board": "4x4", "start_length": 5}, "start_length on 4x4"),
        ({"steps": 10}, "nothing is learned"),
        ({"replay_size": 100}, "replay_size must be at least"),
        ({"steps": 100, "learning_starts": 200}, "more than learning_starts"),
        ({"observation": "grid", "board_scales": 1.5}, "board_scales"),
        ({"atoms": 1}, "atoms must be"),
        ({"atoms": 5, "loss": "huber"}, "needs atoms = 0"),
        ({"steps": "many"}, "steps = 'many'"),
    ],
)
def test_a_bad_setting_is_named(chosen, message):
    with pytest.raises(UserError, match=message):
        resolve("default", chosen)


def test_a_huge_board_shrinks_the_presets_budgets_but_not_the_users():
    usual, huge = resolve(), resolve("default", {"board": 64})
    assert huge.eval_games < usual.eval_games / 10
    assert huge.steps < usual.steps
    assert resolve("default", {"board": 64, "eval_games": 77}).eval_games == 77


def test_the_help_and_the_docs_come_from_the_definition():
    assert all(f"{key} = " in settings_help() for key in Settings.model_fields)
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    assert settings_table() in page.read_text(encoding="utf-8")


def test_schedules_follow_the_moves():
    settings = Settings(
        steps=100_000, gamma=0.99, first_horizon=0.25, curriculum_share=0.5, reward_scale=0.1
    )
    start, middle, late, end = map(Schedule(settings).at, (0, 25_000, 75_000, 100_000))
    assert (start.epsilon, middle.epsilon) == pytest.approx((1, 0.005))
    rates = [moment.learning_rate / settings.learning_rate for moment in (middle, late, end)]
    assert rates == pytest.approx([1, 0.5, 0])
    assert [m.discounting.gamma for m in (start, middle, late)] == pytest.approx([0.96, 0.98, 0.99])
    assert [m.discounting.reward_scale for m in (start, late)] == pytest.approx([0.4, 0.1])
    further = Schedule(settings, first_move=60_000).at(60_000)
    assert (further.learning_rate, further.grown) == (settings.learning_rate / 2, 2)
    assert further.epsilon == pytest.approx(0.1045)


@pytest.mark.parametrize("preset", ["default", "classic", "cnn", "raw"])
@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"board": 64}, {"board": 16}),
        ({"wrap": True}, {"wrap": False}),
        ({}, {"board": 6}),
        ({"steps": 40_000}, {"steps": 9_000_000}),
    ],
)
def test_a_config_files_derived_values_are_derived_again(preset, first, then):
    stored = resolve(preset, first, {"gamma": 0.5}).model_dump()
    assert resolve("default", stored, then) == resolve(preset, then, {"gamma": 0.5})


def test_a_config_files_own_values_stay_on_another_board():
    stored = resolve("default", {"board": 64, "steps": 777_777, "games": 100}).model_dump()
    settings = resolve("default", stored, {"board": 16})
    assert (settings.steps, settings.games, settings.eval_games) == (777_777, 100, 100)


def test_small_boards_get_smaller_budgets_and_short_runs_enough_updates():
    usual, small, short = (resolve("default", c) for c in ({}, {"board": 6}, {"steps": 600_000}))
    assert small.steps < usual.steps / 10
    assert all(settings.steps / settings.round_moves > 1000 for settings in (usual, small, short))


def test_a_huge_board_trains_mostly_on_boards_of_the_usual_size():
    settings = resolve("default", {"board": 64})
    widths = [training_rules(settings, scale).board.width for scale in settings.board_scales]
    assert widths == [8, 10, 16, 16, 16, 22, 64]
    assert settings.steps == resolve().steps // 2


@pytest.mark.parametrize(
    ("side", "first", "middle"),
    [
        (6, {4, 6}, {6}),
        (10, {4, 6, 8}, {6, 8, 10}),
        (16, {4, 6, 8}, {6, 8, 10, 12}),
        (20, {4, 6, 8}, {6, 8, 10, 12}),
        (64, {4, 6, 8}, {6, 8, 10, 12}),
    ],
)
def test_raw_begins_on_the_same_boards_whichever_comes_last(side, first, middle):
    settings = resolve("raw", {"board": side})

    def widths(scales):
        return {training_rules(settings, scale).board.width for scale in scales}

    assert widths(settings.first_board_scales) == first
    assert widths(settings.middle_board_scales) == middle
    assert max(widths(settings.board_scales)) == side


def test_a_short_raw_run_learns_from_fresher_moves_and_shorter_returns():
    usual, short = resolve("raw", {"board": 10}), resolve("raw", {"board": 10, "steps": 850_000})
    assert (usual.replay_size, usual.n_step) == (400_000, 96)
    assert (short.replay_size, short.n_step) == (100_000, 24)


def test_a_short_run_trusts_its_risk_head_less_unless_told_otherwise():
    usual, short = resolve(), resolve("default", {"steps": 150_000})
    assert short.risk_weight == usual.risk_weight / 100 and short.n_step < usual.n_step
    assert resolve("default", {"steps": 150_000, "risk_weight": 200}).risk_weight == 200


def test_a_level_brings_its_size_even_over_a_config_file():
    level = "......\n" * 3 + "##....\n"
    assert resolve("default", resolve().model_dump(), {"level": level}).board == "6x4"
    with pytest.raises(UserError, match="cannot be played on 8x8"):
        resolve("default", {"level": level, "board": 8})


def test_rainbow_is_classic_with_six_parts():
    classic = dict(resolve("classic"))
    changed = {key for key, value in resolve("rainbow") if classic[key] != value}
    assert changed == {"double", "dueling", "prioritized", "n_step", "noisy", "atoms"}
