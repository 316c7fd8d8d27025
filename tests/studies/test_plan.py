import pytest

from dqn_snake import UserError
from dqn_snake.settings import resolve
from dqn_snake.studies.plan import make_plan, parse_variation


def plan(*vary, **options):
    return make_plan(vary=[parse_variation(text) for text in vary], **options)


def names(study):
    return [variant.name for variant in study.variants]


def test_the_default_study_is_the_classic_agent_four_ways():
    assert names(plan()) == ["plain", "Double", "Dueling", "Double + Dueling"]
    assert [variant.settings for variant in plan().variants] == [
        resolve("classic", {"double": double, "dueling": dueling})
        for dueling in (False, True)
        for double in (False, True)
    ]


def test_a_grid_holds_every_combination():
    assert names(plan("gamma=0.9, 0.99", "hidden=[64,16],8")) == [
        "gamma=0.9 hidden=[64,16]",
        "gamma=0.9 hidden=[8]",
        "gamma=0.99 hidden=[64,16]",
        "gamma=0.99 hidden=[8]",
    ]


def test_one_at_a_time_starts_from_the_preset():
    both = {"board_scales": 1, "first_board_scales": 1}
    study = plan(
        "double=true,false", "n_step=1", preset="default", one_at_a_time=True, extra=[both]
    )
    changes = [{}, {"double": False}, {"n_step": 1}, both]
    assert [variant.settings for variant in study.variants] == [
        resolve("default", {"threads": 1}, change) for change in changes
    ]
    assert names(study)[:3] == ["baseline", "double=false", "n_step=1"]


def test_variants_play_the_same_number_of_games_on_any_board():
    assert len({variant.settings.eval_games for variant in plan("board=8x8,32x32").variants}) == 1


def test_plain_lists_of_three_digit_numbers_are_not_taken_for_thousands():
    assert parse_variation("batch_size=64,128,256") == ("batch_size", [64, 128, 256])
    assert names(plan("learning_starts=5e3,0")) == ["learning_starts=5000", "learning_starts=0"]


def test_levels_go_by_their_names_and_no_two_variants_share_one(tmp_path):
    files = [tmp_path / side / "maze.txt" for side in "ab"]
    for file, row in zip(files, ("##....", "....##"), strict=True):
        file.parent.mkdir()
        file.write_text("\n".join([row, *["......"] * 5]))
    study = make_plan(vary=[("level", ["none", "rooms", *map(str, files)])])
    assert names(study) == ["level=none", "level=rooms", "level=maze", "level=maze (variant 3)"]
    assert study.variants[2].rules.describe() == "6x6, level maze"


@pytest.mark.parametrize(
    ("vary", "options", "message"),
    [
        (["gama=0.9,0.99"], {}, "Did you mean 'gamma'"),
        (["gamma=0.9,2"], {}, "gamma = 2"),
        (["gamma"], {}, "KEY=A,B"),
        (["gamma=0.9,"], {}, "KEY=A,B"),
        (["gamma=0.9,0.90"], {}, "only one variant"),
        (["gamma=0.9", "gamma=0.8"], {}, "varied twice"),
        (["learning_starts=5,000,20,000"], {}, "without commas"),
        (["learning_starts=2,500,7,500"], {}, "without commas"),
        (["batch_size=1,024"], {}, "without commas"),
        (["level=none,rooms"], {"fixed": {"board": "8x8"}}, "cannot be played on 8x8"),
        (["seed=1,2"], {}, "--seeds"),
        (["gamma=0.9,0.8"], {"fixed": {"gamma": 0.5}}, "both set and varied"),
        ([], {"fixed": {"eval_games": 0}}, "evaluation game"),
        ([], {"one_at_a_time": True}, "something to vary"),
        ([f"key{n}=1,2" for n in range(40)], {}, "at most 64"),
    ],
)
def test_a_bad_plan_is_refused_with_the_cause(vary, options, message):
    with pytest.raises(UserError, match=message):
        plan(*vary, **options)
