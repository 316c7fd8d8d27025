import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import ReshapeObservation, vector
from stable_baselines3.common.env_checker import check_env as check_for_sb3

from dqn_snake import Position, UserError
from dqn_snake.board import Rules
from dqn_snake.envs import SnakeVectorEnv, observe
from dqn_snake.game import simulator
from dqn_snake.game.rules import TURNS, UP
from dqn_snake.observations import OBSERVATIONS
from dqn_snake.solvers import CellTree

ID = "dqn_snake:Snake-v0"
MAZE = Position(4, 3, ((0, 0), (3, 0)), (0, 2), walls=[(1, 1)], wrap=True)
WON = Position(
    3, 3, [(x, 0) for x in range(3)], None, walls=[(x, y) for x in range(3) for y in (1, 2)]
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_both_checkers_pass_without_a_warning(observation, relative):
    env = gymnasium.make(ID, observation=observation, relative_actions=relative)
    check_env(env.unwrapped)
    check_for_sb3(env, skip_render_check=False)


@pytest.mark.parametrize("imports", ["gymnasium, dqn_snake", "dqn_snake, gymnasium", "gymnasium"])
def test_it_is_found_in_any_import_order_and_needs_no_pytorch(imports):
    code = (
        f"import sys, {imports}; gymnasium.make_vec({ID!r}, 2); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "options",
    [
        {"board": "4x4", "hunger_limit": 6, "rewards": {"move": -0.25, "death": -3}},
        {"board": "5x3", "observation": "grid", "max_episode_steps": 7},
        {"board": "6x6", "observation": "regions", "relative_actions": True},
        {"board": "6x6", "level": "random", "wrap": True, "max_episode_steps": 9},
    ],
)
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_vector_env_plays_as_the_sync_one(options, mode):
    native = gymnasium.make_vec(ID, 5, autoreset_mode=mode, **options)
    sync = gymnasium.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, SnakeVectorEnv) and native.metadata["autoreset_mode"] == mode
    assert SnakeVectorEnv.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP

    def reset_both(**given):
        assert_same(native.reset(options=dict(given)), sync.reset(options=dict(given)))

    native.action_space.seed(0)
    assert_same(native.reset(seed=3), sync.reset(seed=3))
    start, endings = native.positions()[0], 0
    for step in range(100):
        actions = native.action_space.sample()
        ours = native.step(actions)
        assert_same(ours, sync.step(actions))
        over = ours[2] | ours[3]
        endings += over.sum()
        if mode == AutoresetMode.DISABLED and over.any():
            reset_both(reset_mask=over)
        if step == 40:
            reset_both(reset_mask=np.array([True, False, True, False, False]))
        if step == 60:
            reset_both(reset_mask=np.array([False, True, True, False, True]), position=start)
    assert endings > 15


def assert_same(ours, theirs):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in ours], [theirs[key] for key in ours]
    if isinstance(ours, tuple | list) or getattr(ours, "dtype", None) == np.dtype(object):
        for mine, other in zip(ours, theirs, strict=True):
            assert_same(mine, other)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reset_mask": np.array([0, 1])}, "booleans"),
        ({"reset_mask": np.array([False, False])}, "at least one"),
        ({"reset_mask": np.array([True])}, "each of the 2"),
        ({"positon": MAZE}, "Did you mean 'position'"),
        ({"position": "rooms"}, "takes a dqn_snake.Position"),
        ({"position": [MAZE]}, "each of the 2"),
        ({"position": MAZE}, "no value for a wall"),
        ({"position": Position(5, 5, ((0, 0),), (1, 1))}, "is on 5x5"),
        ({"position": WON}, "fills the board"),
    ],
)
def test_a_bad_reset_is_refused_and_changes_nothing(options, message):
    env = SnakeVectorEnv(2, board="4x3", observation="grid")
    env.reset(seed=0)
    before = env.positions()
    with pytest.raises(UserError, match=message):
        env.reset(options=options)
    assert env.positions() == before


