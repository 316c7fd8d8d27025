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


@pytest.mark.parametrize(
    ("vary", "options", "message"),
    [
        (["gama=0.9,0.99"], {}, "Did you mean 'gamma'"),
        (["gamma=0.9,2"], {}, "gamma = 2"),
        (["gamma"], {}, "KEY=A,B"),
        (["gamma=0.9,"], {}, "KEY=A,B"),
        (["gamma=0.9,0.90"], {}, "only one variant"),
        (["gamma=0.9", "gamma=0.8"], {}, "varied twice"),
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
