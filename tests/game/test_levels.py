import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from dqn_snake import Position, UserError
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.level import NAMED_LEVELS, level_text
from dqn_snake.game.rules import WALL_STAMP
from dqn_snake.game.simulator import Purpose
from dqn_snake.solvers import Greedy
from tests.game.slow_snake import beside, cells_of
from tests.observations.slow_observations import connected

TEXT = "....#\n..@.#\n.....\n#....\n"


def starts(kind, count=1, purpose=Purpose.EVALUATION):
    return simulator.to_positions(simulator.new_games(kind, 0, range(count), purpose))


def cycle_round_blocks(position):
    """Walks round a spanning tree of the free 2x2 blocks, joining each block's own ring to it."""
    cells = cells_of(position)
    onward = {
        (x, y): [(x + 1, y), (x, y + 1), (x, y - 1), (x - 1, y)][x % 2 + y % 2 * 2]
        for x, y in cells
    }
    joined = {(min(cells)[0] // 2, min(cells)[1] // 2)}
    while len(joined) < len(cells) // 4:
        # Two rings merge where they run side by side, in opposite directions.
        here, there = next(
            (cell, other)
            for cell in sorted(cells)
            for other in beside(position, onward[cell])
            if (cell[0] // 2, cell[1] // 2) in joined
            and other in cells
            and (other[0] // 2, other[1] // 2) not in joined
            and onward[other] in beside(position, cell)
        )
        onward[here], onward[there] = onward[there], onward[here]
        joined.add((there[0] // 2, there[1] // 2))
    route = [min(cells)]
    while onward[route[-1]] != route[0]:
        route.append(onward[route[-1]])
    return route


def test_a_level_sets_the_board_the_walls_and_the_start():
    kind = Rules.of(level=TEXT)
    assert (kind.board, kind.open_cells, kind.hunger_limit) == ((5, 4), 17, 80)
    for start in starts(kind, 60):
        assert start.walls == ((4, 0), (4, 1), (0, 3)) and start.body == ((2, 1), (1, 1), (0, 1))
        assert start.food not in start.walls
    assert starts(Rules.of(level=TEXT.replace("@", ".")))[0].body[0] == (2, 2)
    assert level_text(5, 4, start.walls, start.body[0]) == kind.level_spec == TEXT


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.rstrip().encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        ("\n" + TEXT.replace("\n", " \t\n\n") + " \n").encode(),
        "".join(f"  {row}\n" for row in TEXT.split()).encode(),
    ],
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(saved, tmp_path):
    (tmp_path / "迷宫.txt").write_bytes(saved)
    for level in (tmp_path / "迷宫.txt", str(tmp_path / "迷宫.txt")):
        kind = Rules.of(level=level)
        assert (kind.level_spec, kind.level.name) == (TEXT, "迷宫")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "....\n...\n....\n"}, "row 2, column 4: this row has 3 cells"),
        ({"level": "....\n....\n.....\n"}, "row 3, column 5: this row has 5 cells"),
        ({"level": "....\n....\n.x..\n"}, "row 3, column 2: unknown character 'x'"),
        ({"level": "..@.\n....\n..@.\n"}, "row 3, column 3: a second @"),
        ({"level": "....\n.#..\n....\n"}, "row 2, column 2: a wall blocks the start"),
        ({"level": "....\n....\n.@..\n"}, "row 3, column 2: the start runs off"),
        ({"level": "..@.\n####\n....\n"}, "row 3, column 1: walls cut .* turn on wrap"),
        ({"level": "..@#\n####\n###.\n", "wrap": True}, "row 3, column 4: .* it, or wall"),
        ({"level": "..@\n###\n###\n"}, "no free cell"),
        ({"level": " \n"}, "empty"),
        ({"level": "...\n" * 65}, "3 to 64, not 3x65"),
        ({"level": "rooms", "board": 10}, "rooms is 16x16, so it cannot be played on 10x10"),
        ({"level": "pilars"}, "Did you mean 'pillars'"),
        ({"level": "."}, "cannot be read"),
        ({"level": 3}, "a name, a file"),
    ],
)
def test_a_bad_level_is_refused_with_its_place(options, message):
    with pytest.raises(UserError, match=message):
        Rules.of(**options)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"." * 70_000, "too large"), (b"\x89PNG\r\n", "row 1, column 1")],
    ids=["large", "picture"],
)
def test_a_file_of_another_kind_is_refused(content, message, tmp_path):
    (tmp_path / "level.txt").write_bytes(content)
    with pytest.raises(UserError, match=message):
        Rules.of(level=tmp_path / "level.txt")


def test_wrap_can_join_a_levels_parts():
    assert Rules.of(level="..@.\n####\n....\n", wrap=True).open_cells == 8


