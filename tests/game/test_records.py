import json
from pathlib import Path

import numpy as np
import pytest

from dqn_snake import UserError
from dqn_snake.board import Rules
from dqn_snake.game import simulator
from dqn_snake.game.records import GameRecord, read_records, replay
from dqn_snake.game.rules import LETTERS, OUTCOMES, PLAYING
from dqn_snake.solvers import Greedy

STORED = Path(__file__).parents[1] / "fixtures" / "format-1" / "games.jsonl"
LEVELS = [
    Rules.of("6x6", level="random"),
    Rules.of("4x3", wrap=True),
    Rules.of(level="..@.\n.##.\n....\n", wrap=True),
    Rules.of(level="...@\n....\n....\n"),
]


def recorded(kind, number=0, agent=None):
    """A game's record, and every position of it."""
    games, moves = simulator.new_games(kind, 0, [number]), ""
    positions = simulator.to_positions(games)
    foods = [positions[0].food]
    while games["outcome"][0] == PLAYING:
        actions = (agent or Greedy()).choose(games)
        simulator.step(games, actions)
        moves += LETTERS[actions[0]]
        positions += simulator.to_positions(games)
        if games["ate"][0] and positions[-1].food:
            foods.append(positions[-1].food)
    result = {"score": int(games["score"][0]), "outcome": OUTCOMES[games["outcome"][0]]}
    names = {"agent": "test", "seed": 0, "game": number}
    return GameRecord.played(positions[0], foods=foods, moves=moves, **names, **result), positions


def reread(tmp_path, record, **changes):
    fields = json.loads(record.to_line()) | changes
    kept = {key: value for key, value in fields.items() if value is not None}
    (tmp_path / "games.jsonl").write_text(json.dumps(kept))
    return next(read_records(tmp_path / "games.jsonl"))


def test_open_board_games_are_written_as_they_always_were():
    lines = STORED.read_bytes().splitlines()
    for line, record in zip(lines, read_records(STORED), strict=True):
        [start] = simulator.to_positions(next(replay(record)))
        fields = {"agent", "seed", "game", "foods", "moves", "score", "outcome"}
        again = GameRecord.played(start, **record.model_dump(include=fields))
        assert record.to_line() == again.to_line() == line + b"\n"
        assert len(list(replay(record))) == len(record.moves) + 1


@pytest.mark.parametrize("kind", LEVELS, ids=str)
def test_a_game_on_a_level_is_replayed_from_its_record_alone(kind, tmp_path):
    record, positions = recorded(kind, number=3)
    fields = json.loads(record.to_line())
    assert (fields["format"], fields["wrap"], fields["head"]) == (2, kind.wrap, list(kind.head))
    assert len(fields["walls"]) == kind.board.cells - kind.open_cells
    read = reread(tmp_path, record)
    assert read == record
    assert [simulator.to_positions(games)[0] for games in replay(read)] == positions


def test_a_record_knows_its_named_level():
    kind = Rules.of(level="rooms", hunger_limit=2)
    rules = recorded(kind)[0].rules
    assert rules == kind and rules.level.name == "rooms"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 3}, "upgrade"),
        ({"walls": None}, "format 2 needs walls"),
        ({"walls": [[9, 9]]}, "wall off its 4x3 board"),
        ({"walls": [[1, 0]]}, "blocks the start"),
        ({"head": [40, 0]}, "runs off the board"),
        ({"foods": [[1, 1]]}, "move 0: .* not on a free cell"),
        ({"foods": [[10**30, 1]]}, "move 0: .* not on a free cell"),
        ({"foods": []}, "missing"),
        ({"score": 99}, "do not end as"),
        ({"foods": [[0, 2]], "moves": "LRDUU", "wrap": False}, "move 2: .* after the end"),
    ],
)
def test_a_record_that_breaks_the_rules_is_refused(changes, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        list(replay(reread(tmp_path, recorded(LEVELS[2])[0], **changes)))


def test_numpy_numbers_in_the_rules_are_written_as_json():
    kind = Rules.of(np.int64(4), np.int64(2), np.int64(5), wrap=np.True_)
    assert json.loads(recorded(kind)[0].to_line())["wrap"] is True
