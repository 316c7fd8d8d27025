from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from dqn_snake import Position, UserError
from dqn_snake.board import Board, Rules
from dqn_snake.game import rules, simulator
from dqn_snake.game.compiled import kernel
from dqn_snake.game.rewards import Rewards
from dqn_snake.game.rules import (
    BODY,
    DOWN,
    LEFT,
    OUTCOMES,
    PLAYING,
    RIGHT,
    STARVED,
    TURNS,
    UP,
    WALL,
    WON,
)
from dqn_snake.game.simulator import Purpose, from_positions, new_games, to_positions
from tests.game import slow_snake


def careful_random_actions(games, rng):
    """Mostly safe, so that games last long enough to fill small boards."""
    preference = rng.random((len(games), 4)) - 0.97 * simulator.fatal_actions(games)
    return preference.argmax(axis=1)


def mixed_batch(kinds, seed):
    return np.concatenate([new_games(kind, seed, [i]) for i, kind in enumerate(kinds)])


def check_against_slow_version(games, rng, moves):
    for _ in range(moves):
        games = games[games["outcome"] == PLAYING]
        before, actions = to_positions(games), careful_random_actions(games, rng)
        fatal = simulator.fatal_actions(games)
        simulator.step(games, actions)
        for i, after in enumerate(to_positions(games)):
            body, hunger, ate, outcome = slow_snake.play(before[i], actions[i])
            assert (list(after.body), after.hunger, games["ate"][i]) == (body, hunger, ate)
            assert OUTCOMES.get(games["outcome"][i]) == outcome
            assert fatal[i, actions[i]] == (outcome in ("wall", "body"))
            if ate and outcome != "won":
                assert after.food in slow_snake.cells_of(after) - set(body)
            elif not ate:
                assert after.food == before[i].food
            yield outcome


def test_random_play_on_mixed_boards_follows_the_slow_rules_to_every_ending():
    kinds = [Rules.of(b) for b in ("3x3", "4x3", "3x7", "5x5")] + [Rules.of("3x3", 2, 200)]
    games = mixed_batch(kinds * 40 + [Rules.of("64x5"), Rules.of("3x64")], seed=1)
    seen = set(check_against_slow_version(games, np.random.default_rng(0), 200))
    assert seen == {None, "won", "wall", "body", "starved"}


def test_random_play_on_a_mix_of_levels_follows_the_slow_rules_to_every_ending():
    kinds = [
        Rules.of(board, level=level, wrap=wrap)
        for board, level in [(3, None), ("6x5", "random"), (None, "#..\n..@\n...\n")]
        for wrap in (False, True)
    ]
    strewn = from_positions(slow_snake.level_positions([(3, 4), (5, 5), (64, 3), (3, 64)], 4))
    games = np.concatenate([mixed_batch(kinds * 15, seed=2), strewn])
    seen = set(check_against_slow_version(games, np.random.default_rng(0), 100))
    assert seen == {None, "won", "wall", "body", "starved"}


def test_fatal_moves_are_the_crashes_that_another_move_avoids():
    positions = slow_snake.level_positions([(4, 4), (5, 3)], 30)
    games, trapped = from_positions(positions), 0
    masks = simulator.fatal_moves(games), simulator.fatal_moves(games, turned=True)
    for p, by_action, by_turn in zip(positions, *masks, strict=True):
        crashes = np.array([slow_snake.play(p, a)[3] in ("wall", "body") for a in range(4)])
        for mask, fatal in ((by_action, crashes), (by_turn, crashes[TURNS[p.heading]])):
            assert mask.tolist() == (fatal & ~fatal.all()).tolist()
        trapped += crashes.all()
    assert trapped > 0


@kernel
def _look(games, x, y):
    game = games[0]
    to_x, to_y = rules.wrapped(game, x, y)
    return rules.is_wall(game, x, y), (to_x, to_y), rules.offset(game, 0, 1, to_x, to_y)


@pytest.mark.parametrize("wrap", [False, True])
def test_a_cell_far_off_a_small_board_is_found(wrap):
    p = Position(3, 4, ((0, 1),), (1, 1), walls=[(2, 3)], wrap=wrap)
    games = from_positions([p])
    for x, y in product(range(-13, 16), repeat=2):
        cell = slow_snake.on_board(p, x, y)
        offset = slow_snake.shortest(p, cell[0], 3), slow_snake.shortest(p, cell[1] - 1, 4)
        assert _look(games, x, y) == (cell not in slow_snake.cells_of(p), cell, offset)


def test_a_lone_head_faces_the_open_cell_nearest_the_food():
    assert Position(8, 8, ((1, 1),), (7, 1)).heading == RIGHT
    assert Position(8, 8, ((1, 1),), (7, 1), wrap=True).heading == LEFT
    assert Position(8, 8, ((0, 0),), (7, 0), walls=[(1, 0)]).heading == DOWN


def test_a_game_goes_on_from_a_position_with_the_food_of_its_seed():
    def next_foods(seed):
        games = simulator.start_from([Position(30, 30, ((1, 1), (0, 1)), (2, 1))] * 3, seed)
        simulator.step(games, np.full(3, RIGHT))
        return [position.food for position in to_positions(games)]

    assert next_foods(4) == next_foods(4)
    assert len({*next_foods(4), *next_foods(5)}) == 6