def test_without_autoreset_a_finished_game_must_be_reset():
    env = SnakeVectorEnv(2, autoreset_mode="Disabled", hunger_limit=1)
    env.reset(seed=0)
    assert env.step([UP, UP])[2].all()
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
        env.step([UP, UP])


def test_a_game_goes_on_from_a_position_and_the_next_one_starts_afresh():
    env = gymnasium.make(ID, board="9x9")

    def after_eating(seed):
        seen, info = env.reset(seed=seed, options={"position": MAZE})
        assert env.unwrapped.position() == MAZE and info["score"] == 0
        np.testing.assert_array_equal(seen, observe([MAZE])[0])
        assert env.step(UP)[1] == 1
        return env.unwrapped.position()

    assert after_eating(1) == after_eating(1)
    assert len({after_eating(seed).food for seed in range(8)}) > 2
    env.reset()
    assert env.unwrapped.position().body == ((4, 4), (3, 4), (2, 4))
    with pytest.raises(UserError, match="no option 'reset_mask'"):
        env.reset(options={"reset_mask": True})
    many, positions = SnakeVectorEnv(2), [MAZE, env.unwrapped.position()]
    many.reset(options={"position": positions})
    assert many.positions() == positions


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_a_level_passes_the_checker(observation):
    env = gymnasium.make(ID, level="rooms", wrap=True, observation=observation)
    check_env(env.unwrapped)
    position = env.unwrapped.position()
    assert position.wrap and position.walls == Rules.of(level="rooms").walls


def test_only_walls_widen_the_grids_space():
    kinds = {}, {"wrap": True}, {"level": "random"}
    spaces = [gymnasium.make(ID, observation="grid", **kind).observation_space for kind in kinds]
    assert [space.low.min() for space in spaces] == [0, 0, -1]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_plays_on_alike(make, observation, clone):
    env = make(ID, board="6x6", level="random", observation=observation)
    env.reset(seed=0)
    env.action_space.seed(0)
    twin, compiled = clone(env), len(simulator.step.signatures)
    for _ in range(30):
        action = env.action_space.sample()
        result = env.step(action)
        assert_same(result, twin.step(action))
        if np.any(result[2]):
            assert_same(env.reset(), twin.reset())
    assert len(simulator.step.signatures) == max(compiled, 1)


def test_an_agent_drives_the_vector_env_through_its_wins():
    env, agent, wins = SnakeVectorEnv(3, board="4x4"), CellTree(), 0
    env.reset(seed=0)
    for _ in range(150):
        wins += (env.step(agent.act(env.positions()))[4]["outcome"] == "won").sum()
    assert wins >= 6


def test_it_works_under_gymnasiums_vector_wrappers():
    env = gymnasium.make_vec(ID, 4, board="4x4", observation="grid")
    env = vector.RecordEpisodeStatistics(env)
    env = vector.NormalizeReward(vector.NormalizeObservation(env))
    env = vector.DictInfoToList(vector.ReshapeObservation(env, (4, 4, 4)))
    env.reset(seed=0)
    for _ in range(3):
        seen, _, terminated, _, infos = env.step(np.full(4, UP))
    assert seen.shape == (4, 4, 4, 4) and terminated.all()
    assert [info["episode"]["r"] for info in infos] == [info["score"] - 1 for info in infos]


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_a_won_game_stays_within_the_space_and_earns_its_rewards(observation):
    env = gymnasium.make(ID, board="4x4", observation=observation, rewards={"win": 5})
    seen, info = env.reset(seed=1)
    total = 0
    while info["outcome"] == "playing":
        position = env.unwrapped.position()
        np.testing.assert_array_equal(seen, observe([position], observation)[0])
        seen, reward, terminated, truncated, info = env.step(CellTree().act([position])[0])
        assert seen in env.observation_space
        total += reward
    assert (info["outcome"], info["score"], total) == ("won", 13, 18)
    assert terminated and not truncated
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("relative", [False, True])
def test_the_mask_foretells_every_crash(relative):
    env = gymnasium.make_vec(ID, 64, board="4x4", relative_actions=relative)
    _, info = env.reset(seed=0)
    random, over, crashes = np.random.default_rng(0), np.zeros(64, bool), 0
    for _ in range(100):
        mask = info["action_mask"]
        actions = (mask * 0.5 + random.random(mask.shape)).argmax(axis=1)
        judged = ~over & ~mask.all(axis=1)
        _, _, over, _, info = env.step(actions)
        crashed = np.isin(info["outcome"], ["wall", "body"])
        assert mask.any(axis=1).all()
        assert (crashed == (mask[np.arange(64), actions] == 0))[judged].all()
        crashes += crashed[judged].sum()
    assert crashes > 50