@pytest.mark.parametrize("level", ["", "random", *NAMED_LEVELS, TEXT])
def test_rules_come_back_from_their_spec_and_from_a_pickle(level):
    kind = Rules.of(level=level, wrap=True)
    for again in (Rules.of(level=kind.level_spec, wrap=True), pickle.loads(pickle.dumps(kind))):
        assert (again, hash(again), str(again)) == (kind, hash(kind), str(kind))


def test_a_name_does_not_make_a_level(tmp_path):
    (tmp_path / "rooms.txt").write_text(TEXT)
    kind = Rules.of(level=tmp_path / "rooms.txt")
    assert kind == Rules.of(level=TEXT) and kind.level.name == "rooms.txt"


def test_rules_describe_what_is_unusual():
    assert str(Rules.of()) == "16x16"
    unusual = Rules.of(None, 4, 99, "bars", True)
    assert str(unusual) == "16x16, level bars, wrap, start length 4, hunger limit 99"


def test_rules_need_no_compiler():
    code = (
        "import sys, dqn_snake.board as b; b.Rules.of(level='rooms'); exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("text", "wrap", "unfillable"),
    [
        ("#...\n....\n..@.\n...#\n", False, True),  # the mutilated chessboard
        ("#...\n....\n..@.\n...#\n", True, True),
        ("#...\n....\n..@.\n....\n", False, False),  # a path may start and end on one colour
        (".#...\n..@..\n.....\n", False, True),
        (".#...\n..@..\n.....\n", True, False),  # across an odd side, a step keeps its colour
    ],
)
def test_the_colours_rule_out_a_win_only_where_they_do(text, wrap, unfillable):
    reason = Rules.of(level=text, wrap=wrap).unfillable
    assert "2 more free cells" in reason if unfillable else reason is None


@pytest.mark.parametrize("level", [*NAMED_LEVELS, "random"])
def test_a_built_in_level_has_a_cycle_through_every_free_cell(level):
    kind = Rules.of(level=level)
    assert kind.board == (16, 16) and kind.unfillable is None
    for start in starts(kind, 3 if level == "random" else 1):
        route = cycle_round_blocks(start)
        assert route[0] in beside(start, route[-1])
        Position(16, 16, route, None, walls=start.walls)  # refuses all but a win


def test_random_deals_aligned_pillars_that_cut_nothing_off():
    sides = [*product(range(3, 10), repeat=2), (17, 15), (64, 3), (3, 64), (33, 4), (64, 64)]
    for width, height in sides:
        for length in {2, 3, width}:
            kind = Rules.of((width, height), length, level="random")
            for start in starts(kind, 1 if width * height > 300 else 6):
                cells = cells_of(start)
                assert len(cells) == kind.open_cells and {start.food, *start.body} <= cells
                assert {(x ^ 1, y) for x, y in start.walls} == set(start.walls)
                assert {(x, y ^ 1) for x, y in start.walls} == set(start.walls)
                assert connected(start, start.body[0], cells) == cells


def test_random_walls_belong_to_the_game_and_training_meets_other_ones():
    kind = Rules.of(level="random")
    layouts = [start.walls for purpose in Purpose for start in starts(kind, 100, purpose)]
    assert len(set(layouts)) == 200 and {len(walls) for walls in layouts} == {256 // 8}
    assert len(set().union(*layouts)) == 256 - 8  # all but the two blocks under the snake
    assert simulator.to_positions(simulator.new_games(kind, 0, [7]))[0].walls == layouts[7]


def test_a_restart_leaves_nothing_of_the_level_before():
    games = simulator.new_games(Rules.of(level="rooms", wrap=True), 0, [0])
    simulator.restart(games, [0], Rules.of(), 0, [0], Purpose.EVALUATION)
    assert simulator.to_positions(games) == starts(Rules.of())
    assert not np.any(games["entered"] == WALL_STAMP)


@pytest.mark.parametrize(
    ("own", "asked", "expected"),
    [
        ("rooms", {}, "16x16, level rooms, wrap, hunger limit 50"),
        ("rooms", {"board": 16, "wrap": False}, "16x16, level rooms, hunger limit 50"),
        ("rooms", {"level": "none"}, "16x16, wrap, hunger limit 50"),
        ("rooms", {"level": "bars"}, "16x16, level bars, wrap, hunger limit 50"),
        ("rooms", {"board": 8}, "8x8, wrap"),
        ("random", {"board": 8}, "8x8, level random, wrap"),
        (None, {"level": TEXT}, "5x4, level custom, wrap"),
        (TEXT, {"level": "random"}, "5x4, level random, wrap, hunger limit 50"),
    ],
)
def test_an_agent_keeps_those_of_its_rules_that_still_fit(own, asked, expected):
    agent = Greedy()
    agent.rules = Rules.of(hunger_limit=50, level=own, wrap=True)
    assert str(agent.rules_on(**asked)) == expected
