from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from dqn_snake import Position, UserError
from dqn_snake.board import Board, Rules
from dqn_snake.game import simulator
from dqn_snake.game.rules import DX, DY, LEFT, PLAYING, RIGHT, TURNS, WON
from dqn_snake.solvers import SOLVERS, CellTree, Cycle, Greedy, InputsRule
from dqn_snake.solvers.streets import NOWHERE, streets_of
from tests.game import slow_snake
from tests.observations import slow_observations
from tests.solvers import slow_solvers


def start(board, count, **rules):
    return simulator.new_games(Rules.of(board, **rules), 0, range(count))


def play(agent, games, moves=10**9):
    for _ in range(moves):
        playing = np.flatnonzero(games["outcome"] == PLAYING)
        if len(playing) == 0:
            break
        actions = np.zeros(len(games), np.int64)
        actions[playing] = agent.choose(games if len(playing) == len(games) else games[playing])
        simulator.step(games, actions)
    return games


@pytest.mark.parametrize("agent", [CellTree(), Cycle()], ids=lambda agent: agent.name)
@pytest.mark.parametrize(
    ("board", "count"), [("4x4", 200), ("6x6", 100), ("10x10", 10), ("12x18", 1)]
)
def test_the_routed_agents_win_every_game(agent, board, count):
    assert (play(agent, start(board, count))["outcome"] == WON).all()


@pytest.mark.parametrize(
    "board", ["3x4", "4x3", "6x5", "5x6", 3, "3x5", "5x3", "9x3", 5, 7, "9x11"]
)
def test_cycle_wins_with_odd_sides(board):
    assert (play(Cycle(), start(board, 30))["outcome"] == WON).all()


def test_cycle_repeats_one_round_of_the_board():
    games, heads = start("6x6", 1), []
    for _ in range(72):
        heads.append(simulator.to_positions(play(Cycle(), games, 1))[0].body[0])
    assert len(set(heads)) == 36 and heads[:36] == heads[36:]


def test_cell_tree_is_quick_on_the_standard_board():
    games = play(CellTree(), start("16x16", 12))
    assert (games["outcome"] == WON).all() and games["moves"].mean() < 4500


def test_greedy_nearly_fills_the_board():
    assert play(Greedy(), start("8x8", 20))["score"].mean() > 55


def test_greedy_takes_a_shortest_path():
    games = start("16x16", 50)
    games = games[games["food_x"] >= games["head_x"]]
    needed = abs(games["food_x"] - games["head_x"]) + abs(games["food_y"] - games["head_y"])
    for game, moves in zip(np.split(games, len(games)), needed, strict=True):
        assert play(Greedy(), game, moves)["ate"][0] == 1


def test_greedy_leaves_food_in_a_dead_end():
    body = ((1, 0), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4))
    assert Greedy().act([Position(6, 6, body, food=(0, 0))]) == [RIGHT]
    assert Greedy().act([Position(6, 6, body[:2], food=(0, 0))]) == [LEFT]


@pytest.mark.parametrize("agent", [CellTree(), Cycle()], ids=lambda agent: agent.name)
def test_the_routed_agents_take_over_another_agents_games(agent):
    games = play(Greedy(), start("8x8", 40), 100)
    assert (games["outcome"] == PLAYING).all()
    assert (play(agent, games)["outcome"] == WON).mean() >= 0.95


def test_cycle_leaves_its_round_rather_than_starve():
    assert play(Cycle(), start("10x10", 10, hunger_limit=30))["score"].mean() > 30


@pytest.mark.parametrize("name", SOLVERS)
def test_the_choice_depends_on_the_position_alone(name):
    agent = SOLVERS[name]()
    games = np.concatenate([start("6x6", 3), start("8x6", 3), start("6x10", 3)])
    for _ in range(100):
        actions = agent.choose(games)
        assert [agent.act([p])[0] for p in simulator.to_positions(games)] == actions.tolist()
        simulator.step(games, actions)
        games = games[games["outcome"] == PLAYING]


@st.composite
def positions(draw):
    width, height = draw(st.sampled_from([4, 6, 8])), draw(st.sampled_from([4, 6]))
    cells = [(x, y) for x in range(width) for y in range(height)]
    body = [draw(st.sampled_from(cells))]
    for _ in range(draw(st.integers(0, len(cells) - 2))):
        x, y = body[-1]
        onward = [c for c in cells if abs(c[0] - x) + abs(c[1] - y) == 1 and c not in body]
        if onward:
            body.append(draw(st.sampled_from(onward)))
    food = draw(st.sampled_from([cell for cell in cells if cell not in body]))
    position = Position(width, height, tuple(body), food)
    return replace(position, hunger=draw(st.integers(0, position.hunger_limit)))


@pytest.mark.parametrize("name", SOLVERS)
@settings(max_examples=150, deadline=None, derandomize=True)
@given(position=positions())
def test_no_solver_crashes_while_a_move_is_left(name, position):
    fatal = simulator.fatal_actions(simulator.from_positions([position]))[0]
    assert fatal.all() or not fatal[SOLVERS[name]().act([position])[0]]