def test_relative_actions_turn_left_straight_and_right():
    env = gymnasium.make(ID, relative_actions=True)
    for turn, head in enumerate([(8, 7), (9, 8), (8, 9)]):
        env.reset(seed=0)
        env.step(turn)
        assert env.unwrapped.position().body[0] == head


def test_a_turned_observation_ends_with_the_heading():
    env = gymnasium.make(ID, observation="regions")
    env.reset(seed=0)
    for action in TURNS[UP]:
        env.step(UP)
        assert env.step(action)[0][-4:].tolist() == np.eye(4)[action].tolist()


def test_the_grid_holds_the_whole_state():
    position = Position(4, 3, ((1, 1), (1, 2), (2, 2), (2, 1)), (3, 0), hunger=12)
    body, head, food, hunger = observe([position], "grid").reshape(4, 3, 4)
    assert (body * 4).tolist() == [[0, 0, 0, 0], [0, 4, 1, 0], [0, 3, 2, 0]]
    assert np.argwhere(head).tolist() == [[1, 1]] and np.argwhere(food).tolist() == [[0, 3]]
    assert (hunger == 0.25).all()
    env = ReshapeObservation(gymnasium.make(ID, board="4x3", observation="grid"), (4, 3, 4))
    assert env.reset(seed=0)[0][1, 1, 2] == 1
    with pytest.raises(UserError, match="one board"):
        observe([position, Position(5, 3, position.body, (0, 0))], "grid")


def test_games_differ_by_seed_and_episode_and_from_evaluation_games():
    env = gymnasium.make(ID, board="64x64")
    foods = [simulator.to_positions(simulator.new_games(Rules.of(64), 0, [0]))[0].food]
    for seed in (0, None, None, 1, None, 0):
        env.reset(seed=seed)
        foods.append(env.unwrapped.position().food)
    assert len(set(foods[:-1])) == 6 and foods[-1] == foods[1]


def test_rendering():
    env = gymnasium.make(ID, board="5x4", render_mode="rgb_array", cell_size=10)
    env.reset(seed=0)
    assert env.render().shape == (40, 50, 3)
    many = gymnasium.make_vec(ID, 3, render_mode="ansi")
    many.reset(seed=0)
    assert [frame.count("@") for frame in many.render()] == [1, 1, 1]
    assert all(frame.isascii() for frame in many.render())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": "2x9"}, "each side"),
        ({"observation": "pixels"}, "one of classic"),
        ({"rewards": {"fod": 1}}, "any of food"),
        ({"rewards": {"food": float("nan")}}, "finite"),
        ({"render_mode": "human"}, "rgb_array or ansi"),
        ({"num_envs": 10**9}, "num_envs"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"autoreset_mode": "same"}, "SameStep"),
        ({"level": "room"}, "Did you mean 'rooms'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(UserError, match=message):
        SnakeVectorEnv(**options)


@pytest.mark.parametrize("actions", [[0, 4], [-1, 0], [0.0, 1.0], [0], [[0], [1]], ["U", "D"]])
def test_bad_actions_are_refused(actions):
    env = SnakeVectorEnv(2)
    env.reset(seed=0)
    before = env.positions()
    with pytest.raises(UserError, match="action"):
        env.step(actions)
    assert env.positions() == before