def test_games_stored_without_the_level_fields_are_open_boards():
    games = mixed_batch([Rules.of("4x4"), Rules.of("9x5")] * 2, 0).reshape(2, 2)
    old = {name: games[name] for name in games.dtype.names if name not in ("wrap", "open_cells")}
    assert (simulator.from_fields(old) == games).all()
    del old["clock"]
    with pytest.raises(UserError, match="lack clock"):
        simulator.from_fields(old)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(3, 64), st.integers(3, 64), st.integers(2, 64), st.integers(0, 2**63 - 1))
def test_any_board_starts_and_plays_by_the_rules(width, height, length, seed):
    length = min(length, width)
    games = new_games(Rules.of((width, height), length), seed, [0])
    head = max(width // 2, length - 1)
    assert to_positions(games)[0].body == tuple((head - i, height // 2) for i in range(length))
    assert list(check_against_slow_version(games, np.random.default_rng(seed), 10))


def test_the_trail_wraps_round_in_a_long_game():
    games = new_games(Rules.of("4x4", hunger_limit=10_000), 0, [0])
    games["food_x"], games["food_y"] = 3, 0
    for _ in range(1100):
        for action in (UP, LEFT, DOWN, RIGHT):
            simulator.step(games, np.array([action]))
    assert to_positions(games)[0].body == ((2, 2), (1, 2), (1, 1))


@pytest.mark.parametrize(
    ("body", "hunger", "action", "outcome", "reward"),
    [
        (((1, 1), (1, 2), (0, 2), (0, 1)), 0, LEFT, PLAYING, 0),  # into the leaving tail
        (((1, 1), (1, 2), (0, 2), (0, 1), (0, 0)), 0, LEFT, BODY, -1),
        (((0, 1), (1, 1)), 0, RIGHT, WALL, -1),  # the way back goes straight on
        (((1, 1), (0, 1)), 35, UP, STARVED, -1),
        (((2, 1), (1, 1)), 35, UP, PLAYING, 1),  # eating on the last move saves it
        (((1, 0), (0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (2, 1), (2, 2)), 0, RIGHT, WON, 2),
    ],
)
def test_the_ending_and_reward_arrive_with_the_move(body, hunger, action, outcome, reward):
    games = from_positions([Position(3, 3, body, (2, 0), hunger)])
    assert Rewards()(games, np.array([action])).tolist() == [reward]
    assert games["outcome"][0] == outcome


def test_a_game_is_the_same_alone_and_in_any_batch():
    def foods(numbers):
        games, seen = new_games(Rules.of("4x4"), 5, numbers), []
        for move in range(60):
            draws = np.random.default_rng(move).random(4)
            simulator.step(games, (draws - simulator.fatal_actions(games)).argmax(axis=1))
            seen.append(to_positions(games)[numbers.index(7)].food)
        return seen

    assert foods([7]) == foods([3, 9, 7, 0])
    assert len(set(foods([7]))) > 2


def test_seeds_and_purposes_share_no_stream():
    streams = [
        new_games(Rules.of(), seed, range(200), purpose)["stream"]
        for seed in range(5)
        for purpose in Purpose
    ]
    assert len(np.unique(streams)) == 2000


def test_food_is_uniform_on_the_free_cells():
    games = new_games(Rules.of("5x3"), 0, range(6000))
    counts = np.bincount(games["food_y"] * 5 + games["food_x"], minlength=15)
    assert counts[5:8].tolist() == [0, 0, 0]
    assert chisquare(np.delete(counts, [5, 6, 7])).pvalue > 0.01


def test_positions_survive_the_simulator():
    positions = [slow_snake.random_position(seed, 7, 5) for seed in range(30)]
    positions += slow_snake.level_positions([(7, 5), (3, 3)], 5)
    assert to_positions(from_positions(positions)) == positions


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"body": ()}, "at least one"),
        ({"body": ((0, 1), (3, 1))}, "not neighbours"),
        ({"walls": [(0, 1)]}, "wall .0, 1. lies under"),
        ({"walls": [(3, 3)]}, "wall .3, 3. lies under"),
        ({"walls": [(4, 0)]}, "off the 4x4 board"),
        ({"walls": 5}, "each wall as"),
        ({"wrap": "no"}, "true or false"),
        ({"body": ((1, 1), (2, 2))}, "not neighbours"),
        ({"body": ((1, 1), (1, 2), (1, 1))}, "twice"),
        ({"body": ((0, 0), (-1, 0))}, "off the 4x4 board"),
        ({"food": (1, 1)}, "under the body"),
        ({"food": None}, "two whole numbers"),
        ({"food": (0.5, 1)}, "two whole numbers"),
        ({"hunger": 65}, "hunger"),
        ({"width": 65}, "3 to 64"),
    ],
)
def test_an_impossible_position_is_refused(change, cause):
    fields = {"width": 4, "height": 4, "body": ((1, 1), (0, 1)), "food": (3, 3)}
    with pytest.raises(UserError, match=cause):
        Position(**fields | change)


@pytest.mark.parametrize("text", ["16x16", "16X16", "16×16", "16", " 16 x 16 ", 16, (16, 16)])
def test_a_board_is_read_as_people_write_it(text):
    assert Board.parse(text) == (16, 16)