@pytest.mark.parametrize(
    ("agent", "rules", "reason"),
    [
        (CellTree(), {"board": "6x5"}, "2x2"),
        (CellTree(), {"level": "rooms"}, "walls would block"),
        (Cycle(), {"level": "random"}, "walls would block"),
        (CellTree(), {"wrap": True}, "with edges"),
        (Cycle(), {"wrap": True}, "with edges"),
    ],
)
def test_an_unplayable_game_is_explained(agent, rules, reason):
    with pytest.raises(UserError, match=reason):
        agent.rules_on(**rules)
    with pytest.raises(UserError, match=reason):
        agent.act(simulator.to_positions(simulator.new_games(Rules.of(**rules), 0, [0])))


@pytest.mark.parametrize("board", [Board(4, 4), Board(4, 6), Board(10, 8)])
def test_the_streets_have_what_the_safety_argument_needs(board):
    streets = streets_of(board)
    for cell, exits in enumerate(streets.exits):
        assert sorted(exits) == sorted(streets.exits[streets.partner[cell]])
        for kind in np.flatnonzero(exits != NOWHERE):
            action = streets.actions[cell, kind]
            assert exits[kind] == cell + DX[action] + DY[action] * board.width
            assert streets.groups[exits[kind], 1 - kind] == streets.groups[cell, 1 - kind]
            feeders = np.flatnonzero((streets.exits == exits[kind]).any(axis=1))
            assert set(feeders) == {cell, streets.partner[cell]}
    assert (streets.distance >= 0).all()


@pytest.mark.parametrize("board", [Board(4, 6), Board(10, 8)])
def test_the_streets_distances_are_those_of_a_graph_library(board):
    streets, roads = streets_of(board), np.zeros((board.cells, board.cells))
    cells, kinds = np.nonzero(streets.exits != NOWHERE)
    roads[cells, streets.exits[cells, kinds]] = 1
    np.testing.assert_array_equal(streets.distance.T, shortest_path(roads))


def positions_of_play(agent, games, every):
    seen = []
    while len(games := games[games["outcome"] == PLAYING]):
        seen += simulator.to_positions(games)
        play(agent, games, every)
    return seen


def test_greedy_equals_the_slow_version():
    positions = [slow_snake.random_position(seed, 7, 6) for seed in range(100)]
    positions += slow_snake.level_positions([(3, 3), (5, 4), (8, 7)], 25)
    positions += positions_of_play(Greedy(), start("6x6", 4, level="random", wrap=True), 2)
    allowed = [slow_solvers.greedy(position) for position in positions]
    for position, action, actions in zip(positions, Greedy().act(positions), allowed, strict=True):
        assert action in actions, position
    assert np.mean([len(actions) == 1 for actions in allowed]) > 0.8


@pytest.mark.parametrize("board", ["6x6", "8x6"])
def test_cell_tree_equals_the_slow_version(board):
    positions = positions_of_play(CellTree(), start(board, 3), 1)
    assert CellTree().act(positions) == [slow_solvers.cell_tree(p) for p in positions]


@pytest.mark.parametrize("board", ["6x6", "7x6", "6x7", "7x7", "7x9"])
def test_cycle_keeps_to_one_round_in_which_an_odd_boards_corner_shares_a_place(board):
    size, onward = Board.parse(board), {}
    shared = {(0, size.height - 1): (1, size.height - 2)} if size.cells % 2 else {}
    positions = positions_of_play(Cycle(), start(board, 2), 1)
    for p, action in zip(positions, Cycle().act(positions), strict=True):
        here, there = (
            shared.get(c, c) for c in (p.body[0], slow_snake.beside(p, p.body[0])[action])
        )
        assert onward.setdefault(here, there) == there
    assert len(set(onward.values())) == size.cells - len(shared)


def test_the_inputs_rule_is_its_formula_over_the_slow_inputs():
    positions = slow_snake.level_positions([(6, 5)], 20)
    for position, action in zip(positions, InputsRule().act(positions), strict=True):
        inputs = defaultdict(float, slow_observations.regions(position))
        worth = [
            100 * inputs[f"{turn}.survives"]
            - 10 * inputs[f"{turn}.trapped"]
            - inputs[f"{turn}.extra_food_distance"]
            for turn in ("left", "straight", "right")
        ]
        assert action == TURNS[position.heading, np.argmax(worth)]


@pytest.mark.parametrize("name", SOLVERS)
def test_a_solver_plays_on_from_a_lone_head(name):
    positions = [slow_snake.random_position(seed, 6, 6, length=1) for seed in range(30)]
    games = simulator.start_from([replace(p, hunger=0) for p in positions], 0)
    assert play(SOLVERS[name](), games, 200)["score"].min() >= 5


@pytest.mark.parametrize("rules", [{"level": "rooms"}, {"level": "random", "wrap": True}], ids=str)
def test_greedy_plays_levels(rules):
    assert play(Greedy(), start(None, 4, **rules), 1000)["score"].min() > 40
